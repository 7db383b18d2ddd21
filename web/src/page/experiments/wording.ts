// Results in words, as both the page and the Markdown report give them.
import { counted, duration } from "../ui/format";
import { NO_TOOL } from "./judge";
import type { Comparison, Pair, Score } from "./score";

export const SIMULATED = "The demo model is simulated, so its results tell nothing about real models.";
export const METHOD =
  "Accuracy is the mean over cases, with a 95 % Wilson interval. A verdict is an exact paired permutation test over cases, " +
  "with Holm's adjustment, at 5 %. Repeats never count as further cases, and endpoint failures count as neither right nor wrong.";

export const VERDICTS: Record<Comparison["verdict"], string> = {
  better: "Better",
  worse: "Worse",
  "too few runs": "Too few runs to tell",
  unfinished: "Unfinished",
  "same requests": "Same as the baseline",
};

const percent = (share: number) => Math.round(share * 100);

/** The summary's columns, each with how a score fills it. */
export const FIGURES: Record<string, (score: Score) => string | undefined> = {
  Accuracy: ({ accuracy }) => accuracy && `${percent(accuracy.share)} %`,
  Interval: ({ accuracy }) => accuracy && `${accuracy.interval.map(percent).join("–")} %`,
  Cases: ({ accuracy }) => String(accuracy?.cases ?? 0),
  Answered: ({ runs, failed }) => String(runs.length - failed),
  Failed: ({ failed }) => String(failed),
  "Mean tokens": ({ tokens }) => tokens?.map(Math.round).join(" → "),
  "Median time": ({ medianMS }) => (medianMS === undefined ? undefined : duration(Math.round(medianMS))),
  Verdict: ({ comparison }) => comparison && VERDICTS[comparison.verdict],
};

/** The grounds for a variant's verdict. */
export function grounds({ arm, comparison }: Score): string {
  if (!comparison) return "";
  const { verdict, pairs, difference, p, among } = comparison;
  if (verdict === "same requests") return "It sends exactly the baseline's requests.";
  if (verdict === "unfinished") return "The verdict comes when every run has been made.";
  if (pairs.length === 0) return "No case was answered by both it and the baseline.";
  const { skip_excluded_cases, exclude_tools } = arm.variant;
  return [
    `${difference < 0 ? "−" : "+"}${Math.abs(difference * 100).toFixed(1)} points on ${counted(pairs.length, "case")}`,
    skip_excluded_cases && exclude_tools ? `, leaving out those that expect ${exclude_tools.join(" or ")}` : "",
    p < 0.001 ? " (p < 0.001" : ` (p = ${p.toFixed(3)}`,
    among > 1 ? `, adjusted for ${among} variants).` : ").",
    verdict === "too few runs" ? " Chance could explain that. More cases help more than more repeats." : "",
  ].join("");
}

export function change([before, after]: Pair): string {
  const { tool = NO_TOOL } = after.expected;
  return `${tool}: ${before.right} of ${before.answered} right, then ${after.right} of ${after.answered}`;
}
