import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";

const CREW = readFileSync(new URL("../../internal/convert/agentsyaml/testdata/crew.yaml", import.meta.url), "utf8");

test("the page opens a file, runs it, and shows it again after a reload", async ({ page, site }) => {
  const open = (text) =>
    page
      .getByRole("region", { name: "Settings" })
      .locator("input[type=file]")
      .setInputFiles({ name: "agents.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await page.goto(site.url);
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByLabel("Tool definitions").fill('[{"name":"tide_table","parameters":{"type":"object"}}]');
  await page.getByRole("button", { name: "Add 1 tool" }).click();
  await page.getByRole("button", { name: "Team" }).click();
  await open(CREW.replace("[count]", "[nothing]"));
  await expect(page.getByText("agents.yaml, line 19: context names nothing")).toBeVisible();

  await open(CREW.replace("- CalculatorTools", "- CalculatorTools\n      - tide_table"));
  await expect(page.getByRole("textbox", { name: "Prompt" })).toHaveValue("herons");
  await expect(page.getByRole("region", { name: "Schema" })).toContainText("tide_table");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const nested = page.getByRole("region", { name: "Trace" }).locator(".run .run > .prompt");
  await expect(nested).toHaveText([/counter.*Count the herons/, /writer.*Report on herons/]);
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeEnabled();
  await page.reload();
  await expect(nested).toHaveCount(2);
});
