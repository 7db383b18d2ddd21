// The one check for keys in whatever is stored or leaves the browser. The engine applies the same patterns to events.
import type { Project, RunEvent } from "loupe";
import known from "../../../internal/secret/patterns.json" with { type: "json" };

const FORMS = known.keys.map(({ pattern, needs_digit }) => ({ pattern: new RegExp(pattern, "g"), needs_digit }));
const ORDINARY = new RegExp(known.ordinary);
/** The path of a cookie's value among a toolkit's options. */
const COOKIE = /\.cookies?\.(?!(name|domain|path)$)[^.]+$/;
/** What stands in place of a key. */
export const MASK = known.mask;
export const PUBLIC_HEADER = new RegExp(known.public_header, "i");

export interface FoundKey {
  key: string;
  /** Where it stands, in words that do not quote it. */
  place: string;
}

/** What in a text looks like a key, or is one of those entered. */
export function keysInText(text: string, entered: string[] = []): string[] {
  const alike = FORMS.flatMap(({ pattern, needs_digit }) =>
    [...text.matchAll(pattern)].flatMap(([, key = ""]) => (!needs_digit || /\d/.test(key) ? key : [])),
  );
  return [...new Set([...alike, ...entered.filter((key) => text.includes(key))])];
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

/** One search of all the texts at once, which is much quicker than one of each. */
function keysInValue(value: unknown, entered: string[]): string[] {
  const texts = [...textsIn(value, "")];
  const cookies = texts.flatMap(([path, text]) => (COOKIE.test(path) && isDistinctive(text) ? text : []));
  return keysInText(texts.map(([, text]) => text).join("\n"), [...entered, ...cookies]);
}

export function keysIn({ recording = [], ...project }: Project, entered: string[] = []): FoundKey[] {
  const placeOf = (key: string) => {
    const line = project.source?.code?.split("\n").findIndex((text) => text.includes(key)) ?? -1;
    const [path] = [...textsIn(project, "")].find(([, text]) => text.includes(key)) ?? [];
    return line >= 0 ? `line ${line + 1} of the source` : path ? `the project's ${path}` : "the recorded run";
  };
  const found = [...keysInValue(project, entered), ...keysInValue([recording, joinedAndDecoded(recording)], entered)];
  return found.map((key) => ({ key, place: placeOf(key) }));
}

/** Whether a key can be told from ordinary text, which a local server's "not-needed" cannot. */
export const isDistinctive = (key: string) => !ORDINARY.test(key);

/** Replaces a key wherever it stands in the strings of some JSON. */
export function replacing(json: string, key: string, replacement: string): string {
  const written = JSON.stringify(key).slice(1, -1);
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (text) => text.replaceAll(written, replacement));
}

/** The JSON of a value, with a mark in place of each key but those kept. */
export function withoutKeys(value: unknown, entered: string[], kept: string[] = []): string {
  return keysInValue(value, entered)
    .filter((key) => isDistinctive(key) && !kept.includes(key))
    .sort((a, b) => b.length - a.length)
    .reduce((json, key) => replacing(json, key, MASK), JSON.stringify(value));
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
