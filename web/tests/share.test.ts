import { readFileSync } from "node:fs";
import { writeLink } from "../src/page/share/link";
import { violations } from "./support/axe";
import { drop } from "./support/drop";
import { expect, playgroundOf, test } from "./support/playground";

const sample = (name) => readFileSync(new URL(`testdata/${name}`, import.meta.url), "utf8");
const consentOf = (page) => page.getByRole("region", { name: "Shared project" });

test("a run is shared by link and by file, and opens beside the visitor's own work", async ({ app, site }) => {
  const { page } = app;
  await app.button("Run").click();
  await expect(app.trace).toContainText("Completed");
  await app.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("workspace files are not included");
  await page.getByLabel("Include this session").check();
  await expect(app.field("Link")).toHaveValue(/#p=1\.\d{4}\./);
  const link = await app.field("Link").inputValue();
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Download the file").click()]);
  await app.button("Done").click();

  await app.write("func MyOwn() {}\n");
  await page.goto(link);
  await expect(consentOf(page)).toContainText("The trace is its author's recording");
  await expect(page).toHaveURL(site.url);
  await page.reload();
  await expect(app.schema).toContainText("order_id");
  await expect(app.trace).toContainText(/lookup_order.*shipped.*Completed/s);
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(await violations(page)).toEqual([]);
  await page.setViewportSize({ width: 1440, height: 900 });

  await app.button("Saved").click();
  await expect(page.getByRole("group", { name: "Sessions" }).getByRole("listitem")).toHaveCount(0);
  await expect(page.getByRole("group", { name: "Projects" }).getByRole("listitem")).toHaveText([/^MyOwn/]);
  await app.button("MyOwn").click();
  await expect(consentOf(page)).toBeHidden();

  await app.button("Share").click();
  await expect(app.field("Link")).toHaveValue(/#p=/);
  expect(await violations(page)).toEqual([]);
  await page
    .getByRole("dialog")
    .locator("input[type=file]")
    .setInputFiles(await download.path());
  await expect(app.source).toContainText("LookupOrder");
  await expect(consentOf(page)).toBeVisible();
});

test("nothing of a link runs or is contacted until the visitor agrees", async ({ app, site, endpoint, context }) => {
  const { page } = app;
  endpoint.script();
  await app.connect(endpoint.model, "my-own-key");
  await app.field("Remember the key and headers in this browser").check();
  await app.button("Done").click();

  const code = 'def greet(name: str) -> str:\n    return "hello"\n';
  const mcp_servers = [{ name: "shop", url: `${endpoint.origin}/mcp` }];
  const experiment = { variants: [{ name: "other", model: { base_url: site.origin, id: "m" } }] };
  const guest = { experiment, version: 1, source: { language: "python", code }, model: endpoint.model, mcp_servers };
  site.served.length = 0;
  await page.goto(site.url + (await writeLink(JSON.stringify(guest))));
  await expect(consentOf(page)).toContainText(`go to ${endpoint.origin}, with the key that you entered`);
  await expect(consentOf(page)).toContainText(`go to ${site.origin}. You have entered no key`);
  await expect(consentOf(page)).toContainText(`MCP servers at ${endpoint.origin}`);
  await app.field("Prompt").fill("Changed, and so saved.");
  await page.keyboard.press("Control+Enter");
  await app.button("Saved").click();
  await expect(app.button("greet (shared with you)")).toBeVisible();
  await page.close();

  const later = playgroundOf(await context.newPage(), site.url);
  await later.page.goto(site.url);
  await expect(later.schema).toContainText("once you allow it");
  expect(site.served.filter((path) => /python(?!-mode)/.test(path))).toEqual([]);
  await later.button("Allow it to run").press("Enter");
  await expect(later.schema).toContainText("greet");
  expect([...endpoint.requests, ...endpoint.otherRequests]).toEqual([]);
  await later.button("Run").click();
  await expect(later.trace).toContainText("Completed");
  expect(endpoint.requests[0].headers.authorization).toBe("Bearer my-own-key");
  await later.reloadAfterRun();
  await expect(later.trace).toContainText("Completed");
  await expect(consentOf(later.page)).toBeHidden();
});

test("a key stops sharing, and a bad link or file loses nothing", async ({ app, site, endpoint }) => {
  const { page } = app;
  await app.use(endpoint.model, "an ordinary-looking key");
  await app.write("func Mine() {}\n// an ordinary-looking key\n");
  await app.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("a key in line 2 of the source");
  await expect(app.field("Link")).toBeHidden();
  await expect(app.button("Download the file")).toBeHidden();
  await app.button("Done").click();

  const alerts = page.locator(".alerts");
  await page.goto(site.url + sample("link-v1.txt").slice(0, 300));
  await expect(alerts).toContainText("The link was not opened: it is cut short");
  await drop(page, "next.json", '{"version": 2}');
  await expect(alerts).toContainText("version 2, which is newer");
  await expect(app.source).toContainText("func Mine");

  const project = JSON.parse(sample("shared-v1.json"));
  await drop(page, "spoiled.json", JSON.stringify({ ...project, recording: [{ type: "RunStarted" }] }));
  await expect(alerts).toContainText("left out: recording[0].run_id is missing");
  await expect(app.source).toContainText("LookupOrder");
  await page.goto(site.url + sample("link-v1.txt"));
  await expect(app.trace).toContainText("Completed");
});
