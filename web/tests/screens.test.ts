// Every screen fits from 360 to 1920 px, and axe finds nothing on it.
import { siteWith, useLocalModel } from "./support/local-model";
import { expect, playgroundOf, test } from "./support/playground";
import { expectSoundScreen } from "./support/screens";
import { serveSite } from "./support/servers";
import { tinyModel } from "./support/tiny-model";

async function openExample(app, title) {
  await app.button("Examples").click();
  await app.page.locator(".gallery button").filter({ hasText: title }).first().click();
  await app.page.getByRole("dialog").waitFor({ state: "detached" });
}

async function run(app) {
  await app.button("Run").click();
  await app.trace
    .getByText(/^Completed/)
    .last()
    .waitFor();
  await app.button("Stop").waitFor({ state: "detached" });
}

/** Opens a dialog, checks it once it says what it should, and closes it. */
async function expectSoundDialog(app, opener, says) {
  await app.button(opener).first().click();
  await expect(app.page.getByRole("dialog")).toContainText(says);
  await expectSoundScreen(app.page, `dialog ${opener}`);
  await app.page.keyboard.press("Escape");
}

test("the first screen, a run and the example experiment", async ({ app }) => {
  await expect(app.schema).toContainText("Lint finds nothing.");
  await expectSoundScreen(app.page, "first");
  await run(app);
  await app.button("Agent").click();
  await expectSoundScreen(app.page, "run");

  await app.button("Experiments").click();
  const example = app.page.getByRole("region", { name: /^Do clear names/ });
  await expect(example).toContainText(/recorded example.*come from 48 replies of granite.*Baseline\d+ %/s);
  await expectSoundScreen(app.page, "example experiment");
  await example
    .getByRole("button", { name: /^Expected/ })
    .first()
    .click();
  await app.page.getByRole("dialog").getByText("Request").first().click();
  await expect(app.page.getByRole("dialog")).toContainText('"tools"');
  await expect(app.page.getByRole("dialog")).toContainText("track_order is this variant's name for get");
  await expectSoundScreen(app.page, "trials");
  await app.button("Done").click();
  await app.button("Open a copy to run on your model").click();
  await expect(app.page.getByRole("region", { name: "Results" })).toContainText(/48 requests.*No results/s);
});

