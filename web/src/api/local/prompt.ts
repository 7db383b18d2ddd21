import type { PromptPart } from "./types";

const SCHEMA_START = /\{\s*"(?:type|function|name)"\s*:/g;
const STRING_OR_BRACE = /"(?:\\.|[^"\\])*"|[{}]/g;

/** Cuts a prompt around each tool's schema. A template that does not write them as JSON leaves it in one part. */
export function partsOf(prompt: string, tools: string[]): PromptPart[] {
  const unfound = new Set(tools);
  const parts: PromptPart[] = [];
  let from = 0;
  for (const { index } of prompt.matchAll(SCHEMA_START)) {
    const text = index >= from && unfound.size > 0 ? objectAt(prompt.slice(index)) : "";
    const tool = toolDescribedBy(text);
    if (tool === undefined || !unfound.delete(tool)) continue;
    parts.push({ text: prompt.slice(from, index) }, { text, tool });
    from = index + text.length;
  }
  return [...parts, { text: prompt.slice(from) }];
}

/** The start of a text, up to the brace that closes its first. */
function objectAt(text: string): string {
  let depth = 0;
  for (const { 0: found, index } of text.matchAll(STRING_OR_BRACE)) {
    if (found === "{") depth++;
    else if (found === "}" && --depth === 0) return text.slice(0, index + 1);
  }
  return "";
}

function toolDescribedBy(json: string): string | undefined {
  try {
    const object = JSON.parse(json);
    const { name, parameters } = object.function ?? object;
    return parameters && name;
  } catch {
    return undefined;
  }
}
