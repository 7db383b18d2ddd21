// Pauses, sessions, files and the cache, across reloads and tabs.
import { readFileSync } from "node:fs";
import { expect, playgroundOf, test } from "./support/playground";
import { calls, chunk, hangsAfter } from "./support/servers";

const PAUSING = `func Count() string { return "counted" }

//loupe:tool requires_confirmation
func Remove(path string) string { return "removed " + path }

//loupe:tool requires_user_input user_input_fields=pin
func Unlock(door string, pin int) int { return pin }

//loupe:tool external_execution
func Photograph() {}
`;

test("the three pauses survive a reload, and no finished call runs twice", async ({ app, endpoint }) => {
  endpoint.script(
    calls(
      ["count"],
      ["remove", { path: "a" }],
      ["remove", { path: "b" }],
      ["unlock", { door: "front" }],
      ["photograph"],
    ),
  );
  await app.use(endpoint.model);
  await app.write(PAUSING);
  await expect(app.schema).toContainText("Hidden from the model: pin (asked of the user)");
  await app.ask("Everything");
  const card = (name) => app.trace.getByRole("group", { name });
  await card(/^remove/)
    .first()
    .getByRole("button", { name: "Approve" })
    .click();
  await expect(app.trace).toContainText("removed a");
  await expect(card(/^remove/)).toHaveCount(1);
  await expect(app.button("Run")).toBeVisible();

  await app.page.reload();
  await card(/^remove/)
    .getByLabel("Note")
    .fill("keep b");
  await card(/^remove/)
    .getByRole("button", { name: "Reject" })
    .click();
  await expect(card(/^remove/)).toHaveCount(0);
  await card(/^unlock/)
    .getByLabel("pin")
    .fill("1.5");
  await card(/^unlock/)
    .getByRole("button", { name: "Submit" })
    .click();
  await expect(app.trace).toContainText(/was not accepted: .*pin/);
  await card(/^unlock/)
    .getByLabel("pin")
    .fill("4321");
  await card(/^unlock/)
    .getByRole("button", { name: "Submit" })
    .click();
  await expect(card(/^unlock/)).toHaveCount(0);
  await card(/^photograph/)
    .getByLabel("Result")
    .fill("a cat");
  await card(/^photograph/)
    .getByRole("button", { name: "Submit" })
    .click();

  await expect(app.trace).toContainText("Done.");
  expect(endpoint.results()).toEqual(["counted", "removed a", expect.stringContaining("keep b"), "4321", "a cat"]);
  await expect.poll(async () => (await app.stored()).match(/"ToolCallStarted"/g).length).toBe(3);
});

const REMEMBERING = `import "loupe/core/tool"

func Note(text string, run *tool.RunContext, agent *tool.Agent) []string {
	count, _ := run.SessionState["count"].(float64)
	run.SessionState["count"] = count + 1
	agent.Memories = append(agent.Memories, text)
	return agent.Memories
}
`;

test("sessions keep history and state, and memories outlive them", { tag: "@slow" }, async ({ app }) => {
  await app.write(REMEMBERING);
  await app.ask('Note "likes tea"');
  await expect(app.trace).toContainText(/count: \(unset\) → 1\s+remembered: likes tea.*Completed/s);
  await app.button("Session").click();
  await app.field("State now").fill('{"count": 41}');
  await app.field("Memories").fill("likes tea\nhas a cat");
  await expect.poll(app.stored).toContain('count\\":41');
  await expect.poll(app.stored).toContain("has a cat");

  await app.page.reload();
  await app.ask('Note "walks"');
  await expect(app.trace).toContainText(/likes tea.*count: 41 → 42.*Completed.*$/s);
  await app.button("New session").click();
  await app.ask('Note "swims"');
  await expect(app.trace).toContainText(
    /\["likes tea", "has a cat", "walks", "swims"\].*count: \(unset\) → 1.*Completed/s,
  );

  await app.button("Saved").click();
  await app.button('Delete Note "swims"').click();
  await expect(app.button('Note "swims"')).toHaveCount(0);
  await app.button('Note "likes tea"').click();
  await expect(app.trace).toContainText("count: 41 → 42");
});

