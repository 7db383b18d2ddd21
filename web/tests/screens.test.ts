import { seriousViolations } from "./support/axe";
import { layoutFaults } from "./support/clipping";
import { expect, test } from "./support/playground";

async function expectToFit(page, screen) {
  for (const width of [360, 720, 960, 1120, 1280, 1920]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => layoutFaults(page), { message: `${screen} at ${width} px`, timeout: 3000 }).toEqual([]);
  }
}

test("nothing is cut off or overlaps from 360 to 1920 px", async ({ app }) => {
  await expect(app.schema).toContainText("Lint finds nothing.");
  await expectToFit(app.page, "the first screen");
  await app.button("Run").click();
  await app.button("Agent").click();
  await app.button("Make a case").nth(1).waitFor();
  await expectToFit(app.page, "a run and the settings");

  await app.button("Experiments").click();
  const example = app.page.getByRole("region", { name: /^Do clear names/ });
  await expect(example).toContainText(/recorded example.*come from 48 replies of granite.*Baseline\d+ %/s);
  await expectToFit(app.page, "the example experiment");
  expect(await seriousViolations(app.page)).toEqual([]);
  await example
    .getByRole("button", { name: /^Expected/ })
    .first()
    .click();
  await app.page.getByRole("dialog").getByText("Request").first().click();
  await expect(app.page.getByRole("dialog")).toContainText('"tools"');
  await expectToFit(app.page, "its trials");
  await app.button("Done").click();
  await app.button("Open a copy to run on your model").click();
  await expect(app.page.getByRole("region", { name: "Results" })).toContainText(/48 requests.*No results/s);
});
