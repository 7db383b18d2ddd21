import { signal } from "@preact/signals";
import { tell } from "./alerts";
import { PUBLIC_HEADER } from "./keys";
import { serviceKeys } from "./service-keys";
import { readSetting, writeSetting } from "./settings";

/** A key and headers belong to the origin that they were entered for, and are never in the project. */
export interface Secrets {
  apiKey: string;
  /** One "Name: value" a line. */
  headers: string;
  remember: boolean;
}

const stored = () => readSetting<Record<string, Secrets>>("localStorage", "secrets") ?? {};
const byOrigin = signal(stored());

export const secretsOf = (origin: string): Secrets =>
  byOrigin.value[origin] ?? { apiKey: "", headers: "", remember: false };

export function changeSecrets(changes: Partial<Secrets>, origin: string): void {
  const next = { ...secretsOf(origin), ...changes };
  byOrigin.value = { ...byOrigin.value, [origin]: next };
  const { [origin]: _, ...others } = stored();
  const saved = writeSetting("localStorage", "secrets", next.remember ? { ...others, [origin]: next } : others);
  if (!saved && next.remember)
    tell("The browser's storage is unavailable, so the key lasts only until this tab closes.");
}

/** The headers, and the first line that is not one. */
export function parseHeaders(text: string): { headers: Record<string, string>; badLine?: number } {
  const headers: Record<string, string> = {};
  let badLine: number | undefined;
  for (const [i, line] of text.split("\n").entries()) {
    const [, name, value] = /^\s*([\w-]+)\s*:\s*(.*?)\s*$/.exec(line) ?? [];
    if (name && value) headers[name] = value;
    else if (line.trim()) badLine ??= i + 1;
  }
  return { headers, badLine };
}

/** Local servers take any key, and a short stand-in such as "none" is also an ordinary word. */
const SHORTEST_KEY = 8;

/** Every key that has been entered, in this tab or remembered by another. A header's value counts, without its scheme. */
export function enteredKeys(): string[] {
  const [endpoints, services] = [
    [byOrigin.value, stored()].flatMap(Object.values<Secrets>),
    Object.values(serviceKeys.value),
  ];
  const headers = [...endpoints.map(({ headers }) => headers), ...services]
    .flatMap((text) => Object.entries(parseHeaders(text).headers))
    .filter(([name]) => !PUBLIC_HEADER.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic|Token) +/i, ""));
  const keys = [...endpoints.map(({ apiKey }) => apiKey), ...services, ...headers];
  return keys.map((key) => key.trim()).filter((key) => key.length >= SHORTEST_KEY);
}
