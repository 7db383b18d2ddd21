// The parts of experiments that need no browser.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import Papa from "papaparse";
import { judge } from "../src/page/experiments/judge";
import { Pacer } from "../src/page/experiments/pacer";
import { readCases } from "../src/page/experiments/read-cases";
import { asCSV, asMarkdown } from "../src/page/experiments/report";
import { compared, jobsOf, scoreArm } from "../src/page/experiments/score";
import { accuracyInterval, holm, signFlipTest } from "../src/page/experiments/statistics";

const times = (count, value) => Array(count).fill(value);
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

test("the statistics match SciPy 1.17.1 and statsmodels 0.15.0", () => {
  // proportion_confint(right, cases, method="wilson")
  for (const [right, cases, low, high] of [
    [1, 1, 0.206549314377, 1],
    [0, 5, 0, 0.434482464783],
    [20, 20, 0.838874841947, 1],
    [17, 24, 0.508323063355, 0.85085351803],
    [7.5, 10, 0.442181424279, 0.91905217579],
    [930, 1000, 0.912485351849, 0.944223635854],
  ]) {
    expect(accuracyInterval(times(cases, right / cases))).toEqual([expect.closeTo(low, 10), expect.closeTo(high, 10)]);
  }
  // mcnemar([[10, fixed], [broken, 10]], exact=True)
  for (const [fixed, broken, p] of [
    [0, 0, 1],
    [5, 0, 0.0625],
    [6, 0, 0.03125],
    [9, 2, 0.0654296875],
    [4, 4, 1],
    [30, 52, 0.0198269158458416],
    [700, 620, 0.02963642932538485],
  ]) {
    expect(signFlipTest([...times(fixed, 1), ...times(broken, -1), ...times(20, 0)])).toBeCloseTo(p, 10);
  }
  // permutation_test((differences,), sum, permutation_type="samples", n_resamples=inf)
  expect(signFlipTest([1, 2 / 3, 1 / 3, 1 / 3, -1 / 3, 0, 1, 2 / 3, -2 / 3, 1])).toBeCloseTo(0.08984375, 10);
  expect(signFlipTest([0.2, -0.4, 0.5, 0.25, 1, 0.6, 0.8, -0.2, 1 / 6, 0.75, 0.4, 1])).toBeCloseTo(0.0107421875, 10);
  expect(signFlipTest([...times(7, -0.1), 1])).toBeCloseTo(1, 10);
  // multipletests(pValues, method="holm")
  expect(holm([0.01, 0.04, 0.03, 0.005, 0.04, 0.9])).toEqual(
    [0.05, 0.12, 0.12, 0.03, 0.12, 0.9].map((p) => expect.closeTo(p, 10)),
  );
});

const tools = new Map([["a", "a"]]);
const RIGHT = { calls: [{ name: "a", arguments: "{}" }] };
const armNamed = (name) => ({ variant: { name }, key: name, tools, model: { id: "m" } });

/** The scores of arms whose trials come from trialsOf(arm, case). */
function scoresOf(arms, caseCount, repeats, trialsOf) {
  const cases = upTo(caseCount).map((i) => ({ prompt: `p${i}`, tool: "a" }));
  const trials = (arm) => new Map(cases.map(({ prompt }, i) => [prompt, trialsOf(arm, i)]));
  return compared(upTo(arms).map((arm) => scoreArm(armNamed(`arm ${arm}`), cases, repeats, trials(arm))));
}

test("equal variants seldom get a verdict, however alike the repeats; a better one mostly does", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const ROUNDS = 1000;
  /** In each round, every arm gets its own chance of being right on each case. */
  const simulate = (arms, repeats, chanceOf) =>
    upTo(ROUNDS).map(() =>
      scoresOf(arms, 30, repeats, (arm) => {
        const chance = chanceOf(arm);
        return upTo(repeats).map(() => (random() < chance ? RIGHT : {}));
      }),
    );
  const rate = (rounds, holds) => rounds.filter(holds).length / ROUNDS;
  const anyVerdict = (scores) => scores.some(({ comparison }) => ["better", "worse"].includes(comparison?.verdict));

  for (const [name, rounds] of Object.entries({
    "independent repeats": simulate(2, 5, () => 0.7),
    "identical repeats": simulate(2, 5, () => Number(random() < 0.7)),
    "eight variants": simulate(9, 3, () => (random() < 0.75 ? 0.9 : 0.1)),
  })) {
    const covered = rate(rounds, ([{ accuracy }]) => accuracy.interval[0] <= 0.7 && accuracy.interval[1] >= 0.7);
    expect(rate(rounds, anyVerdict), name).toBeLessThanOrEqual(0.05);
    expect(covered, name).toBeGreaterThan(0.92);
  }
  const improved = simulate(2, 3, (arm) => (arm ? 0.9 : 0.65));
  expect(rate(improved, ([, { comparison }]) => comparison.verdict === "better")).toBeGreaterThan(0.9);
});

test("repeats are not cases, failures are not wrong, and a verdict waits for every run", () => {
  const verdict = (cases, repeats, trialsOf) => scoresOf(2, cases, repeats, trialsOf)[1].comparison.verdict;
  expect(verdict(5, 100, (arm) => times(100, arm ? RIGHT : {}))).toBe("too few runs");
  expect(verdict(6, 1, (arm) => [arm ? RIGHT : {}])).toBe("better");
  expect(verdict(6, 1, (arm) => [arm ? {} : RIGHT])).toBe("worse");
  expect(verdict(30, 2, (arm) => [arm ? RIGHT : {}])).toBe("unfinished");
  const failure = { failure: { message: "503" } };
  const [, flaky] = scoresOf(2, 20, 2, (arm, i) => [arm ? failure : RIGHT, arm && i < 10 ? failure : RIGHT]);
  expect(flaky).toMatchObject({ failed: 30, accuracy: { share: 1, cases: 10 }, comparison: { difference: 0, p: 1 } });
});

