import { readFileSync } from "node:fs";
import { violations } from "./support/axe";
import { goSource, importTwentyTools, openExperiment, serveChooser, TWENTY } from "./support/experiments";
import { serveMCP } from "./support/mcp";
import { test as base, expect } from "./support/playground";
import { calls, hangsAfter, raw, says } from "./support/servers";
import { copied } from "./support/taken-away";

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
const serving = async ({}, use) => {
  const chooser = await serveChooser();
  await use(chooser);
  chooser.close();
};
const test = base.extend({ chooser: serving, other: serving });

const resultsOf = ({ page }) => page.getByRole("region", { name: "Results" });
const figuresOf = ({ page }, variant) =>
  page
    .getByRole("table", { name: "Summary" })
    .getByRole("row")
    .filter({ has: page.getByRole("button", { name: variant, exact: true }) })
    .getByRole("cell");

async function runAll(app, requests) {
  await expect(resultsOf(app)).toContainText(`This takes ${requests} request`);
  await app.button("Run the experiment").click();
}

test("from importing twenty tools to a verdict, through a stop and a reload", async ({ app, chooser }) => {
  const { page } = app;
  const results = resultsOf(app);
  // Of 40 cases, the baseline gets 10 wrong. The variant fixes those and breaks one. One case always fails.
  const answer = ({ prompt, system, tools }) => {
    const [tool, number] = prompt.split(" ");
    if (prompt === "count_user 2") return raw(400, '{"error": {"message": "filtered"}}');
    if (system && prompt === "count_user 1") return says("No idea.");
    if (!system && number === "1" && TWENTY.indexOf(tool) < 10) return calls(["find_user"]);
    return calls([tools[TWENTY.indexOf(tool)], { id: Number(number) }]);
  };
  await importTwentyTools(app);
  await app.use(chooser.model);
  await app.button("Experiments").click();
  const rows = [1, 2].flatMap((number) => TWENTY.map((tool) => `${tool} ${number},${tool},"{""id"": ${number}}"`));
  const buffer = Buffer.from(["prompt,tool,arguments", ...rows].join("\r\n"));
  await page.locator("input[type=file]").setInputFiles({ name: "cases.csv", mimeType: "text/csv", buffer });
  await app.button("Add a variant").click();
  await app.field("Name").fill("Clearer");
  await app.field("Change the instructions").check();
  await app.field("Instructions").fill("Mind the noun.");
  await page.getByRole("dialog").getByText("find_order").click();
  await app.field("Name of find_order").fill("track_parcel");
  await app.button("Done").click();
  await app.field("Repeats").fill("2");

  chooser.reply = (asked) => (chooser.requests.length > 50 ? hangsAfter() : answer(asked));
  await runAll(app, 160);
  await expect(results).toContainText("50 of 160");
  await expect.poll(() => chooser.requests.length).toBe(54);
  await app.button("Stop").click();
  await expect(results).toContainText("Unfinished");
  await page.reload();
  chooser.reply = answer;
  await runAll(app, 110);

  await expect(results).toContainText("Better. +23.1 points on 39 cases (95 % interval +6.1 to +37.8; p = 0.012).");
  await expect(figuresOf(app, "Baseline")).toHaveText(["74 %", "59–85 %", "–", "39", "78", "0", "2", "20 → 5", /s$/]);
  await expect(figuresOf(app, "Clearer")).toHaveText([
    "97 %",
    "87–100 %",
    "Better",
    "39",
    "78",
    "0",
    "2",
    "20 → 5",
    /s$/,
  ]);
  await expect(results).toContainText(/Cases fixed: 10.*Cases broken: 1count_user 1/);
  await expect(results).toContainText("4 of them for trials that failed");
  expect([chooser.requests.length, chooser.mostAtOnce]).toEqual([164, 4]);

  expect(await violations(page)).toEqual([]);

  await app.button("Expected find_order, chose find_order: 4 trials").click();
  const run = page.getByRole("dialog").getByRole("article").first();
  await expect(run).toContainText(/find_order 1.*track_parcel.*"id": 1/s);
  await run.getByText("Request").click();
  await expect(run).toContainText("Mind the noun.");
  const sent = chooser.requests.find(({ prompt, system }) => prompt === "find_order 1" && system).body;
  expect((await run.locator("pre").last().textContent()).replace(/\s/g, "")).toBe(sent.replace(/\s/g, ""));
  await app.button("Done").click();

  const download = page.waitForEvent("download");
  await app.button("Download CSV").click();
  expect(
    readFileSync(await (await download).path(), "utf8")
      .trim()
      .split("\r\n"),
  ).toHaveLength(161);

  // An edit drops the results of just those requests that it changes.
  await page.getByRole("region", { name: "Variants" }).getByRole("button", { name: "Clearer", exact: true }).click();
  await app.button("Reverse the order").click();
  await app.button("Done").click();
  await expect(results).toContainText("This takes 82 requests");
  await expect(figuresOf(app, "Clearer").first()).toHaveText("–");
  await app.button("Playground").click();
  await app.write(goSource(TWENTY).code.replaceAll("ran", "another body"));
  await app.button("Experiments").click();
  await expect(figuresOf(app, "Baseline").first()).toHaveText("74 %");
  await app.button("Remove all stored results").click();
  await expect(results).toContainText("This takes 160 requests");
  expect(await app.stored()).not.toContain("No idea.");
});

