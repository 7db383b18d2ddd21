// What goes wrong around the page, and that nothing is lost by it. Of the same kind are the cut stream and the
// engine's download in page.test.ts, and the reload and refused storage in sessions.test.ts.
import { expect, playgroundOf, test } from "./support/playground";
import { calls, chunk, hangsAfter, says } from "./support/servers";

const TOOLS = `import "time"

func Count() string { return "counted" }

func Crash() { go func() { panic("behind your back") }(); time.Sleep(time.Minute) }
`;

test("a run outlives a crash of its runner and then of the engine", async ({ app, endpoint }) => {
  endpoint.script(calls(["count"]), calls(["crash"]), hangsAfter(chunk({ content: "Half an" })));
  await app.use(endpoint.model);
  await app.write(TOOLS);
  await app.ask("Count.");
  await expect(app.trace).toContainText(/counted.*behind your back.*Half an/s);

  // What a stack overflow or a trap in WebAssembly looks like to the worker.
  const engine = app.page.workers().find((worker) => worker.url().includes("/engine-"));
  await engine.evaluate(() => void setTimeout(() => new WebAssembly.Memory({ initial: -1 })));
  await expect(app.trace).toContainText(/Half an.*the engine crashed/s);
  await expect(app.page.locator('iframe[title="Loupe sandbox"]')).toHaveCount(0);
  await app.button("Try again").click();
  await expect(app.trace).toContainText(/counted.*Done\..*Completed/s);
  expect(endpoint.requests[3].body).toBe(endpoint.requests[2].body);
  await expect(app.source).toContainText("func Crash");
});

test("each file that fails to load is named, and is fetched again when it is next needed", async ({
  page,
  site,
  endpoint,
}) => {
  const withheld = [/gorunner-/, /sandbox-/, /markdown-.*gzbin/, /forms-/];
  for (const pattern of withheld) await page.route(pattern, (route) => route.abort());
  const app = await playgroundOf(page, site.url).open();
  await app.use(endpoint.model);
  endpoint.script(calls(["lookup_order", { order_id: "A" }]), says("It has **shipped**."), says("It **has**."));
  await app.ask("Where?");
  for (const file of withheld.slice(0, 2)) {
    await expect(app.trace).toContainText(new RegExp(`${file.source}.* could not be (down)?loaded`));
    await page.unroute(file);
    await app.trace.getByRole("button", { name: "Try again" }).click();
  }
  await expect(app.trace).toContainText("Completed");
  await expect(app.trace.locator(".unrendered")).toHaveText("It has shipped.");

  await page.unroute(withheld[2]);
  await app.ask("Really?");
  await expect(app.trace.locator("strong").last()).toHaveText("has");

  await app.button("Edit result").click();
  await expect(app.trace.getByRole("alert")).toContainText("could not be downloaded");
  await page.unroute(withheld[3]);
  await expect.poll(app.stored).toContain('"content":"It **has**."');
  await page.reload();
  await app.button("Edit result").click();
  await expect(app.field("New result")).toHaveValue(/shipped/);
  await expect(app.trace.locator("strong")).toHaveText(["shipped", "has"]);
});

test("what could not be saved while storage was full is saved once there is room", async ({ page, site }) => {
  // Chromium remembers for a while that there was room, so the quota must be set before the first write.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: site.origin, quotaSize: 1 });
  const app = await playgroundOf(page, site.url).open();
  await app.ask("Where is order ORD-1?");
  await expect(app.trace).toContainText(/ORD-1.*Completed/s);
  await expect(app.page.getByRole("alert").first()).toContainText("storage is full");

  await devtools.send("Storage.overrideQuotaForOrigin", { origin: site.origin });
  await app.ask("And order ORD-2?");
  await expect.poll(app.stored).toMatch(/"type":"RunCompleted".*"type":"RunCompleted"/s);
  await expect(app.page.getByText("Another tab")).toHaveCount(0);
  await app.page.reload();
  await expect(app.trace).toContainText(/ORD-1.*Completed.*ORD-2.*Completed/s);
});

test("a script that a reload cut short goes on, and repeats nothing", { tag: "@slow" }, async ({ app, endpoint }) => {
  await app.use(endpoint.model);
  await app.button("Python").click();
  await app.write(`from agno.agent import Agent
def count() -> str:
    return "counted"
for prompt in ["One.", "Two."]:
    print("heard", Agent(tools=[count]).run(prompt).content)
`);
  await expect(app.field("Prompt")).toHaveAttribute("placeholder", "One.");
  endpoint.script(says("First."), calls(["count"]), hangsAfter(), says("Second."));
  await app.button("Run").click();
  await expect.poll(app.stored).toContain('"turn":2');
  await expect.poll(() => endpoint.requests.length).toBe(3);
  await app.page.reload();
  await app.button("Continue").click();
  await expect(app.trace).toContainText(/heard Second.*Completed/s);
  await expect(app.trace.getByRole("article").getByText("heard First.")).toHaveCount(1);
  expect(endpoint.requests.slice(3).map(({ body }) => body)).toEqual([endpoint.requests[2].body]);
});
