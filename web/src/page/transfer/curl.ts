import type { SentRequest } from "loupe";
import { presetOf } from "../../api/presets";

/** Linux refuses an argument of 128 KB, and a character takes up to three bytes. */
const LONGEST_ARGUMENT = 40_000;

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A provider's usual variable is named only for that provider, so that its key is never sent to another. */
const keyVariable = ({ protocol, origin }: URL) =>
  (protocol === "https:" && presetOf(origin)?.keyVariable) || "LLM_API_KEY";

/** The request as a command for a POSIX shell. The key and the named headers come from the environment. */
export function curlOf({ url, body, headers = {} }: SentRequest, headerNames: string[]): string {
  const own = headerNames.map((name) => [name, `$LLM_${name.toUpperCase().replace(/[^A-Z0-9]+/g, "_")}`]);
  const needed = Object.entries(headers)
    .filter(([name]) => !headerNames.some((given) => given.toLowerCase() === name))
    .map(([name, value]) => [
      name === "authorization" ? "Authorization" : name,
      value.replace("KEY", keyVariable(new URL(url))),
    ]);
  return [
    `curl ${quoted(url)}`,
    "-H 'Content-Type: application/json'",
    ...[...needed, ...own].map(([name, value]) => `-H "${name}: ${value}"`),
    // The body is one line of JSON, so it cannot end the here-document, whose newline --data drops.
    body.length > LONGEST_ARGUMENT ? `--data @- <<'JSON'\n${body}\nJSON` : `--data-raw ${quoted(body)}`,
  ].join(" \\\n  ");
}