test("a variant's request is copied with the headers of its own endpoint", async ({ app, chooser, other }) => {
  const { page } = app;
  await app.connect(other.model);
  await page.getByText("Headers, embeddings and timeout").click();
  await app.field("Headers").fill("X-Team: planted-header");
  await app.button("Done").click();
  const cases = [{ prompt: "find_order", tool: "find_order" }];
  const experiment = { cases, variants: [{ name: "Elsewhere", model: other.model }], repeats: 1 };
  await openExperiment(app, { source: goSource(["find_order"]), model: chooser.model, experiment });
  await runAll(app, 2);
  await resultsOf(app).getByRole("button", { name: "Elsewhere", exact: true }).click();
  await app.button("Expected find_order, chose find_order: 1 trial").click();
  await page.getByRole("dialog").getByText("Request").click();
  const command = await copied(page, app.button("Copy as curl"));
  expect(command).toContain(other.origin);
  expect(command).toContain('-H "X-Team: $LLM_X_TEAM"');
});

test("a run becomes a case; keys stay with their origins; a bad key stops all", { tag: "@slow" }, async ({
  app,
  chooser,
  other,
}) => {
  const results = resultsOf(app);
  await app.button("Run").click();
  await app.button("Ask again ×10").first().click();
  await expect(app.page.getByRole("region", { name: "Asked again" })).toContainText("10 × lookup_order");
  await app.button("Make a case").first().click();
  await expect(app.button("Add the case")).toBeDisabled();
  await app.button("That was right").click();
  await app.button("Add the case").click();
  await app.button("A case that expects lookup_order").click();
  await runAll(app, 3);
  await expect(figuresOf(app, "Baseline").first()).toHaveText("100 %");
  await expect(results).toContainText("tell nothing about real models");

  const tools = TWENTY.slice(0, 3);
  const cases = [...tools, "mistyped"].map((tool) => ({ prompt: tool, tool }));
  const variants = [{ name: "Elsewhere", model: other.model, tool_order: [tools[2]] }];
  await openExperiment(app, { source: goSource(tools), experiment: { cases, variants, repeats: 1, concurrency: 1 } });
  await app.use(chooser.model, "sk-first");
  await expect(app.page.getByRole("region", { name: "Cases" })).toContainText("No tool named mistyped is offered");
  await app.button("Leave out each tool in turn").click();
  other.reply = () => raw(401, "{}");
  await runAll(app, 3 + 3 + 3 * 2);
  await expect(results).toContainText("Stopped early at “Elsewhere”: the endpoint answered 401");
  expect(other.requests).toMatchObject([{ key: undefined, tools: [tools[2], tools[0], tools[1]] }]);

  await app.page
    .getByRole("region", { name: "Variants" })
    .getByRole("button", { name: "Elsewhere", exact: true })
    .click();
  await app.field("API key").fill("sk-second");
  await app.button("Done").click();
  other.reply = (asked) =>
    other.requests.length === 2 ? raw(429, "{}", { "retry-after-ms": 20 }) : chooser.reply(asked);
  await runAll(app, 11);
  await expect(results).toContainText("Every trial has been made");
  await expect(figuresOf(app, "Elsewhere")).toContainText(["100 %", "more cases needed", "3", "3", "0"]);
  await results.getByRole("button", { name: "Without find_order" }).click();
  await expect(results).toContainText(
    /on 2 cases, leaving out those that expect find_order .*p = 1.000, adjusted for 4/,
  );
  const keysAt = ({ requests }) => [...new Set(requests.map(({ key }) => key))];
  expect([keysAt(chooser), keysAt(other)]).toEqual([["Bearer sk-first"], [undefined, "Bearer sk-second"]]);
  expect(await app.stored()).not.toMatch(/sk-first|sk-second/);
});

