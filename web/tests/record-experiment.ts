// Measures the example that Experiments opens with, on the endpoint in LOUPE_BASE_URL and LOUPE_MODEL. LOUPE_ABOUT says
// on screen what that model is.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";

const FILE = new URL("../src/page/experiments/example.gen.json", import.meta.url);

test("record the example experiment", async ({ api }) => {
  const { LOUPE_BASE_URL: base_url, LOUPE_MODEL: id, LOUPE_ABOUT: model = id } = process.env;
  const project = { ...JSON.parse(readFileSync(FILE, "utf8")).standing.project, model: { base_url, id } };
  const standing = await api.page.evaluate(async (project) => {
    const loupe = await (await import("./loupe.js")).start();
    const [variants, trials] = [await loupe.variants(project), []];
    await loupe.experiment({ project, variants }, { onProgress: ({ record }) => record && trials.push(record) });
    return { project, variants, trials };
  }, project);
  expect(standing.trials.filter(({ trial }) => trial.failure && !trial.cut_off)).toEqual([]);
  writeFileSync(FILE, `${JSON.stringify({ model, standing })}\n`);
});