test.describe("the other screens", { tag: "@slow" }, () => {
  test.describe.configure({ mode: "parallel", timeout: 240_000 });

  test("settings, and a tool's tabs", async ({ app }) => {
    for (const tab of ["Agent", "Toolkits", "Team", "Session", "Files", "Project JSON"]) {
      await app.button(tab).click();
      await expectSoundScreen(app.page, `settings ${tab}`, "Source");
    }
    for (const tab of ["Call", "Options"]) {
      await app.button(tab).first().click();
      await expectSoundScreen(app.page, `tool ${tab}`, "Schema");
    }
  });

  test("dialogs", async ({ app }) => {
    await app.button("Hide the welcome").click();
    await app.button("Saved").click();
    await expectSoundDialog(app, "Paste your code", "Detect it");
    await app.button("Paste a log").first().click();
    const call = { id: "a", type: "function", function: { name: "tide", arguments: "{}" } };
    const messages = [
      { role: "user", content: "When is high tide?" },
      { role: "assistant", tool_calls: [call] },
    ];
    await app.page.locator("dialog textarea").fill(JSON.stringify({ model: "gpt-4o", messages }));
    await expect(app.page.getByRole("dialog")).toContainText("has no result");
    await expectSoundScreen(app.page, "dialog Paste a log");
    await app.page.keyboard.press("Escape");

    await run(app);
    const dialogs = { Examples: "A team", Lessons: "1.", Saved: "lookup", Share: "link", Import: "JSON", Export: "Go" };
    for (const [opener, says] of Object.entries({ ...dialogs, "Make a case": "lookup_order" }))
      await expectSoundDialog(app, opener, new RegExp(says, "i"));
    await app.page.getByRole("button", { name: /^Model/ }).click();
    await app.field("Endpoint").selectOption("Anthropic");
    await expectSoundScreen(app.page, "dialog Model");
  });

  test("forks, a team, a pause and playing the model", async ({ app }) => {
    await run(app);
    await app.trace.getByRole("slider").fill("2");
    await app.button("Fork here").click();
    await expectSoundScreen(app.page, "fork", "Trace");
    await expectSoundDialog(app, "Compare", "Branches side by side");

    await openExample(app, "A team");
    await run(app);
    await expectSoundScreen(app.page, "team", "Trace");
    await openExample(app, "User input");
    await app.button("Run").click();
    await app.button("Submit").waitFor();
    await expectSoundScreen(app.page, "pause", "Trace");

    await openExample(app, "Confirmation");
    await app.page.getByRole("button", { name: /^Model/ }).click();
    await app.field("Endpoint").selectOption("You are the model");
    await app.button("Done").click();
    await app.button("Run").click();
    await app.field("Call a tool").selectOption("refund_order");
    await expectSoundScreen(app.page, "playing the model", "Trace");
  });

  test("advice, providers, structured output and frameworks side by side", async ({ app }) => {
    await openExample(app, "Tools that look alike");
    await app.schema.getByText(/finds \d/).waitFor();
    await expectSoundScreen(app.page, "advice", "Schema");
    await app.page.setViewportSize({ width: 1440, height: 600 });
    await app.button("1 warning").click();
    await expect(app.schema.getByText(/seems to do the same job/)).toBeInViewport();
    await app.button("Providers").click();
    await app.schema.getByText("Nothing is sent to find out").waitFor();
    await expectSoundScreen(app.page, "providers", "Schema");
    await app.button("Providers").click();

    await openExample(app, "Structured output");
    await run(app);
    await expectSoundScreen(app.page, "structured output", "Trace");
    await openExample(app, "Types and JSDoc");
    await app.button("Compare").click();
    await app.page.getByRole("dialog").getByRole("article").last().getByRole("button").waitFor();
    await expectSoundScreen(app.page, "frameworks");
  });

  test("an experiment, a lesson and the manual", async ({ app, site }) => {
    await app.button("Experiments").click();
    await app.button("Open a copy to run on your model").click();
    await app.page.getByText(/48 requests/).waitFor();
    await app.button("Run the experiment").click();
    await app.page.getByText("Run afresh").waitFor();
    await expectSoundScreen(app.page, "experiment");
    await expectSoundDialog(app, "Add a case", "Prompt");
    await expectSoundDialog(app, "Add a variant", "Name");

    await app.button("Playground").click();
    await app.button("Lessons").click();
    await app.page.getByRole("button", { name: /^1\./ }).click();
    await app.page.locator(".lesson li").first().waitFor();
    await expectSoundScreen(app.page, "lesson");
    for (const name of ["index", "tutorial", "project"]) {
      await app.page.goto(`${site.url}manual/${name}.html`);
      await expectSoundScreen(app.page, `manual ${name}`);
    }
  });

  test("the model in the page", async ({ page }) => {
    const site = await serveSite(siteWith(tinyModel(), 100_000));
    const app = await playgroundOf(page, site.url).open();
    await page.getByRole("button", { name: /^Model/ }).click();
    await app.field("Endpoint").selectOption("A real model in this page");
    await expectSoundScreen(page, "weights");
    await app.button("Done").click();
    await useLocalModel(app);
    await run(app);
    await app.trace.getByRole("row", { name: "no tool" }).first().waitFor();
    await expectSoundScreen(page, "likelihoods", "Trace");
    await app.trace.getByText("What the model sees").first().click();
    await app.trace.locator(".transcript mark").first().scrollIntoViewIfNeeded();
    await expectSoundScreen(page, "what the model sees", "Trace");
    site.close();
  });
});