test("version 1's results open whole, and without storage the work goes on", async ({ app }) => {
  const { project, trials } = JSON.parse(readFileSync(new URL("testdata/results-v1.json", import.meta.url), "utf8"));
  await app.page.evaluate(async (trials) => {
    const request = indexedDB.open("loupe-experiments", 1);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("trials");
      for (const [slot, trial] of trials) store.put(trial, slot);
    };
    await new Promise((resolve) => request.addEventListener("success", resolve));
    request.result.close();
  }, trials);
  await openExperiment(app, project);
  await expect(figuresOf(app, "Baseline")).toHaveText(["50 %", /%/, "–", "1", "2", "0", "1", "20 → 5", "150 ms"]);
  await app.button("Expected add, chose no tool: 1 trial").click();
  await app.page.getByRole("dialog").getByText("Request", { exact: true }).click();
  await expect(app.page.getByRole("dialog")).toContainText(/Five\..*It is noon\..*"max_completion_tokens": 9/s);
  await app.button("Done").click();

  await app.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      if (args[1][1] === "results") throw new DOMException("", "QuotaExceededError");
      return put.apply(this, args);
    };
  });
  project.experiment.variants = [];
  await openExperiment(app, { ...project, model: undefined });
  await runAll(app, 3);
  await expect(app.page.getByRole("alert").first()).toContainText("storage is full, so your work is not being saved");
  await expect(resultsOf(app)).toContainText("Every trial has been made");

  await openExperiment(app, { ...project, model: { ...project.model, api: "manual" } });
  await expect(resultsOf(app)).toContainText("cannot be experimented on");
  await expect(app.button("Run the experiment")).toBeDisabled();
});

test("a case's messages and calls outlast an edit, and are judged", async ({ app, chooser }) => {
  const messages = [{ role: "user", content: "My order is 7." }];
  const cases = [{ messages, prompt: "Both.", calls: [7, 8].map((id) => ({ tool: "find_order", arguments: { id } })) }];
  await openExperiment(app, { source: goSource(["find_order"]), model: chooser.model, experiment: { cases } });
  await app.button("Both.").click();
  await expect(app.field("Expected arguments 2")).toHaveValue('{"id":8}');
  await app.field("Expected arguments 2").fill('{"id": {"$match": {"min": 8}}}');
  await app.button("Add an alternative").click();
  await app.page.getByRole("dialog").getByLabel("Prompt").fill("Find it, and 8.");
  await app.button("Done").click();
  chooser.reply = () => calls(["find_order", { id: 8 }], ["find_order", { id: 7 }]);
  await runAll(app, 3);
  await expect(figuresOf(app, "Baseline").first()).toHaveText("100 %");
  expect(JSON.parse(chooser.requests[0].body).messages).toEqual([
    ...messages,
    { role: "user", content: "Find it, and 8." },
  ]);
});