test("the arms take turns, and failed runs come last", () => {
  const jobs = jobsOf(scoresOf(2, 2, 2, (arm, i) => (arm + i === 0 ? [{ failure: { message: "" } }] : [])));
  expect(jobs.map(({ arm, prompt, repeat }) => `${repeat} ${prompt} ${arm.key}`).join(", ")).toBe(
    "0 p0 arm 1, 0 p1 arm 1, 0 p1 arm 0, 1 p0 arm 1, 1 p0 arm 0, 1 p1 arm 0, 1 p1 arm 1, 0 p0 arm 0",
  );
});

test("one wait holds back every request, and fewer start afterwards", async () => {
  const aborter = new AbortController();
  const pacer = new Pacer(4, aborter.signal);
  const atOnce = (entry) => Promise.race([entry, new Promise((resolve) => setImmediate(resolve, "waits"))]);
  pacer.holdBack(0);
  expect([await pacer.enter(), await pacer.enter()]).toEqual([true, true]);
  const third = pacer.enter();
  expect(await atOnce(third)).toBe("waits");
  pacer.leave();
  expect(await third).toBe(true);
  pacer.leave();
  pacer.leave();
  pacer.holdBack(5000);
  const held = pacer.enter();
  expect(await atOnce(held)).toBe("waits");
  aborter.abort();
  expect(await held).toBe(false);
});

test("a call is judged by the tool's own name, and by the expected arguments exactly", () => {
  const outcome = (name, written, arguments_json) =>
    judge({ tool: "old", arguments_json }, { calls: [{ name, arguments: written }] }, new Map([["new", "old"]]));
  expect(outcome("new", "{")).toEqual({ outcome: "right", chosen: "old" });
  expect(outcome("old", "{}")).toEqual({ outcome: "wrong choice", chosen: "old (not offered)" });
  for (const [written, expected, right] of [
    ['{"more": 1, "a": {"y": [1.0, "\\u00e9"], "x": null}}', '{"a": {"x": null, "y": [1, "é"]}}', true],
    ['{"id": 9007199254740992}', '{"id": 9007199254740993}', false],
    ['{"id": "5"}', '{"id": 5}', false],
    ["{}", '{"id": null}', false],
    ['{"id": 5', '{"id": 5}', false],
  ]) {
    expect(outcome("new", written, expected).outcome, written).toBe(right ? "right" : "wrong arguments");
  }
});

test("cases are read as people save them, or the fault is named", () => {
  const [csv, lines] = ["csv", "jsonl"].map((kind) =>
    readFileSync(new URL(`testdata/cases.${kind}`, import.meta.url), "utf8"),
  );
  const read = (text) => readCases(Buffer.from(text));
  const [first, ...others] = [
    {
      prompt: "Where is order 00123, please?",
      tool: "find_order",
      arguments_json: expect.stringMatching(/^{"id": ?9007199254740993}$/),
    },
    { prompt: "Café à Zürich" },
    { prompt: 'Say "hello"' },
    { prompt: "007", tool: "count_user" },
  ];
  for (const text of [csv, lines]) {
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`])
      expect(read(saved)).toEqual([first, ...others]);
  }
  expect(read("My cases\n\n;Expected Tool;Prompt\n;a;One, two\n;;\n")).toEqual([{ prompt: "One, two", tool: "a" }]);
  for (const [text, fault] of [
    ["prompt\nHello", "no row names the columns"],
    ["prompt,tool\nOne, two,a", "row 2 has more cells"],
    ['prompt,tool\n"One,a', "row 2 has a quotation mark"],
    ["prompt,tool,arguments\nOne,a,id=5", "the arguments in row 2 are not a JSON object"],
    ['{"prompt": "One", "tool": "a"}\n{"prompt": "Two"}', "line 2 has no “tool”"],
    ['[{"prompt": "One", "tool": "a"}]', "line 1 is not a whole JSON object"],
    [Buffer.from(csv, "latin1"), "not UTF-8"],
  ]) {
    expect(() => read(text)).toThrow(fault);
  }
});

test("exported text stays text", () => {
  const prompts = ["=1+1\nx", " @SUM(A1)", "-2", "00123", "12345678901234567890", '<b>|"é"</b> [a](b) _c_ d_e'];
  const cases = prompts.map((prompt) => ({ prompt, tool: "a" }));
  const scoreOf = (name, trial) =>
    scoreArm(armNamed(name), cases, 1, new Map(prompts.map((prompt) => [prompt, [trial]])));
  const scores = compared([scoreOf("Baseline", { text: "+cmd" }), scoreOf("a|b", RIGHT)]);
  const rows = Papa.parse(asCSV(scores), { header: true }).data.slice(0, prompts.length);
  expect(rows.map(({ prompt }) => prompt)).toEqual(prompts.map((prompt, i) => (i < 3 ? `'${prompt}` : prompt)));
  expect(rows[0]).toMatchObject({
    variant: "Baseline",
    reply: "'+cmd",
    outcome: "wrong choice",
    chosen_tool: "no tool",
  });
  expect(asMarkdown(scores)).toContain("| a\\|b | m | 100 % | 61–100 % | 6 | 6 | 0 |  |  | Better |");
  expect(asMarkdown(scores)).toContain('- “\\<b\\>\\|"é"\\</b\\> \\[a\\](b) \\_c\\_ d_e”');
});
