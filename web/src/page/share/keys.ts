// Finds a key in what is about to be shared.
import type { Project, RunEvent } from "loupe";

const PATTERNS = [
  // These two follow the Python runner's warning, in loupe/runner/source.py.
  /\b(sk-[\w-]{20,}|gsk_\w{20,}|xai-\w{20,}|AIza[\w-]{30,}|gh[pousr]_\w{30,}|hf_\w{30,})/,
  /api[_-]?key["'\]]*(\s+string|\s*:\s*str)?\s*(:=|[=:])\s*["'`](?=[\w-]*\d)[\w-]{20,}["'`]/i,
  /\bBearer (?=[\w.-]*\d)[\w.-]{20,}/,
  /[?&](api[_-]?key|key|(access_)?token|secret)=(?=[\w.%-]*\d)[\w.%-]{12,}/i,
  // A password in an address. A database's must not look like the usual user:password.
  /https?:\/\/[^\s/:@"']+:[^\s/@"'{%$]+@/,
  /:\/\/[^\s/:@"']+:(?=[^\s/@]*\d)[^\s/@"']{8,}@/,
];

/** Local servers take any key, and a short stand-in such as "none" is also an ordinary word. */
const SHORTEST_KEY = 8;

/** Says where the project holds something that looks like a key, or is one of those entered. It never quotes the key. */
export function findKey({ recording = [], ...project }: Project, entered: string[]): string | undefined {
  const known = entered.map((key) => key.trim()).filter((key) => key.length >= SHORTEST_KEY);
  const holdsKey = (text: string) => known.some((key) => text.includes(key)) || PATTERNS.some((key) => key.test(text));

  const line = project.source?.code?.split("\n").findIndex(holdsKey) ?? -1;
  if (line >= 0) return `line ${line + 1} of the source`;
  for (const [path, text] of textsIn(project, "")) if (holdsKey(text)) return `the project's ${path}`;
  for (const [, text] of textsIn([recording, joinedAndDecoded(recording)], "")) {
    if (holdsKey(text)) return "the recorded run";
  }
  return undefined;
}

/** Every string and name in a value, with its path. A setting also comes as it would be written in code. */
function* textsIn(value: unknown, path: string): Generator<[path: string, text: string]> {
  if (typeof value === "string") yield [path, value];
  if (typeof value !== "object" || value === null) return;
  for (const [name, item] of Object.entries(value)) {
    const inner = path ? `${path}.${name}` : name;
    yield [path || "settings", name];
    if (typeof item === "string" && /key$/i.test(name)) yield [inner, `${name}="${item}"`];
    yield* textsIn(item, inner);
  }
}

/** What no single string of a log shows: text that came in pieces, and attached files. */
function joinedAndDecoded(events: RunEvent[]): string[] {
  const streams = new Map<string, string>();
  for (const event of events)
    if ("text" in event) streams.set(event.type, (streams.get(event.type) ?? "") + event.text);
  const attached = events.flatMap((event) => (event.type === "RunStarted" && event.media) || []);
  return [...streams.values(), ...attached.filter(({ kind }) => kind === "file").map(({ data }) => decoded(data))];
}

function decoded(base64 = ""): string {
  try {
    return atob(base64);
  } catch {
    return ""; // it has been searched as it is
  }
}
