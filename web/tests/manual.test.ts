// Runs or checks every fenced block of the manual and the README. A block of a kind that has no check here fails.
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { parse } from "yaml";
import { passes } from "../src/page/lessons/checks";
import { readLesson } from "../src/page/lessons/format";
import { LOUPE } from "./support/cli";
import { serveChooser } from "./support/experiments";
import { expect, test } from "./support/fixtures";
import { answered, factsOf } from "./support/lessons";
import { ROOT, samples } from "./support/manual";
import { serveMCP } from "./support/mcp";
import { calls, listen, says } from "./support/servers";

const PROMPT = "Where is parcel P-17?";

/** The model calls track_parcel when it is asked about the parcel, and otherwise answers. */
const reply = ({ prompt, tools }) =>
  /P-17\?/.test(JSON.stringify(prompt)) && tools.includes("track_parcel")
    ? calls(["track_parcel", { parcel_id: "P-17" }])
    : says("Done.");

let model: Awaited<ReturnType<typeof serveChooser>>;
let mcp: Awaited<ReturnType<typeof serveMCP>>;
test.beforeAll(async () => {
  [model, mcp] = await Promise.all([serveChooser(reply), serveMCP()]);
});
test.afterAll(() => {
  model.close();
  mcp.close();
});

/** No sample reaches the address that it names. */
const mocked = (text: string) =>
  text.replace(/http:\/\/\S+?\/(v1|mcp)\b/g, (_, path) => `${(path === "v1" ? model : mcp).origin}/${path}`);

/** Runs a script in a folder that has the manual's named files, and fails if any of its commands does. */
async function shell(script: string, files = {}): Promise<string> {
  const cwd = test.info().outputPath();
  cpSync(`${ROOT}docs/experiment`, join(cwd, "docs/experiment"), { recursive: true });
  const named = samples.flatMap(({ file, code }) => (file ? [[file, code]] : []));
  for (const [file, code] of [...named, ...Object.entries(files)]) writeFileSync(join(cwd, file), mocked(code));
  const PATH = [dirname(LOUPE), `${ROOT}.cache/frameworks/bin`, process.env.PATH].join(":");
  const env = { PATH, HOME: cwd, LOUPE_BASE_URL: model.model.base_url, LOUPE_MODEL: "m", AGNO_TELEMETRY: "false" };
  return (await promisify(execFile)("bash", ["-ec", mocked(script)], { cwd, env })).stdout;
}

function expectCleanRun(events, code: string) {
  expect(events.at(-1).type, events.at(-1).message).toBe("RunCompleted");
  const results = events.flatMap(({ type, result, error }) => (type === "ToolCallCompleted" ? (error ?? result) : []));
  expect(results).toEqual(code.includes("Oslo") ? [expect.stringContaining("Oslo")] : []);
  expect(events.filter(({ type }) => type === "Notice")).toEqual([]);
}

async function runInTerminal({ language, code }) {
  const file = `sample.${language === "python" ? "py" : language}`;
  const command = `loupe run ${file} --json --prompt '${PROMPT}' --allow-origin ${mcp.origin}`;
  expectCleanRun(JSON.parse(`[${(await shell(command, { [file]: code })).trim().split("\n")}]`), code);
}

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** Go's tests run these examples, and compare their output with their comments. */
function findInExamples({ language, code }) {
  const examples = ["core", "tools"].flatMap((folder) =>
    readdirSync(ROOT + folder).flatMap((name) => {
      const files = name.includes(".") ? [] : readdirSync(join(ROOT, folder, name));
      return files.includes("example_test.go") ? readFileSync(join(ROOT, folder, name, "example_test.go"), "utf8") : [];
    }),
  );
  const wanted = squeezed(language === "text" ? code.replace(/^(?=.)/gm, "// ") : code);
  expect(squeezed(examples.join("")).includes(wanted), "an example_test.go has this block").toBe(true);
}

