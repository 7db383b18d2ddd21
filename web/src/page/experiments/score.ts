// From trials to each arm's figures, and each variant's verdict.
import type { Case } from "loupe";
import type { Arm } from "./arms";
import { FAILED, isJSONObject, type Judgement, judge } from "./judge";
import { ALPHA, accuracyInterval, holm, mean, median, signFlipTest } from "./statistics";
import type { Trial } from "./trial";

export interface Job {
  arm: Arm;
  prompt: string;
  repeat: number;
}

export interface Judged extends Job, Judgement {
  expected: Case;
  trial: Trial;
}

/** How one arm did on one case. Failed runs are among the runs, but not among the answered. */
export interface Tally {
  expected: Case;
  runs: Judged[];
  right: number;
  answered: number;
}

export interface Score {
  arm: Arm;
  /** By prompt. */
  tallies: Map<string, Tally>;
  runs: Judged[];
  failed: number;
  unasked: Job[];
  /** These are absent until there is something to measure. */
  accuracy?: { share: number; interval: [number, number]; cases: number };
  tokens?: [input: number, output: number];
  medianMS?: number;
  comparison?: Comparison;
}

export type Pair = [baseline: Tally, variant: Tally];

export interface Comparison {
  verdict: "better" | "worse" | "too few runs" | "unfinished" | "same requests";
  /** The cases that both arms answered. */
  pairs: Pair[];
  difference: number;
  /** Adjusted for the number of variants, which is among. */
  p: number;
  among: number;
  fixed: Pair[];
  broken: Pair[];
}

const shareOf = ({ right, answered }: Tally) => right / answered;
const passes = (tally: Tally) => shareOf(tally) > 0.5;
const changeIn = ([before, after]: Pair) => shareOf(after) - shareOf(before);

export interface Reviewed {
  /** The case, with its tool named as the arms know it. */
  expected: Case;
  /** Why it is not asked. */
  fault?: string;
}

export function review(cases: Case[], arms: Arm[]): Reviewed[] {
  const known = new Set(arms.flatMap(({ tools }) => [...tools.values()]));
  const firstWith = new Map<string, number>();
  return cases.map((given, i) => {
    const { prompt = "", tool: named, arguments_json } = given;
    const tool = !named || known.has(named) ? named : (arms[0]?.tools.get(named) ?? named);
    const expected = { prompt, tool, arguments_json };
    const first = firstWith.get(prompt.trim());
    if (!prompt.trim()) return { expected, fault: "It has no prompt." };
    if (first) return { expected, fault: `Case ${first} has the same prompt.` };
    if (tool && !known.has(tool) && arms.length > 0) return { expected, fault: `No tool named ${tool} is offered.` };
    if (arguments_json && !isJSONObject(arguments_json))
      return { expected, fault: "Its arguments are not a JSON object." };
    firstWith.set(prompt.trim(), i + 1);
    return { expected };
  });
}

export function scoreArm(
  arm: Arm,
  cases: Case[],
  repeats: number,
  trials: ReadonlyMap<string, readonly (Trial | undefined)[]>,
): Score {
  const skipped = (arm.variant.skip_excluded_cases && arm.variant.exclude_tools) || [];
  const tallies = new Map<string, Tally>();
  const unasked: Job[] = [];
  for (const expected of cases.filter(({ tool }) => !tool || !skipped.includes(tool))) {
    const { prompt } = expected;
    const runs: Judged[] = [];
    for (let repeat = 0; repeat < repeats; repeat++) {
      const trial = trials.get(prompt)?.[repeat];
      if (trial) runs.push({ arm, prompt, repeat, expected, trial, ...judge(expected, trial, arm.tools) });
      else unasked.push({ arm, prompt, repeat });
    }
    const right = runs.filter(({ outcome }) => outcome === "right").length;
    tallies.set(prompt, { expected, runs, right, answered: runs.filter(({ outcome }) => outcome !== FAILED).length });
  }

  const runs = [...tallies.values()].flatMap((tally) => tally.runs);
  const score: Score = { arm, tallies, runs, unasked, failed: runs.filter(({ outcome }) => outcome === FAILED).length };
  const shares = [...tallies.values()].filter(({ answered }) => answered > 0).map(shareOf);
  const counts = runs.flatMap(({ trial }) => (trial.tokens ? [trial.tokens] : []));
  const times = runs.flatMap(({ trial }) => trial.ms ?? []);
  if (shares.length > 0)
    score.accuracy = { share: mean(shares), interval: accuracyInterval(shares), cases: shares.length };
  if (counts.length > 0)
    score.tokens = [mean(counts.map(([input]) => input)), mean(counts.map(([, output]) => output))];
  if (times.length > 0) score.medianMS = median(times);
  return score;
}

/** Compares each score after the first with the first. A verdict waits for every run, since one taken early can be picked. */
export function compared([baseline, ...others]: Score[]): Score[] {
  if (!baseline) return [];
  const differs = ({ arm }: Score) => arm.key !== baseline.arm.key;
  const finished = (score: Score) => score.unasked.length + baseline.unasked.length === 0;
  const tested = others.filter(differs);
  const adjusted = holm(
    tested.map((score) => (finished(score) ? signFlipTest(paired(baseline, score).map(changeIn)) : 1)),
  );
  const withComparison = (score: Score): Score => {
    const pairs = paired(baseline, score);
    const difference = mean(pairs.map(changeIn));
    const p = adjusted[tested.indexOf(score)] ?? 1;
    let verdict: Comparison["verdict"] = difference > 0 ? "better" : "worse";
    if (p >= ALPHA) verdict = finished(score) ? "too few runs" : "unfinished";
    if (!differs(score)) verdict = "same requests";
    const fixed = pairs.filter(([before, after]) => !passes(before) && passes(after));
    const broken = pairs.filter(([before, after]) => passes(before) && !passes(after));
    return { ...score, comparison: { verdict, pairs, difference, p, among: tested.length, fixed, broken } };
  };
  return [baseline, ...others.map(withComparison)];
}

function paired(baseline: Score, variant: Score): Pair[] {
  return [...variant.tallies].flatMap(([prompt, after]): Pair[] => {
    const before = baseline.tallies.get(prompt);
    return before?.answered && after.answered ? [[before, after]] : [];
  });
}

/**
 * The runs to make: those never asked, and then those that failed. The arms take turns case by case,
 * each case starting with the next arm, so that a change in the endpoint meets them all alike.
 */
export function jobsOf(scores: Score[]): Job[] {
  const prompts = new Map([...(scores[0]?.tallies.keys() ?? [])].map((prompt, i) => [prompt, i]));
  const interleaved = (byArm: Job[][]) =>
    byArm
      .flatMap((jobs, turn) => jobs.map((job) => ({ job, turn, position: prompts.get(job.prompt) ?? 0 })))
      .map((entry) => ({ ...entry, turn: (entry.turn + entry.position + entry.job.repeat) % byArm.length }))
      .sort((a, b) => a.job.repeat - b.job.repeat || a.position - b.position || a.turn - b.turn)
      .map(({ job }) => job);
  const all = [
    ...interleaved(scores.map(({ unasked }) => unasked)),
    ...interleaved(scores.map(({ runs }) => runs.filter(({ outcome }) => outcome === FAILED))),
  ];
  // Arms with one key share their runs.
  return [...new Map(all.map((job) => [`${job.arm.key} ${job.repeat} ${job.prompt}`, job])).values()];
}
