// The forms of logs are tested in internal/convert/importer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { violations } from "./support/axe";
import { LOUPE } from "./support/cli";
import { drop } from "./support/drop";
import { serveChooser } from "./support/experiments";
import { expect, test } from "./support/playground";
import { calls } from "./support/servers";
import { downloaded } from "./support/taken-away";

const FIX = "Pay back an order that has been delivered.";

const parameters = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const tool = (name, description) => ({ type: "function", function: { name, description, parameters } });
const asking = (id, name) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name, arguments: '{"id":"A1"}' } }],
});
const REQUEST = {
  model: "test-model",
  temperature: 0.2,
  parallel_tool_calls: false,
  tools: [tool("find_order", "Find an order."), tool("cancel_order", "Undo an order."), tool("refund_order", "Money.")],
  messages: [
    { role: "system", content: "You help with orders." },
    { role: "user", content: "Where is A1?" },
    asking("c1", "find_order"),
    { role: "tool", tool_call_id: "c1", content: "Delivered on Monday." },
    { role: "assistant", content: "It came on Monday." },
    { role: "user", content: "It is broken. Undo it." },
  ],
};

async function exitCodeOfTest(app): Promise<number> {
  await app.button("Share").click();
  const file = test.info().outputPath("project.json");
  writeFileSync(file, await downloaded(app.page, app.button("Download the file")));
  await app.button("Done").click();
  const args = ["test", file, "--results", test.info().outputPath("results.jsonl")];
  return (await once(spawn(LOUPE, args, { env: {}, stdio: "ignore" }), "exit"))[0];
}

test("a pasted log becomes a file on which loupe test fails before the fix, and passes after", async ({
  app,
  page,
}) => {
  const chooser = await serveChooser(({ body }) =>
    calls([body.includes(FIX) ? "refund_order" : "cancel_order", { id: "A1" }]),
  );
  const log = {
    url: `${chooser.model.base_url}/chat/completions`,
    headers: { Authorization: "Bearer sk-planted0123456789planted" },
    body: REQUEST,
    response: { choices: [{ message: asking("c2", "cancel_order") }] },
  };
  await app.button("Paste a log").click();
  await app.field("Log").fill(JSON.stringify(log, null, 1));
  await expect(page.getByRole("dialog")).toContainText("keys were dropped");
  expect(await violations(page)).toEqual([]);
  await app.button("Open as a new project").click();
  await expect(app.trace.getByRole("heading", { level: 4 })).toHaveText(["find_order", "cancel_order"]);
  await expect(app.trace).toContainText("imported");
  await expect(page.getByRole("region", { name: "Shared project" })).toContainText(chooser.origin);
  await expect(app.button("Run")).toBeDisabled();
  await app.button("Allow it to run").click();

  await app.button("Run").click();
  await expect(app.trace.getByRole("textbox")).toBeVisible(); // the wrong call again, which waits for a result
  expect(chooser.requests.map(({ body }) => JSON.parse(body))).toMatchObject([REQUEST]);

  await app.field("Branch").selectOption("Original");
  await expect(app.trace).toContainText("The log ends here.");
  await app.button("Make a case").last().click();
  await app.field("Expected tool").selectOption("refund_order");
  await app.field("Expected arguments").fill('{"id": "A1"}');
  await app.button("Add the case").click();
  expect(await exitCodeOfTest(app)).toBe(1);

  await app.schema.getByRole("article", { name: "refund_order" }).getByRole("button", { name: "Options" }).click();
  await app.field("Imported description").fill(FIX);
  expect(await exitCodeOfTest(app)).toBe(0);
  expect(JSON.parse(chooser.requests.at(-1).body).messages).toEqual(REQUEST.messages);
  expect(await app.stored()).not.toContain("planted");
  chooser.close();
});

test("a dropped log offers its conversations, shows each problem at its call, and replaces no work", async ({
  app,
  page,
}) => {
  await app.write("func Mine() {}");
  const lines = [REQUEST, { ...REQUEST, messages: REQUEST.messages.toSpliced(3, 1) }].map((each) =>
    JSON.stringify(each),
  );
  await drop(page, "cut.jsonl", lines.join("\n").slice(0, -20));
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("line 2");
  await app.button("Done").click();

  await drop(page, "requests.jsonl", lines.join("\n"));
  await page.getByRole("radio", { name: /1 problem/ }).check();
  await app.field("Run it on").selectOption("The demo model (simulated)");
  await app.button("Open as a new project").click();
  await expect(app.trace.locator(".call")).toContainText("the call c1 of find_order has no result");
  await app.button("Edit arguments").click();
  await app.button("Fork and continue").click();
  await expect(app.field("Branch")).toContainText("arguments of find_order edited");
  await expect(app.button("Fork and continue")).toBeHidden();
  await expect(app.trace.getByRole("textbox")).toBeVisible();

  await app.reloadAfterRun();
  await app.field("Branch").selectOption("Original");
  await expect(app.trace).toContainText("It is broken.");
  await app.button("Saved").click();
  await expect(page.getByRole("dialog")).toContainText("Mine");
});
