import AxeBuilder from "@axe-core/playwright";
import { serveMCP } from "./support/mcp";
import { expect, test } from "./support/playground";

test("the catalog finds a toolkit, sets its options and keeps its key out of storage", { tag: "@slow" }, async ({
  app,
}) => {
  const { page, schema } = app;
  await app.button("Toolkits").click();
  await app.field("Search the toolkits").fill("share prices");
  const entry = page.locator(".catalog > li");
  await expect(entry).toHaveText([/YFinanceTools.*needs the relay or a key/]);

  await entry.getByRole("checkbox").check();
  const warning = page.getByText("YFinanceTools needs the service key FINNHUB_API_KEY");
  await expect(warning).toBeVisible({ timeout: 30_000 });
  await entry.getByText("Options", { exact: true }).click();
  await entry.getByLabel("enable_company_news").check();
  await expect(schema).toContainText("get_company_news");
  expect((await new AxeBuilder({ page }).include(".settings").analyze()).violations).toEqual([]);

  await app.field("FINNHUB_API_KEY").fill("hush-hush-123");
  await expect(warning).toBeHidden();
  expect(await app.stored()).not.toContain("hush-hush");
  await page.getByLabel("Remember FINNHUB_API_KEY").check();
  await page.reload();
  await app.button("Toolkits").click();
  await expect(app.field("FINNHUB_API_KEY")).toHaveValue("hush-hush-123");

  await page.getByLabel("Sample data").check();
  await expect(page.getByRole("banner").getByText("sample data")).toBeVisible();
  await app.ask("What is the current stock price of AAPL?");
  await expect(app.trace).toContainText("Sample data, invented", { timeout: 30_000 });
});

test("on a phone the catalog is no wider than the screen", async ({ app }) => {
  await app.page.setViewportSize({ width: 390, height: 800 });
  await app.button("Toolkits").click();
  await app.page.getByLabel("Sample data").check();
  await app.page.getByRole("checkbox", { name: "CalculatorTools" }).check();
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("an MCP server is added, listed once and called", async ({ app }) => {
  const server = await serveMCP();
  await app.button("Toolkits").click();
  await app.page.getByText("MCP servers").click();
  await app.field("Server name").fill("harbour");
  await app.field("Server address").fill(`${server.origin}/mcp`);
  await app.button("Add the server").click();
  await app.field("Headers").fill("Authorization: Bearer open-sesame");
  expect(server.seen).toEqual([]);

  await app.button("List its tools").click();
  await app.trace.getByRole("button", { name: /^Allow/ }).click();
  await expect(app.schema).toContainText("Get the tide table of a city.", { timeout: 30_000 });
  await expect(app.page.getByText("1 tool: tide_table")).toBeVisible();
  const requests = server.seen.length;
  await app.write("// Idle does nothing.\nfunc Idle() {}");
  await expect(app.schema).toContainText("Does nothing.");
  expect(server.seen).toHaveLength(requests);

  await app.ask("Get the tide table for Skagen");
  await expect(app.trace).toContainText("High water in Skagen", { timeout: 30_000 });
  expect(server.seen.at(-1)).toBe("tools/call Bearer open-sesame");
  expect(await app.stored()).not.toContain("open-sesame");
  server.close();
});
