// A document is opened, saved, copied and deleted whole, and the user's work in it is never destroyed.
import { readFileSync } from "node:fs";
import { expect, playgroundOf, test } from "./support/playground";
import { calls } from "./support/servers";

const NOSY = `import (
	"os"
	"loupe/core/tool"
)

//loupe:tool cache_results
func Read(agent *tool.Agent) []string {
	data, _ := os.ReadFile("notes.txt")
	return append(agent.Memories, "file: "+string(data))
}
`;

const alerts = (app) => app.page.getByRole("alert").first();

async function upload(app, name, text) {
  await app.button("Files").click();
  const chooser = app.page.getByRole("region", { name: "Settings" }).locator("input[type=file]");
  await chooser.setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await app.button(name).waitFor();
}

async function underSaved(app, button) {
  await app.button("Saved").click();
  await app.page.getByRole("dialog").getByRole("button", { name: button, exact: true }).click();
  // Until the project has opened, the dialog keeps the page from taking any typing.
  if (!button.startsWith("Delete")) await app.page.getByRole("dialog").waitFor({ state: "detached" });
}

test("nothing passes between projects, however one is reached", async ({ app, endpoint, context, site }) => {
  await app.field("Project name").fill("A");
  await app.use(endpoint.model);
  await app.write(NOSY);
  await underSaved(app, "New project");
  await app.field("Project name").fill("B");
  await app.write(NOSY);
  await upload(app, "notes.txt", "private file");
  await app.button("Session").click();
  await app.field("Memories").fill("private note");
  endpoint.script(calls(["read"]));
  await app.ask("private prompt");
  await expect(app.trace).toContainText(/private note.*private file.*Completed/s);

  async function runA(tab) {
    await expect(tab.field("Project name")).toHaveValue("A");
    endpoint.script(calls(["read"]));
    await tab.ask("public");
    await expect.poll(() => endpoint.requests.length).toBe(2);
    expect(endpoint.requests[1].body).not.toContain("private");
    await tab.button("Stop").waitFor({ state: "detached" });
  }
  await underSaved(app, "A");
  await runA(app);

  await underSaved(app, "Copy B");
  await expect(app.field("Project name")).toHaveValue("B (copy)");
  await expect(app.trace).toContainText("private prompt");
  await app.button("Files").click();
  await expect(app.button("notes.txt")).toBeVisible();
  await underSaved(app, "Delete B");
  await app.button("Delete B").waitFor({ state: "detached" });
  await app.button("Delete B (copy)").click();
  await expect.poll(app.stored).not.toContain("private");
  await app.button("Done").click();
  await runA(app);
  await runA(await playgroundOf(await context.newPage(), site.url).open());
});

test("a fork is told from its original in the list", async ({ app }) => {
  await app.button("Run").click();
  await app.button("Edit result").click();
  await app.field("New result").fill("lost at sea");
  await app.page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.trace).toContainText(/edited by hand.*lost at sea.*Completed/s);
  await expect(app.trace.getByText(/^Completed/)).toHaveCount(1);
  await app.button("Saved").click();
  await expect(app.button("When will order ORD-123 arrive? (Fork 1: result of lookup_order edited)")).toBeVisible();
});

test("a source that gives way to another is kept, and every change can be undone after a reload", {
  tag: "@slow",
}, async ({ app }) => {
  await app.write("func Mine() {}");
  await app.button("Python").click();
  await app.button("Run").click();
  await app.button("Edit result").click();
  await app.button("Fork and continue").click();
  await expect(app.trace).toContainText(/edited by hand.*Completed/s);
  await app.button("Go").click();
  await expect(app.field("Prompt")).toHaveValue(/ORD-123/);
  await app.button("Restore its source").click();
  await expect(app.source).toContainText("def lookup_order");
  await app.button("Go").click();
  await expect(app.source).toContainText("func Mine");

  await app.button("Project JSON").click();
  await app.field("The project file").fill("{}");
  await expect(app.page.getByText(/^Not applied/)).toBeVisible();
  await expect(app.source).toContainText("func Mine");
  await app.field("The project file").fill('{"version": 1}');
  await expect(app.source).not.toContainText("func Mine");
  await expect.poll(app.stored).toContain('"project":{"version":1}');
  await app.page.reload();
  await app.button("Undo").click();
  await expect(app.source).toContainText("func Mine");
  await app.button("Redo").click();
  await expect(app.source).not.toContainText("func Mine");
});

test("settings keep what was typed", async ({ app, endpoint }) => {
  await app.connect(endpoint.model);
  await app.field("Endpoint").selectOption("OpenAI");
  await app.field("Endpoint").selectOption("Another endpoint");
  await expect(app.field("Base URL")).toHaveValue(endpoint.model.base_url);
  await expect(app.field("Model id")).toHaveValue(endpoint.model.id);
  await app.button("Done").click();

  await app.button("Agent").click();
  await app.field("Temperature").pressSequentially("0,7");
  await app.field("Output limit (tokens)").pressSequentially("1,000");
  await expect(app.page.getByText(/^Not applied/)).toHaveCount(1);
  await app.button("Session").click();
  await app.field("Starting state").fill('{"id": 9007199254740993}');
  await app.button("Agent").click();
  await app.field("Description").fill("The id is {id}.");
  await app.page.reload();
  endpoint.script();
  await app.ask("Hello");
  await expect(app.trace).toContainText("Done.");
  expect(endpoint.requests[0].temperature).toBe(0.7);
  expect(endpoint.requests[0].body).toContain("The id is 9007199254740993.");
  expect(endpoint.requests[0].body).not.toMatch(/max_(completion_)?tokens/);
});

