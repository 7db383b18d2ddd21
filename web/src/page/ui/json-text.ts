// JSON is laid out from its text, never through JSON.parse, which would round
// large integers and reorder keys.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|[^\s{}[\]:,"]+/g;
const INLINE_WIDTH = 44;

export function isJSON(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function tokensOf(json: string): string[] {
  return json.match(TOKEN) ?? [];
}

/** Indents valid JSON, keeping on one line any value no wider than width. */
export function layOut(json: string, width = INLINE_WIDTH): string {
  // Each open container is its opening bracket and its finished members.
  const open: { bracket: string; members: string[]; key: string }[] = [{ bracket: "", members: [], key: "" }];
  const tokens = tokensOf(json);
  for (const [i, token] of tokens.entries()) {
    let value = token;
    if (token === "," || token === ":") continue;
    if (token === "{" || token === "[") {
      open.push({ bracket: token, members: [], key: "" });
      continue;
    }
    if (token === "}" || token === "]") {
      const { bracket = "", members = [] } = open.pop() ?? {};
      const indent = "  ".repeat(Math.min(open.length - 1, 40));
      const inline = members.join(", ");
      value =
        inline.length <= width && !inline.includes("\n")
          ? bracket + inline + token
          : `${bracket}\n${indent}  ${members.join(`,\n${indent}  `)}\n${indent}${token}`;
    }
    const parent = open.at(-1);
    if (!parent) break;
    if (tokens[i + 1] === ":") {
      parent.key = `${value}: `;
    } else {
      parent.members.push(parent.key + value);
      parent.key = "";
    }
  }
  return open[0]?.members[0] ?? "";
}

/** The members of a valid JSON object, each as the text of its value. */
export function membersOf(json: string): Map<string, string> {
  const members = new Map<string, string>();
  let depth = 0;
  let key: string | undefined;
  for (const token of tokensOf(json)) {
    if (token === "}" || token === "]") depth--;
    if (depth === 1 && key === undefined) key = JSON.parse(token);
    else if (depth === 1 && token === ",") key = undefined;
    else if (key !== undefined && depth > 0 && !(depth === 1 && token === ":"))
      members.set(key, (members.get(key) ?? "") + token);
    if (token === "{" || token === "[") depth++;
  }
  return members;
}

/** JSON with the keys in order. */
export function withSortedKeys(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}
