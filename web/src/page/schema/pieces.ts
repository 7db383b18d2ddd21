// Cuts a function's JSON into lines of pieces, each of which knows where in the function it is.
import { layOut, tokensOf } from "../ui/json-text";

export interface Piece {
  /** The spaces before it. */
  lead: string;
  text: string;
  kind: "key" | "string" | "literal" | "mark";
  /** A JSON Pointer to the member that it belongs to. An entry of `required` belongs to the property that it names. */
  pointer: string;
  /** For an entry of `required`, a pointer to the entry itself. */
  entry?: string;
  /** For a key, unless it is a name or data: a keyword of JSON Schema, or `function.` and a key of the function. */
  keyword?: string;
}

/** What a container holds: the function, a schema or a list of them, schemas by name, or plain data. */
type Content = "function" | "schema" | "named" | "data";

interface Container {
  pointer: string;
  content: Content;
  /** The present member's key, or in a list its index. */
  key: string | number;
}

const HOLDS_NAMED = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const HOLDS_DATA = ["default", "enum", "const", "examples", "example", "required", "dependentRequired"];

function contentOf({ content, key }: Container): Content {
  if (content === "data" || (content === "schema" && HOLDS_DATA.includes(String(key)))) return "data";
  return content === "schema" && HOLDS_NAMED.includes(String(key)) ? "named" : "schema";
}

const inside = (pointer: string, key: string | number) =>
  `${pointer}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;

export function piecesOf(functionJSON: string): Piece[][] {
  const open: Container[] = [];

  function read(text: string, isKey: boolean): Omit<Piece, "lead" | "text"> {
    const container = open.at(-1);
    if (container && isKey) container.key = JSON.parse(text);
    const pointer = container ? inside(container.pointer, container.key) : "";
    if (text === "{" || text === "[") {
      open.push({ pointer, content: container ? contentOf(container) : "function", key: 0 });
    } else if (text === "}" || text === "]") {
      return { kind: "mark", pointer: open.pop()?.pointer ?? "" };
    } else if (text === "," && typeof container?.key === "number") {
      container.key++;
      return { kind: "mark", pointer: container.pointer };
    } else if (container && isKey) {
      const keywords = { function: `function.${container.key}`, schema: String(container.key) };
      return { kind: "key", pointer, keyword: (keywords as Partial<Record<Content, string>>)[container.content] };
    } else if (text.startsWith('"')) {
      const owner = open.at(-2);
      const isRequired = owner?.content === "schema" && owner.key === "required";
      return {
        kind: "string",
        pointer: isRequired ? inside(`${owner.pointer}/properties`, JSON.parse(text)) : pointer,
        entry: isRequired ? pointer : undefined,
      };
    }
    return { kind: "{[:,".includes(text) ? "mark" : "literal", pointer };
  }

  return layOut(functionJSON)
    .split("\n")
    .map((line) => {
      const tokens = tokensOf(line);
      let end = 0;
      return tokens.map((text, i) => {
        const lead = line.slice(end, line.indexOf(text, end));
        end += lead.length + text.length;
        return { lead, text, ...read(text, tokens[i + 1] === ":") };
      });
    });
}