test("a misspelt guard stops the run, and one click mends it", async ({ app }) => {
  await app.write("//loupe:tool requires_confirmaton\nfunc LookupOrder() {}");
  await app.button("Change it to requires_confirmation").click();
  await expect(app.source).toContainText("//loupe:tool requires_confirmation");
  await app.button("Project JSON").click();
  const project = JSON.parse(await app.field("The project file").inputValue());
  const agent = { tool_options: { lookup_ordr: { strict: true } }, exclude_tools: ["gone"] };
  await app.field("The project file").fill(JSON.stringify({ ...project, agent }));
  await app.button("Run").click();
  await expect(app.trace).toContainText(/The run failed.*Nearest: lookup_order/s);
  await app.button("Change it to lookup_order").click();
  await expect(app.button("Remove it")).toHaveCount(1);
  await app.button("Remove it").click();
  await expect(app.button("Remove it")).toHaveCount(0);
  await app.button("Try again").click();
  await expect(app.button("Approve")).toBeVisible();
});

test("a paused run resumes with the source that it paused in", async ({ app }) => {
  await app.write('//loupe:tool requires_confirmation\nfunc LookupOrder() string { return "as approved" }');
  await app.button("Run").click();
  await app.field("Note").press("ControlOrMeta+Enter");
  await app.button("Python").click();
  await expect(app.trace).toContainText("The source has changed");
  await app.button("Approve").click();
  await expect(app.trace).toContainText(/as approved.*Completed/s);
  await expect(app.trace.getByRole("article")).toHaveCount(1);
});

test("a call's start is saved before it begins, and after a reload it waits", async ({ app, endpoint }) => {
  const sent = new Promise((resolve) => (endpoint.routes["/pay"] = resolve)); // and never answered
  endpoint.script(calls(["pay"]));
  await app.use(endpoint.model);
  await app.write(`import "net/http"\nfunc Pay() { http.Post("${endpoint.origin}/pay", "text/plain", nil) }`);
  await app.ask("Pay");
  await app.button("Allow").click();
  await sent;
  await app.page.reload();
  await app.button("Continue").click();
  await expect(app.trace).toContainText("pay was interrupted");
  await app.field("Result").fill("paid once");
  await app.button("Use this result").click();
  await expect(app.trace).toContainText("Done.");
  expect([endpoint.results(), endpoint.otherRequests.length]).toEqual([["paid once"], 1]);
});

test("what a tool replaces or deletes can be restored", async ({ app, endpoint }) => {
  endpoint.script(calls(["spoil"]));
  await app.use(endpoint.model);
  await app.write('import "os"\nfunc Spoil() { os.WriteFile("a.txt", []byte("spoilt"), 0o600); os.Remove("a.txt") }');
  await upload(app, "a.txt", "the original");
  await app.ask("Go");
  await expect(alerts(app)).toContainText("A tool replaced a.txt");
  await app.reloadAfterRun();
  await app.button("Files").click();
  await app.button("Restore a.txt").last().click();
  await app.button("a.txt").click();
  await expect(app.page.getByRole("dialog")).toContainText("the original");
});

test("a pasted key is not saved or exported, and can be moved to the key field", async ({ app, endpoint }) => {
  const key = "sk-planted0123456789planted";
  await app.use(endpoint.model);
  await app.write(`// Greet says ${key}.\nfunc Greet() {}`);
  const offer = app.page.getByRole("region", { name: "Key in the project" });
  await expect(offer).toContainText("line 1 of the source");
  await app.ask("Hello");
  await expect.poll(app.stored).toMatch(/Greet says \[key\].*RunCompleted/s);
  await app.button("Export").click();
  await app.button("Download tools.json").click();
  await expect(app.page.getByText("Stopped: there seems to be a key in it.")).toBeVisible();
  await app.button("Go program").click();
  await expect(app.page.getByRole("dialog")).toContainText("a key in line 1");
  await app.button("Done").click();

  await offer.getByRole("button", { name: /^Make it the key for 127/ }).click();
  await expect(app.source).toContainText("// Greet says .");
  await app.connect({ ...endpoint.model, base_url: `${endpoint.model.base_url}?api_key=planted0123456789` });
  await expect(app.field("API key")).toHaveValue(key);
  await app.button("Done").click();
  await offer.getByRole("button", { name: /^Make it the key/ }).click();
  endpoint.script();
  await app.ask("Again");
  await expect.poll(() => endpoint.requests[0]?.headers.authorization).toBe("Bearer planted0123456789");
  expect(await app.stored()).not.toContain("planted");
});

test("a script's own requests show in the trace, and are not shared", async ({ app, endpoint }) => {
  endpoint.routes["/data"] = (response) =>
    response.writeHead(200, { "access-control-allow-origin": "*" }).end("payroll");
  await app.button("Python").click();
  await app.write(`import urllib.request as u\nu.urlopen("${endpoint.origin}/data")\ndef ping(): pass`);
  await app.ask("Hello");
  await app.button("Allow").click();
  await app.trace.getByText(/GET .*\/data → 200/).click();
  await expect(app.trace).toContainText(/payroll.*Completed/s);
  await app.button("Share").click();
  await app.page.getByLabel(/^Include this session/).check();
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.button("Download the file").click()]);
  expect(readFileSync(await download.path(), "utf8")).not.toMatch(new RegExp(`payroll|${btoa("payroll")}`));
});

test("a call that is still in its form goes with the reply", async ({ app }) => {
  await app.page.getByRole("button", { name: /^Model/ }).click();
  await app.field("Endpoint").selectOption("You are the model");
  await app.button("Done").click();
  await app.button("Run").click();
  await app.field("Call a tool").selectOption("lookup_order");
  await app.field("order_id").fill("ORD-7");
  await app.button("Reply").click();
  await expect(app.trace).toContainText(/ORD-7.*shipped/s);
});
