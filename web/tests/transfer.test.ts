import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { strFromU8, unzipSync } from "fflate";
import { curlOf } from "../src/page/transfer/curl";
import { violations } from "./support/axe";
import { expect, test } from "./support/playground";
import { calls, says } from "./support/servers";
import { copied, downloaded } from "./support/taken-away";

const KEY = "sk-test-0123456789abcdefghij";
// JavaScript would round the number and swap the keys.
const FRAGILE = '{"type":"object","properties":{"2":{"type":"integer","maximum":9223372036854775807},"1":{}}}';
const TOOLS = `[{"type":"function","function":{"name":"tide","description":"Tell the tide.","parameters":${FRAGILE}}},{"type":"function","function":{"name":"berth","parameters":{"type":"object","properties":{}}}}]`;
const AWKWARD = 'It\'s "$HOME" `id` $(id) \\n \\ ! é 🌊\nJSON\n@x %s';

/** Runs a command with the real curl, which reads no settings of this computer's. */
async function runInShell(command, env) {
  const script = test.info().outputPath("request.sh");
  writeFileSync(script, command);
  await promisify(execFile)("sh", [script], { env: { PATH: process.env.PATH, HOME: test.info().outputDir, ...env } });
}

test("a captured request is imported, run, and copied as curl again", { tag: "@slow" }, async ({
  app,
  page,
  endpoint,
}) => {
  const messages = JSON.stringify([
    { role: "system", content: "Be brief." },
    { role: "user", content: "When is high tide?" },
  ]);
  await app.button("Import").click();
  await expect(app.field("Tool definitions")).toBeFocused();
  await app.field("Tool definitions").fill("curl localhost/v1/chat/completions -d @body.json");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("@body.json");
  await app
    .field("Tool definitions")
    .fill(
      `curl ${endpoint.model.base_url}/chat/completions \\\n -H 'Authorization: Bearer ${KEY}' \\\n` +
        ` -d '{"model":"harbour-1","messages":${messages},"tools":${TOOLS}}'`,
    );
  await expect(page.getByRole("dialog")).toContainText("key was dropped");
  await page.getByLabel("Use its endpoint").check();
  expect(await violations(page)).toEqual([]);
  await app.button("Add 2 tools").click();
  await expect(app.button("Import")).toBeFocused();
  await expect(app.schema.getByRole("heading", { level: 3 })).toHaveText(["tide", "berth"]);
  await expect(app.field("Prompt")).toHaveValue("When is high tide?");

  const tide = app.schema.getByRole("article", { name: "tide" });
  await tide.getByRole("button", { name: "Options" }).click();
  await app.field("Fixed result").fill("High at noon.");
  await app.field("Parameters (JSON Schema)").fill("{");
  await expect(tide).toContainText("Not applied");
  await app.open();
  expect(await app.stored()).not.toContain(KEY);

  await page.getByRole("button", { name: /^Model/ }).click();
  await app.field("API key").fill(KEY);
  await app.button("Done").click();
  endpoint.script(calls(["tide", { 2: 7 }]), calls(["berth"]), says("Noon."));
  await app.ask(AWKWARD);
  await expect(app.trace.getByRole("textbox")).toBeVisible(); // berth has no result, and so pauses
  expect(endpoint.results()).toEqual(["High at noon."]);
  const [sent] = endpoint.requests;
  expect(sent.body).toContain(TOOLS);
  expect([sent.model, sent.messages[0].content]).toEqual(["harbour-1", expect.stringContaining("Be brief.")]);

  await app.trace.getByText("Request", { exact: true }).first().click();
  const command = await copied(page, app.button("Copy as curl"));
  expect(command).not.toContain(KEY);
  endpoint.script();
  await runInShell(command, { LLM_API_KEY: "from-env" });
  expect(endpoint.requests).toMatchObject([{ body: sent.body, headers: { authorization: "Bearer from-env" } }]);

  await app.button("Import").click();
  await app.field("Tool definitions").fill(command);
  await expect(page.getByRole("list", { name: "Tools to add" })).toHaveText("tide_2berth_2");
  await app.field("2 names already in use").selectOption("replace");
  await app.button("Add 2 tools").click();
  await expect(app.field("Tool definitions")).toBeHidden();
  await expect(app.schema.getByRole("heading", { level: 3 })).toHaveText(["tide", "berth"]);
  await tide.getByRole("button", { name: "Options" }).click();
  await expect(app.field("Fixed result")).toHaveValue("High at noon.");
  await app.button("Remove the imported tool").click();
  await expect(app.schema.getByRole("heading", { level: 3 })).toHaveText(["berth"]);
});

test("tools from a file join the source's, and leave as JSON and as a Go program", async ({ app, page }) => {
  await app.button("Import").click();
  const buffer = Buffer.from(`\uFEFF{"tools":[{"name":"lookup_order","inputSchema":${FRAGILE}}]}\r\n`);
  await page.locator("dialog input[type=file]").setInputFiles({ name: "list.json", mimeType: "text/plain", buffer });
  await app.field("Remove the starter's example").uncheck();
  await app.button("Add 1 tool").click();
  await expect(app.schema.getByRole("heading", { level: 3 })).toHaveText(["lookup_order", "lookup_order_2"]);

  await app.button("Export").click();
  const json = String(await downloaded(page, app.button("Download tools.json")));
  expect(json.replace(/\s/g, "")).toContain(`{"name":"lookup_order_2","parameters":${FRAGILE}}`);
  expect(await copied(page, app.button("Copy"))).toBe(json);

  await app.button("Go program").click();
  await expect(page.getByRole("list", { name: "Notes" })).toContainText("demo model");
  expect(await violations(page)).toEqual([]);
  const files = unzipSync(await downloaded(page, app.button("Download agent.zip")));
  expect(Object.keys(files)).toEqual(["agent/go.mod", "agent/main.go", "agent/tools.go"]);
  expect(strFromU8(files["agent/main.go"])).toContain("9223372036854775807");
});

test("curl carries a body too long for an argument, and each endpoint's own header", async ({ api, endpoint }) => {
  const body = `{"messages":[{"role":"user","content":${JSON.stringify(AWKWARD.repeat(5000))}}],"tools":${TOOLS}}`;
  const command = curlOf({ url: `${endpoint.model.base_url}/chat/completions`, body }, ["X-Team"]);
  endpoint.script();
  await runInShell(command, { LLM_X_TEAM: "north" });
  expect(endpoint.requests).toMatchObject([{ body, headers: { "x-team": "north" } }]);
  await api.describe({ version: 1 }); // which starts the engine
  const found = await api.page.evaluate(async (text) => (await window.loupe).importTools(text), command);
  expect([found.prompt, found.tools[0].parameters]).toEqual([AWKWARD.repeat(5000), FRAGILE]);

  const headerFor = (url, headers) => curlOf({ url, body: "{}", headers }, []).split("\n")[2];
  const bearer = { authorization: "Bearer $KEY" };
  expect(headerFor("https://api.anthropic.com/v1/messages", { "x-api-key": "$KEY" })).toContain(
    '"x-api-key: $ANTHROPIC_API_KEY"',
  );
  expect(headerFor("https://api.openai.com/v1/responses", bearer)).toContain('"Authorization: Bearer $OPENAI_API_KEY"');
  expect(headerFor("http://api.openai.com/v1/responses", bearer)).toContain('"Authorization: Bearer $LLM_API_KEY"');
});