test("a reload in the middle of a run keeps the trace, and the run can go on", async ({ app, endpoint }) => {
  endpoint.script(calls(["lookup_order", { order_id: "A" }]), hangsAfter(chunk({ content: "It" })));
  await app.use(endpoint.model);
  await app.ask("Where?");
  await expect.poll(app.stored).toContain('"turn":2');
  await app.page.reload();
  await expect(app.trace).toContainText(/shipped.*This run was interrupted/s);
  await app.button("Continue").click();
  await expect(app.trace).toContainText("Done.");
  expect(endpoint.requests[2].body).toBe(endpoint.requests[1].body);
});

test("cached results outlive a reload, until they are cleared", { tag: "@slow" }, async ({ app }) => {
  await app.button("Options").click();
  await app.page.getByLabel(/^cache_results/).check();
  const runAndCount = async (runs) => {
    await app.button("Run").click();
    await expect(app.trace.getByText(/Completed/)).toHaveCount(runs);
    return app.trace.getByText("from the cache").count();
  };
  expect(await runAndCount(1)).toBe(0);
  await expect.poll(app.stored).toContain("RunCompleted");
  await app.page.reload();
  expect(await runAndCount(2)).toBe(1);
  await app.button("Agent").click();
  await app.button("Clear cached results").click();
  await expect(app.page.getByText("Cleared 1 result.")).toBeVisible();
  expect(await runAndCount(3)).toBe(1);
});

test("files are added, searched, viewed, downloaded and deleted", async ({ app }) => {
  const text = "The lighthouse keeper owns <b>seventeen</b> herons.";
  await app.write(" ");
  await app.button("Files").click();
  const dropped = await app.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "<i>notes.txt"));
    return transfer;
  }, text);
  await app.page.getByRole("group", { name: "Drop files here" }).dispatchEvent("drop", { dataTransfer: dropped });
  await app.page.getByLabel(/^Knowledge/).check();
  await expect.poll(app.stored).toContain('{"0":84,');

  await app.page.reload();
  await app.ask("Who keeps the lighthouse?");
  await expect(app.trace).toContainText(/search_knowledge_base.*seventeen/s);
  await app.button("Files").click();
  await app.button("<i>notes.txt").click();
  await expect(app.page.getByRole("dialog")).toContainText(text);
  await app.button("Done").click();
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button("Download <i>notes.txt").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe(text);
  await app.button("Delete <i>notes.txt").click();
  await expect.poll(app.stored).not.toContain('{"0":84,');
});

test("two tabs keep their own work, and cannot both approve one call", { tag: "@slow" }, async ({
  app,
  context,
  site,
}) => {
  await app.write(PAUSING);
  await app.ask("Remove a.txt");
  await expect.poll(app.stored).toContain("RunPaused");
  const other = await playgroundOf(await context.newPage(), site.url).open();

  await app.button("Approve").click();
  await expect.poll(app.stored).toContain("RunCompleted");
  await other.button("Approve").click();
  await expect(other.page.getByRole("alert").first()).toContainText("Another tab has continued this run");
  expect((await app.stored()).match(/"ToolCallStarted"/g)).toHaveLength(1);

  await app.write("func First() {}");
  await expect.poll(other.stored).toContain("func First");
  await other.write("func Second() {}");
  await expect(other.page.getByRole("alert").first()).toContainText("this tab's version is now a copy");
  await app.page.reload();
  await expect(app.source).toContainText("func First");
  await app.button("Saved").click();
  await app.button("Second (copy)").click();
  await expect(app.source).toContainText("func Second");
});

for (const [state, message, breakStorage] of [
  [
    "full",
    "storage is full",
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("no room", "QuotaExceededError");
      };
    },
  ],
  [
    "unavailable",
    "storage is unavailable",
    () => {
      const refuse = () => {
        throw new DOMException("blocked", "SecurityError");
      };
      for (const name of ["indexedDB", "localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get: refuse });
    },
  ],
]) {
  test(`with storage ${state}, the user is told and runs go on`, async ({ page, site }) => {
    await page.addInitScript(breakStorage);
    const app = await playgroundOf(page, site.url).open();
    await app.ask("Where is order ORD-1?");
    await expect(app.trace).toContainText(/ORD-1.*Completed/s);
    await app.ask("And order ORD-2?");
    await expect(app.trace).toContainText(/ORD-1.*Completed.*ORD-2.*Completed/s);
    await expect(page.getByRole("alert").first()).toContainText(message);
  });
}
