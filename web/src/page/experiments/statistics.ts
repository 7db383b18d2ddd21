// The case is the unit throughout: its score is the share of its repeats that were right.

export const ALPHA = 0.05;
const Z = 1.959963984540054;
/** Differences are counted in sixtieths, which is exact for up to six repeats. Rounding others leaves the test valid. */
const GRID = 60;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]) => sum(values) / values.length;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/**
 * Wilson's 95 % interval for the mean score, with one observation a case. No scores between 0 and 1
 * vary more than all-or-nothing ones do, so it errs on the wide side however alike the repeats are.
 */
export function accuracyInterval(scores: number[]): [low: number, high: number] {
  const n = scores.length;
  const share = mean(scores);
  const centre = share + Z ** 2 / (2 * n);
  const reach = Z * Math.sqrt((share * (1 - share)) / n + Z ** 2 / (4 * n ** 2));
  const scale = 1 + Z ** 2 / n;
  return [Math.max(0, (centre - reach) / scale), Math.min(1, (centre + reach) / scale)];
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/**
 * The two-sided p-value of the exact paired permutation test: how often the cases' differences
 * would add up to as much if each were as likely to go either way. With one repeat it is McNemar's.
 */
export function signFlipTest(differences: number[]): number {
  const changed = differences.map((by) => Math.sign(by) * Math.round(Math.abs(by) * GRID)).filter(Boolean);
  const unit = changed.map(Math.abs).reduce(gcd, 0);
  const sizes = changed.map((by) => Math.abs(by) / unit);
  const gains = sum(sizes.filter((_, i) => (changed[i] ?? 0) > 0));
  // chances[total] is the chance that the cases that go the rarer way add up to that total.
  const chances = new Float64Array(Math.min(gains, sum(sizes) - gains) + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let total = chances.length - 1; total >= 0; total--) {
      chances[total] = ((chances[total] ?? 0) + (total < size ? 0 : (chances[total - size] ?? 0))) / 2;
    }
  }
  return Math.min(1, 2 * sum([...chances]));
}

/** Holm's adjustment, which holds the chance of any false verdict among them all to ALPHA. */
export function holm(pValues: number[]): number[] {
  const ascending = pValues.toSorted((a, b) => a - b);
  const scaled = ascending.map((p, rank) => Math.min(1, p * (pValues.length - rank)));
  return pValues.map((p) => Math.max(...scaled.slice(0, ascending.indexOf(p) + 1)));
}