test("the variants of a script share one execution, and run its factory but no tool", async ({ api, chooser }) => {
  const code = `import random
from agno.agent import Agent
def add(a: int, b: int): raise SystemError("ran")
def pick(): return [add]
Agent(tools=pick, instructions=f"Execution {random.random()}").print_response("Unused.")
raise SystemError("the rest ran")`;
  const variants = [{ name: "Described", tool_options: { add: { description: "Adds." } } }];
  const experiment = { cases: [{ prompt: "add them" }], variants };
  const project = { version: 1, source: { language: "python", code }, model: chooser.model, experiment };
  const report = await api.page.evaluate(async (project) => {
    window.loupe ??= import("./loupe.js").then((module) => module.start());
    return (await window.loupe).experiment({ project });
  }, project);
  expect(report.variants).toMatchObject([{ answered: 3 }, { answered: 3 }]);
  expect(new Set(chooser.requests.map(({ system }) => system)).size).toBe(1);
  expect(chooser.requests[0]).toMatchObject({ prompt: "add them", tools: ["add"] });
});

const SOURCES = {
  go: "// Get gets.\nfunc Get(id int) {}\n\nfunc Drop(id int) {}\n",
  python: 'def get(id: int):\n    """Gets."""\n\ndef drop(id: int):\n    pass\n',
};

for (const [language, code] of Object.entries(SOURCES)) {
  test(`a drafted fix is judged on unseen cases, and applied to ${language} in one step`, { tag: "@slow" }, async ({
    app,
    chooser,
  }) => {
    const results = resultsOf(app);
    const rewordings = [
      { tool: "get", description: "Reads an order." },
      { tool: "drop", description: 'Cancels an "order"' },
    ];
    chooser.reply = ({ body, tools, system }) => {
      if (tools[0] !== "propose") return calls([body.includes("Reads an order") ? "get" : "drop", { id: 1 }]);
      return calls([
        "propose",
        { items: system.includes("test cases") ? [{ prompt: "New", tool: "get" }] : rewordings },
      ]);
    };
    const cases = Array.from({ length: 12 }, (_, i) => ({ prompt: `Order ${i}?`, tool: "get" }));
    const experiment = { cases, repeats: 1 };
    await openExperiment(app, { source: { language, code }, model: chooser.model, experiment });
    await app.button("Draft cases").click({ timeout: 60_000 });
    await expect(app.page.getByText("model-written")).toBeVisible();
    await runAll(app, 12);
    await app.button("Draft a fix").click();
    await runAll(app, 12);
    await expect(results).toContainText("Better. +100.0 points on 6 cases that it was not drafted from");
    await app.button("Apply to the project").click();
    await expect(figuresOf(app, "Baseline").first()).toHaveText("100 %");
    await app.button("Accept case 13").click();
    await expect(results).toContainText("This takes 1 request");
    await app.button("Run afresh").click();
    await expect.poll(() => chooser.requests.length).toBe(26 + 13);
    await app.button("Playground").click();
    await expect(app.source).toContainText(/eads an order\..*Cancels an \\?"order/s);
    await app.button("Undo").click();
    await app.button("Undo").click();
    await expect(app.source).not.toContainText("order");
  });
}

test("a whole run on an MCP server's tools outlasts a reload", { tag: "@slow" }, async ({ app, chooser }) => {
  const [mcp, results] = [await serveMCP(), resultsOf(app)];
  chooser.reply = ({ prompt }) => (prompt === "Tide?" ? calls(["tide_table", { city: "Skagen" }]) : says(prompt));
  await openExperiment(app, {
    model: chooser.model,
    mcp_servers: [{ name: "harbour", url: mcp.origin }],
    agent: { tools: ["harbour"] },
    experiment: { repeats: 1, cases: [{ prompt: "Tide?", tool: "tide_table", whole_run: true }] },
  });
  await app.button(`Allow tools to reach ${mcp.origin}`).click();
  await expect(results).toContainText("Tools will run, in 1 whole run");
  await app.button("Run the experiment").click();
  await expect(results).toContainText("Every trial has been made");
  expect(chooser.requests.at(-1).prompt).toBe("High water in Skagen");
  const seen = mcp.seen.length;
  await app.page.reload();
  await expect(figuresOf(app, "Baseline").first()).toHaveText("100 %");
  await expect(results).toContainText(/tools that it last listed.*Measured /s);
  expect(mcp.seen).toHaveLength(seen);
  mcp.close();
});
