// Applies a diagnostic's fix, which says what was misspelt but not always where.
import type { Diagnostic, Project } from "loupe";
import { isObject, parseExactly } from "../../document/values";

type Holder = Record<string, unknown> | unknown[];

const asWord = (name: string) => new RegExp(`(?<!\\w)${name.replace(/\W/g, "\\$&")}(?!\\w)`);

/** The objects that have the name as a key, and the lists that have it as an item, each with its own key. */
function* holdersOf(name: string, value: unknown, key: string): Generator<[holder: Holder, key: string]> {
  if (!Array.isArray(value) && !isObject(value)) return;
  if (Array.isArray(value) ? value.includes(name) : Object.hasOwn(value, name)) yield [value, key];
  for (const [inner, item] of Object.entries(value)) yield* holdersOf(name, item, Array.isArray(value) ? key : inner);
}

/** The project with the name replaced among its settings or, with no other given, removed. */
export function respelledSetting(project: Project, { message, fix }: Diagnostic, to?: string): Project | undefined {
  if (!fix) return undefined;
  const copy = parseExactly<Project>(JSON.stringify(project));
  const holders = [...holdersOf(fix.from, copy, "")];
  const named = holders.filter(([, key]) => key && asWord(key).test(message));
  const [holder] = named.at(-1) ?? holders[0] ?? [];
  if (!holder) return undefined;
  if (Array.isArray(holder)) {
    holder.splice(holder.indexOf(fix.from), 1, ...(to ? [to] : []));
  } else {
    const [value, other] = [holder[fix.from], to && holder[to]];
    delete holder[fix.from];
    if (to && Array.isArray(value) && Array.isArray(other)) holder[to] = [...other, ...value];
    else if (to) holder[to] = isObject(value) && isObject(other) ? { ...other, ...value } : value;
  }
  return copy;
}

/** The project with the name replaced in its source, at the place nearest to the diagnostic's line. */
export function respelledSource(project: Project, { line, fix }: Diagnostic): Project | undefined {
  if (!fix?.to || !project.source) return undefined;
  const lines = project.source.code.split("\n");
  const distance = (at: number) => Math.abs(at + 1 - (line ?? lines.length));
  const [at] = lines
    .flatMap((text, i) => (asWord(fix.from).test(text) ? [i] : []))
    .sort((a, b) => distance(a) - distance(b));
  if (at === undefined) return undefined;
  const code = lines
    .map((text, i) => (i === at ? text.replace(asWord(fix.from), () => String(fix.to)) : text))
    .join("\n");
  return { ...project, source: { ...project.source, code } };
}
