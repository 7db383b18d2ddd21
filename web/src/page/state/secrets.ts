import { computed, signal } from "@preact/signals";
import { readSetting, writeSetting } from "../storage/settings";
import { tell } from "./alerts";
import { project } from "./project";

/** A key and headers belong to the origin that they were entered for, and are never in the project. */
export interface Secrets {
  apiKey: string;
  /** One "Name: value" a line. */
  headers: string;
  remember: boolean;
}

const stored = () => readSetting<Record<string, Secrets>>("localStorage", "secrets") ?? {};
const byOrigin = signal(stored());

export function originOf(baseURL = ""): string {
  const base = baseURL.trim();
  const address = base.includes("://") ? base : `https://${base}`;
  return URL.canParse(address) ? new URL(address).origin : "";
}

export const secretsOf = (origin: string): Secrets =>
  byOrigin.value[origin] ?? { apiKey: "", headers: "", remember: false };

export const endpointOrigin = computed(() => originOf(project.value.model?.base_url));
export const secrets = computed(() => secretsOf(endpointOrigin.value));

export function changeSecrets(changes: Partial<Secrets>, origin = endpointOrigin.value): void {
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
