import type { SentRequest } from "loupe";
import { presetOf } from "../../api/presets";

/** Linux refuses an argument of 128 KB, and a character takes up to three bytes. */
const LONGEST_ARGUMENT = 40_000;

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A provider's usual variable is named only for that provider, so that its key is never sent to another. */
function keyHeader({ href, protocol, origin }: URL): [name: string, value: string] {
  const variable = (protocol === "https:" && presetOf(origin)?.keyVariable) || "LLM_API_KEY";
  const name = presetOf(href)?.keyHeader;
  return name ? [name, `$${variable}`] : ["Authorization", `Bearer $${variable}`];
}

/** The request as a command for a POSIX shell. The key and the named headers come from the environment. */
export function curlOf({ url, body }: SentRequest, headerNames: string[]): string {
  const own = headerNames.map((name) => [name, `$LLM_${name.toUpperCase().replace(/[^A-Z0-9]+/g, "_")}`]);
  const key = keyHeader(new URL(url));
  const replaced = headerNames.some((name) => name.toLowerCase() === key[0].toLowerCase());
  return [
    `curl ${quoted(url)}`,
    "-H 'Content-Type: application/json'",
    ...(replaced ? own : [key, ...own]).map(([name, value]) => `-H "${name}: ${value}"`),
    // The body is one line of JSON, so it cannot end the here-document, whose newline --data drops.
    body.length > LONGEST_ARGUMENT ? `--data @- <<'JSON'\n${body}\nJSON` : `--data-raw ${quoted(body)}`,
  ].join(" \\\n  ");
}