/** Commands that build, serve or publish are not run. Their syntax is checked, and the words that they give to Loupe. */
async function checkCommands({ code }) {
  if (/^(loupe .*\n)+$/.test(code)) return void (await shell(code));
  await shell("bash -n commands.sh", { "commands.sh": code });
  expect(code, "loupe's commands go in a block of their own, which is run").not.toMatch(/^loupe /m);
  const [build, serve] = ["build.sh", "serve.go"].map((file) => readFileSync(ROOT + file, "utf8"));
  for (const [, command] of code.matchAll(/\.\/build\.sh ([a-z-]+)/g)) expect(build).toContain(`\n  ${command})`);
  for (const [, flag] of code.matchAll(/(?<=\bserve\b.*) -([a-z][a-z-]*)/g)) expect(serve).toContain(`"${flag}"`);
}

const expectUseInCommand = ({ file }) =>
  expect(samples.some(({ language, code }) => language === "sh" && code.includes(` ${file}`))).toBe(true);

/** By the name of a block's file or, failing that, by its language. */
const checks = {
  go: runInTerminal,
  python: runInTerminal,
  json: runInTerminal,
  sh: checkCommands,
  "log.json": expectUseInCommand,
  "cases.csv": expectUseInCommand,
  ".gitlab-ci.yml": async ({ code }) => {
    const { script, artifacts } = parse(code)["tool-choice"];
    expect(await shell(`${script}; cat ${artifacts.reports.junit}`)).toContain("<testcase");
  },
  "link.py": async () => {
    expect(await shell('loupe schema "$(python3 link.py < project.json)"')).toContain("track_parcel");
  },
  ts: async ({ code }, api) => {
    const source = { language: "typescript", code };
    expectCleanRun(await api.run({ version: 1, source, model: model.model, prompt: PROMPT }), code);
  },
  js: async ({ code }, api) => {
    const completed = api.page.waitForEvent("console", (message) => message.text().startsWith("RunCompleted"));
    await Promise.all([completed, api.page.addScriptTag({ type: "module", content: code })]);
  },
  html: async ({ code }, api, site) => {
    const example = readFileSync(new URL("testdata/shared-v1.json", import.meta.url));
    const html = code.replace("https://example.org/loupe/", site.url);
    const host = await listen(({ url }, response) =>
      response.setHeader("content-type", "text/html").end(url === "/example.json" ? example : html),
    );
    const page = await api.page.context().browser().newPage();
    await page.goto(host.origin);
    await expect(page.frameLocator("iframe").getByRole("region", { name: "Trace" })).toContainText("lookup_order");
    await page.close();
    host.close();
  },
  "agents.yaml": async ({ code }, api) => {
    const read = await api.page.evaluate(async (code) => {
      const loupe = await (await import("./loupe.js")).start();
      return loupe.readAgents(code).finally(loupe.close);
    }, code);
    expect(read).toMatchObject({ agent: { tasks: [{}, {}] }, diagnostics: [] });
  },
  "doubling.yaml": async ({ code }, api) => {
    const { lesson } = parse(code);
    const [exercise] = lesson.exercises;
    const given = { ...readLesson(parse(code)), source: { language: "go", code: lesson.sources.go } };
    const passed = async (project) => passes(factsOf(project, await api.run(project)), exercise);
    expect(await passed(answered(given, exercise.solution))).toBe(true);
    expect(await passed(answered(given, exercise.wrong_answers[0]))).toBe(false);
  },
};

for (const sample of samples) {
  const { page, line, language, file } = sample;
  const isDiagram = page === "docs/architecture.md" && /^(text)?$/.test(language);
  if (isDiagram) continue;
  test(`the sample at ${page}:${line} works`, async ({ api, site }) => {
    const check = page === "docs/library.md" && language !== "sh" ? findInExamples : (checks[file] ?? checks[language]);
    expect(check, `a check for "${language} ${file}"`).toBeDefined();
    await check(sample, api, site);
  });
}
