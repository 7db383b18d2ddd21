// Whether a reply is what its case expects. The reply's first call is its choice.
import type { Case } from "loupe";
import { isJSON, tokensOf, withSortedKeys } from "../ui/json-text";
import type { Trial } from "./trial";

/** No tool can have these as its name. */
export const NO_TOOL = "no tool";
export const WRONG_ARGUMENTS = "wrong arguments";
export const FAILED = "endpoint failed";

export type Outcome = "right" | "wrong choice" | typeof WRONG_ARGUMENTS | typeof FAILED;

export interface Judgement {
  outcome: Outcome;
  /** The tool by the name that cases know, or NO_TOOL. It is empty if the endpoint failed. */
  chosen: string;
}

/** Tools maps each name that was offered to the one that cases know. */
export function judge(expected: Case, trial: Trial, tools: Map<string, string>): Judgement {
  if (trial.failure) return { outcome: FAILED, chosen: "" };
  const call = trial.calls?.[0];
  const chosen = call ? (tools.get(call.name) ?? `${call.name} (not offered)`) : NO_TOOL;
  if (chosen !== (expected.tool || NO_TOOL)) return { outcome: "wrong choice", chosen };
  const fits = !call || !expected.arguments_json || hasArguments(call.arguments, expected.arguments_json);
  return { outcome: fits ? "right" : WRONG_ARGUMENTS, chosen };
}

export const isJSONObject = (text: string) => /^\s*\{/.test(text) && isJSON(text);

function hasArguments(written: string, expected: string): boolean {
  if (!isJSONObject(written)) return false;
  const given = exactly(written);
  return Object.entries(exactly(expected)).every(
    ([name, value]) => withSortedKeys(given[name]) === withSortedKeys(value),
  );
}

/** Parses JSON with each string and number as a marked string, so that large integers stay distinct. */
function exactly(json: string): Record<string, unknown> {
  const marked = (token: string) => {
    if (token.startsWith('"')) return `"s${token.slice(1)}`;
    if (!/^-?\d/.test(token)) return token;
    return `"n${/^(-?\d+)(\.0+)?$/.exec(token)?.[1] ?? Number(token)}"`;
  };
  return JSON.parse(tokensOf(json).map(marked).join(""));
}
