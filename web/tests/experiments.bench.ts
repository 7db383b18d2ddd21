// How long 20,000 trials hold up the page, while they are made and when they are opened again.
import { goSource, openExperiment, serveChooser, TWENTY } from "./support/experiments";
import { watchLongTasks } from "./support/long-tasks";
import { expect, test } from "./support/playground";

test("an experiment of 20,000 trials", async ({ app }) => {
  const { page } = app;
  const chooser = await serveChooser();
  const cases = Array.from({ length: 2000 }, (_, i) => ({ prompt: `${TWENTY[i % 20]} ${i}`, tool: TWENTY[i % 20] }));
  const experiment = { cases, variants: [{ name: "Brief", instructions: "Be brief." }], repeats: 5, concurrency: 16 };
  await openExperiment(app, { source: goSource(TWENTY), model: chooser.model, experiment });
  await page.getByText("This takes 20000 requests").waitFor();

  async function measure(what, button) {
    const report = await watchLongTasks(page);
    await app.button(button).click();
    await page.locator("[role=status]", { hasText: "Every trial has been made" }).waitFor({ timeout: 500_000 });
    console.log(`${what}: ${await report()}`);
  }
  await measure("20,000 trials", "Run the experiment");
  await app.button("Playground").click(); // the page reopens in its last view
  await app.open();
  await measure("20,000 results reopened", "Experiments");
  expect(chooser.requests).toHaveLength(20_000);
  chooser.close();
});
