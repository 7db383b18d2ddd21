// ./build.sh bench: Loupe beside Vercel's AI SDK and a bare fetch loop, in one page and against one local endpoint.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { ADD, additions } from "./support/long-runs";
import { expect, firstDownloadBytes, test } from "./support/playground";
import { calls, says } from "./support/servers";

const ROUNDS = 5;
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** Runs in the page, and returns the answer and the milliseconds that it took. */
async function contend([name, project]) {
  const from = performance.now();
  return [await window.contenders[name](project), performance.now() - from];
}

test.beforeAll(async ({ api }) => {
  const entryPoints = [fileURLToPath(new URL("support/contenders.ts", import.meta.url))];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, minify: true, write: false });
  await api.page.addScriptTag({ content: outputFiles[0].text });
});

const words = Array.from({ length: 20_000 }, (_, i) => `w${i} `);

for (const [work, replies, answer, rivals] of [
  ["50 tool turns", additions(50), "Done.", ["aiSDK", "bare"]],
  ["500 tool turns", additions(500), "Done.", ["bare"]],
  ["20,000 streamed chunks", [says(words)], words.join(""), ["aiSDK", "bare"]],
]) {
  test(work, async ({ api, endpoint }) => {
    const project = api.project(ADD, { max_turns: 1000 });
    await api.describe(project);
    const times = Object.fromEntries(["loupe", ...rivals].map((name) => [name, []]));
    for (let round = 0; round <= ROUNDS; round++) {
      for (const name of Object.keys(times)) {
        endpoint.script(...replies);
        const [text, ms] = await api.page.evaluate(contend, [name, project]);
        expect(text).toBe(answer);
        if (round > 0) times[name].push(ms);
      }
    }
    const loupe = median(times.loupe);
    const ratios = rivals.map((name) => `${(loupe / median(times[name])).toFixed(2)}× ${name}`);
    console.log(`${work}: ${loupe.toFixed(0)} ms, ${ratios.join(", ")}`);
  });
}

const FINDERS = {
  Go: (i) =>
    `// Find${i} finds things.\nfunc Find${i}(\n\tquery string, // What.\n\tlimit *int,\n\ttags []string,\n) string { return query }\n`,
  Python: (i) =>
    `def find${i}(query: str, tags: list[str], limit: int | None = None):\n  """Find things.\n\n  Args:\n    query: What.\n  """\n`,
};

for (const [language, count] of [
  ["Go", 20],
  ["Go", 200],
  ["Python", 20],
]) {
  test(`describing ${count} ${language} tools`, async ({ api }) => {
    const code = Array.from({ length: count }, (_, i) => FINDERS[language](i)).join("\n");
    const project = api.project("", {}, { source: { language: language.toLowerCase(), code } });
    expect((await api.describe(project)).tools).toHaveLength(count);
    const times = await api.page.evaluate(async (project) => {
      const times = [];
      while (times.length < 21) {
        project.source.code = project.source.code.replace("things", "thingss");
        const from = performance.now();
        await (await window.loupe).describe(project);
        times.push(performance.now() - from);
      }
      return times;
    }, project);
    console.log(`describing ${count} ${language} tools after a keystroke: ${median(times).toFixed(1)} ms`);
  });
}

test("replacing a Python runner", async ({ api, endpoint }) => {
  const code = "def spin():\n  while True: pass\ndef ping(): return 'pong'";
  const project = api.project("", { tool_timeout_seconds: 2 }, { source: { language: "python", code } });
  const times = [];
  while (times.length < ROUNDS) {
    endpoint.script(calls(["spin"]), calls(["ping"]));
    const [stopped, answered] = (await api.run(project)).filter(({ type }) => type === "ToolCallCompleted");
    expect(answered.result).toBe("pong");
    times.push(answered.time - stopped.time);
  }
  console.log(`from stopping an endless Python loop to the next tool's result: ${median(times)} ms`);
});

test("download to the first schema", async ({ page, site }) => {
  console.log(`download to the first schema: ${((await firstDownloadBytes(page, site)) / 1e6).toFixed(2)} MB gzip`);
});
