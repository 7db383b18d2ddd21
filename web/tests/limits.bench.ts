// What a source costs at a usual size, at ten times that, and past its limit, in CPU time of the whole browser.
import { expect, test } from "./support/fixtures";
import { usageOf } from "./support/processes";

const repeated = (count, lineOf) => Array.from({ length: count }, (_, i) => lineOf(i)).join("");

// Each row: a language, what grows, its source, the usual size, a size past the limit, and the refusal.
const CASES = [
  ["go", "tools", (n) => repeated(n, (i) => `func T${i}(a, b int) int { return a }\n`), 50, 20_000, /limit is 512/],
  ["go", "lines", (n) => repeated(n, (i) => `var v${i} = ${i}\n`), 5000, 500_000, /limit of 1 MB/],
  ["go", "project", (n) => "// A comment.\n".repeat(n), 5000, 1_500_000, /limit of 16 MB/],
  [
    "go",
    "nested types",
    (n) => `${repeated(n, (i) => `type T${i} struct{ A T${i + 1} }\n`)}type T${n} int\nfunc F(x T0) {}`,
    3,
    25_000,
    /limit of 32/,
  ],
  [
    "go",
    "else-ifs",
    (n) => `func F(n int) { if n == 0 {${"\nn++\n} else if n == 1 {".repeat(n)}}}`,
    50,
    30_000,
    /nested/,
  ],
  [
    "go",
    "sum",
    (n) => `const C = 1${"+1".repeat(n)}\ntype E int\nconst D E = C\nfunc F(e E) {}`,
    50,
    300_000,
    /nested/,
  ],
  ["go", "labels", (n) => `func F() { ${repeated(n, (i) => `l${i}: `)} }`, 50, 100_000, /nested/],
  ["python", "tools", (n) => repeated(n, (i) => `def t${i}(a: int, b: int): return a\n`), 50, 20_000, /limit is 512/],
  ["python", "lines", (n) => repeated(n, (i) => `v${i} = ${i}\n`), 5000, 500_000, /limit of 1 MB/],
  [
    "python",
    "nested types",
    (n) => `T0 = int\n${repeated(n, (i) => `T${i + 1} = list[T${i}]\n`)}def f(x: T${n}): pass`,
    3,
    25_000,
    /limit of 32/,
  ],
  [
    "python",
    "elifs",
    (n) => `def f(n: int):\n if n: pass\n${" elif n: pass\n".repeat(n)}`,
    50,
    30_000,
    /nested|complex/,
  ],
];

for (const [language, name, sourceOf, usual, tooMany, refusal] of CASES) {
  test(`${language}: ${name}`, async ({ api, browser }) => {
    const describe = (size) => api.describe(api.project("", {}, { source: { language, code: sourceOf(size) } }));
    await describe(usual);
    await api.page.waitForTimeout(3000); // for the spare runner and the browser's compiler to finish
    for (const size of [usual, 10 * usual, tooMany]) {
      const before = await usageOf(browser);
      const { diagnostics } = await describe(size);
      const { cpuSeconds, megabytes } = await usageOf(browser);
      console.log(`${language}, ${name}, ${size}: ${(cpuSeconds - before.cpuSeconds).toFixed(2)} s, ${megabytes} MB`);
      const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message);
      expect.soft(errors).toEqual(size === tooMany ? [expect.stringMatching(refusal)] : []);
    }
  });
}
