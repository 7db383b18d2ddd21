// The model in the page, with the weights of ./build.sh model. llama-server, if it is on PATH, runs beside it.
import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { PUBLISHED } from "../src/api/local/sources";
import { expect } from "./support/fixtures";
import { LOCAL } from "./support/local-model";
import { usageOf } from "./support/processes";
import { test } from "./support/real-model";
import { listen } from "./support/servers";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const source = { language: "go", code: readFileSync(inRepository("internal/source/golang/starter.txt"), "utf8") };
const STARTER = {
  version: 1,
  source,
  model: LOCAL,
  agent: { temperature: 0 },
  prompt: "When will order ORD-123 arrive?",
};

async function startLoupe(page, site, threads) {
  await page.context().route("**/llama-*.html", async (route) => {
    const response = await route.fetch();
    const headers = { ...response.headers(), "document-isolation-policy": "isolate-and-credentialless" };
    await route.fulfill({ response, ...(threads > 1 && { headers }) });
  });
  await page.goto(`${site.url}blank.html`);
  await page.evaluate(async (threads) => {
    window.loupe = await (await import("./loupe.js")).start();
    await loupe.localModel.download();
    await loupe.localModel.limit({ threads, gpu: false });
  }, threads);
}

/** Runs a project, and returns the figures of its two turns. Both servers are llama.cpp, and report alike. */
async function measure(page, project) {
  const events = await page.evaluate((project) => Array.fromAsync(loupe.run(project)), project);
  const [call, answer] = events.filter(({ type }) => type === "ModelRequestCompleted");
  expect(call?.message.calls?.[0].name, events.at(-1).message).toBe("lookup_order");
  const timingsOf = ({ raw }) => JSON.parse([...raw.matchAll(/"timings":(\{.*?\})/g)].at(-1)[1]);
  return {
    "seconds to the first call": (call.time - events[0].time) / 1000,
    "seconds to the answer": (answer.time - events[0].time) / 1000,
    "tokens read a second": timingsOf(call).prompt_per_second,
    "tokens written a second": timingsOf(answer).predicted_per_second,
    "tokens in the first request": call.usage.input,
    "tokens found read in the second": timingsOf(answer).cache_n,
  };
}

async function natively(page, threads) {
  const free = await listen();
  free.close();
  const weights = inRepository(`.cache/model/${PUBLISHED.file}`);
  const flags = ["--jinja", "-c", "8192", "-np", "1", "-t", threads, "--port", new URL(free.origin).port];
  const server = spawn("llama-server", ["-m", weights, ...flags], { stdio: "ignore" });
  try {
    const isUp = () =>
      fetch(`${free.origin}/health`).then(
        ({ ok }) => ok,
        () => false,
      );
    await expect.poll(isUp).toBe(true);
    return await measure(page, { ...STARTER, model: { base_url: `${free.origin}/v1`, id: LOCAL.id } });
  } finally {
    server.kill();
  }
}

for (const threads of [1, Math.min(8, Math.max(2, availableParallelism() >> 1))])
  test(`the model in the page on ${threads} threads: time and memory`, async ({ page, site, context }) => {
    const { megabytes: idle } = await usageOf(context.browser());
    await startLoupe(page, site, threads);
    let peak = 0;
    const sampler = setInterval(
      async () => (peak = Math.max(peak, (await usageOf(context.browser())).megabytes)),
      1000,
    );
    const cold = await measure(page, STARTER);
    await page.evaluate((project) => loupe.localModel.prepare(project), { ...STARTER, prompt: undefined });
    const warm = await measure(page, STARTER);
    clearInterval(sampler);
    const hasNative = spawnSync("llama-server", ["--version"]).status === 0;
    const columns = { "page, with loading": cold, "page, tools read ahead": warm };
    if (hasNative) columns["native, loaded"] = await natively(page, threads);
    const row = (figure) => Object.entries(columns).map(([name, of]) => [name, Number(of[figure].toFixed(1))]);
    console.table(Object.fromEntries(Object.keys(cold).map((figure) => [figure, Object.fromEntries(row(figure))])));
    console.log(
      `The browser's processes had ${idle} MB before Loupe, and at most ${peak} MB.`,
      hasNative ? "" : "llama-server is not on PATH.",
    );
    expect(cold["tokens found read in the second"]).toBeGreaterThanOrEqual(cold["tokens in the first request"]);
    expect(peak - idle).toBeLessThan(1500);
  });

test("the model in the page: accuracy on the manual's experiment", async ({ page, site, context }) => {
  test.setTimeout(3_600_000);
  await startLoupe(page, site, 1);
  const project = JSON.parse(readFileSync(inRepository("docs/experiment/project.json"), "utf8"));
  const report = await page.evaluate((project) => loupe.experiment({ project }), project);
  console.log(
    report.markdown,
    `\nThe browser's processes then had ${(await usageOf(context.browser())).megabytes} MB.`,
  );
  expect(report.variants.map(({ answered }) => answered)).toEqual([24, 24, 24]);
});
