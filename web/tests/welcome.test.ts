import { writeFileSync } from "node:fs";
import { starterProject } from "../src/document/starters";
import { RECORDED_RUN } from "../src/page/welcome/recorded-run";
import { violations } from "./support/axe";
import { expect, test } from "./support/playground";

/** A log without what differs from one run to the next: times, ids, and the pieces in which a reply happened to come. */
const lasting = (events) =>
  JSON.parse(
    JSON.stringify(
      events.filter(({ type }) => type !== "RunContent" && type !== "ToolCallArguments"),
      (key, value) => (/^(time|raw|id|call_id|run_id)$/.test(key) ? undefined : value),
    ),
  );

test("the recorded run is what the engine makes of the first example", async ({ api }) => {
  const events = await api.run(starterProject());
  const answer = events.at(-1).content;
  const html = await api.page.evaluate(async (text) => (await window.loupe).markdown(text), answer);
  if (/all|changed/.test(test.info().config.updateSnapshots)) {
    const file = new URL("../src/page/welcome/recorded-run.gen.json", import.meta.url);
    return writeFileSync(file, `${JSON.stringify({ events, answer, html }, null, 2)}\n`);
  }
  const advice = "Record it anew: npx playwright test --project=browser welcome -g recorded -u";
  expect(lasting(RECORDED_RUN.events), advice).toEqual(lasting(events));
  expect([...RECORDED_RUN.rendered], advice).toEqual([[answer, html]]);
});

test("a newcomer sees a recorded run, which their own run neither continues nor saves", async ({ app, endpoint }) => {
  const diagram = app.trace.getByRole("figure").getByRole("listitem");
  await expect(app.page.getByRole("region", { name: "Welcome" })).toContainText("LLM tool calling");
  await expect(app.trace).toContainText(/recorded.*Turn 2.*Completed/s);
  await expect(diagram).toHaveText([/You to Model/, /Model to Tools.*ORD-123/, /Tools to Model/, /Model to You/]);
  expect(await violations(app.page)).toEqual([]);
  expect(await app.stored()).not.toContain("RunStarted");

  await app.field("Prompt").fill("When will order ORD-777 arrive?");
  await app.button("Run").dblclick();
  await expect(diagram).toHaveText([/ORD-777/, /ORD-777/, /ORD-777/, /Model to You/]);
  await expect(app.trace).not.toContainText(/recorded|ORD-123|Stopped/);

  await test.step("Step replays while the session is wound back", async () => {
    await app.button("Run").waitFor();
    await app.trace.getByRole("slider").fill("1");
    await app.button("Step").click();
    await expect(app.trace.getByRole("slider")).toHaveValue("2");
    await expect(diagram).toHaveCount(2);
  });

  await test.step("Run sends a prompt that was typed after a fork", async () => {
    endpoint.script();
    await app.use(endpoint.model);
    const prompts = () => endpoint.requests.at(-1)?.messages.flatMap((m) => (m.role === "user" ? m.content : []));
    await app.button("Fork here").click();
    await expect(app.trace).toContainText("The branch begins here");
    await app.ask("Never mind.");
    await expect.poll(prompts).toEqual(["When will order ORD-777 arrive?", "Never mind."]);

    await app.button("Run").waitFor();
    await app.trace.getByRole("slider").fill("1");
    await app.button("Fork here").click();
    await expect(app.trace).toContainText("The branch begins here");
    await app.ask("Instead.");
    await expect.poll(prompts).toEqual(["Instead."]);
  });
});

test("pasted code and an example each open as a project of their own", async ({ app }) => {
  await app.button("Paste your code").click();
  await app.field("Your code").fill("Dear diary");
  await app.button("Show its schema").click();
  await expect(app.page.getByRole("dialog")).toContainText("This does not look like");
  await app.field("Your code").fill("package farm\n\nfunc CountSheep(flockSize int) int { return flockSize }\n");
  await app.button("Show its schema").click();
  await expect(app.schema).toContainText("flock_size");
  await expect(app.trace).not.toContainText("recorded");

  await app.button("Examples").click();
  await app.field("Search the examples").fill("approve");
  expect(await violations(app.page)).toEqual([]);
  await app.page.getByRole("button", { name: /^Confirmation/ }).click();
  await app.button("Diagram").click();
  await app.button("Run").click();
  await app.button("Approve").click();
  await expect(app.trace).toContainText(/asks for approval.*your decision.*ORD-123 is refunded/s);
  await app.button("Saved").click();
  await expect(app.page.getByRole("group", { name: "Projects" })).toContainText(/Confirmation.*CountSheep/s);
});
