// What a source or a run costs at a usual size, at ten times that, and past its limit, in CPU time of the whole browser.
import { expect, test } from "./support/fixtures";
import { usageOf } from "./support/processes";
import { CORS, calls, chunk, raw, says } from "./support/servers";

// No WebAssembly memory may pass 512 MB, and no JavaScript heap 256 MB.
const CAP = "--js-flags=--wasm-max-mem-pages=8192 --max-old-space-size=256";
test.use({
  launchOptions: [
    ({ launchOptions }, use) => use({ ...launchOptions, args: [...launchOptions.args, CAP] }),
    { scope: "worker" },
  ],
});

const MB = 1 << 20;

/** Prints what the work costs, and returns its result. */
async function measured(browser, label, work) {
  const before = await usageOf(browser);
  const result = await work();
  const { cpuSeconds, megabytes } = await usageOf(browser);
  const cost = `${(cpuSeconds - before.cpuSeconds).toFixed(2)} s, ${megabytes - before.megabytes} MB more`;
  console.log(`${label}: ${cpuSeconds < before.cpuSeconds ? "a process ended, and took its figures with it" : cost}`);
  return result;
}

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
      const { diagnostics } = await measured(browser, `${language}, ${name}, ${size}`, () => describe(size));
      const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message);
      expect.soft(errors).toEqual(size === tooMany ? [expect.stringMatching(refusal)] : []);
    }
  });
}

const TOOLS = `import ("fmt"; "io"; "net/http"; "os"; "strings")
func Return(n int) string { return strings.Repeat("x", n) }
func Print(n int) { for range n / 1000 { fmt.Print(strings.Repeat("x", 1000)) } }
func Allocate(n int) int { return len(strings.Repeat("x", n)) }
func Write(n int) error { return os.WriteFile("a.txt", make([]byte, n), 0o600) }
func Fetch(url string) (int64, error) {
  response, err := http.Get(url)
  if err != nil { return 0, err }
  return io.Copy(io.Discard, response.Body)
}`;

const calling = (tool) => (n) => calls([tool, { n }]);
const fetching = (n, endpoint) => {
  endpoint.routes["/large"] = raw(200, Buffer.alloc(n, "x"));
  return calls(["fetch", { url: `${endpoint.origin}/large` }]);
};
const inPieces = (n) => (response) => {
  const piece = chunk({ content: "x".repeat(MB / 16) });
  response.writeHead(200, CORS).end(piece.repeat((16 * n) / MB) + chunk({}, "stop"));
};

// Each row: what grows, the model's reply, a tenth of a size within the limit, a size past it, and the message.
const RUNS = [
  ["one event", (n) => says("x".repeat(n)), MB / 2, 100 * MB, "limit of 8 MB"],
  ["one reply", inPieces, 6 * MB, 200 * MB, "limit of 64 MB"],
  ["a result", calling("return"), 100_000, 100 * MB, "the limit is 1 MB"],
  ["printed output", calling("print"), 6000, 50 * MB, "may print 64 KB"],
  ["a runner's memory", calling("allocate"), 20 * MB, 1000 * MB, "may use 512 MB"],
  ["a written file", calling("write"), 4 * MB, 150 * MB, "limit of 50 MB"],
  ["a response to a tool", fetching, 4 * MB, 200 * MB, "limit of 50 MB"],
];

for (const [name, replyOf, usual, tooMany, message] of RUNS) {
  test(`a run: ${name}`, async ({ api, browser, endpoint }) => {
    const project = api.project(TOOLS);
    // Only the messages cross from the page, since moving a large answer would cost more than making it.
    const run = (size) => {
      endpoint.script(replyOf(size, endpoint));
      return api.page.evaluate(
        async ([project, origin]) => {
          const said = [];
          for await (const event of (await window.loupe).run(project, { allowOrigins: [origin] })) {
            const text = event.error ?? event.message ?? event.result ?? (event.type === "Output" && event.text);
            if (typeof text === "string") said.push(text.slice(-200));
          }
          return said.filter((text) => /Error|limit|cut|MB/.test(text));
        },
        [project, endpoint.origin],
      );
    };
    await api.describe(project);
    await run(usual);
    for (const size of [usual, 10 * usual, tooMany]) {
      const said = await measured(browser, `${name}, ${size}`, () => run(size));
      expect.soft(said.slice(-1)).toEqual(size === tooMany ? [expect.stringContaining(message)] : []);
    }
  });
}
