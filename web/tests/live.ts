// ./build.sh test-live: the page with a real model, which is its own unless an endpoint is named.
import { likelihoodsOf, useLocalModel } from "./support/local-model";
import { expect } from "./support/playground";
import { test } from "./support/real-model";

const { LOUPE_BASE_URL, LOUPE_MODEL, LOUPE_API_KEY, LOUPE_API = "chat", LOUPE_TOOL_CHOICE = "" } = process.env;

async function expectToolLoop(app) {
  await app.button("Run").click();
  await app.button("New session").waitFor(); // so the recorded run has gone
  await expect(app.trace).toContainText(/Completed in|The run failed/);
  console.log(await app.trace.innerText());
  await expect(app.trace).toContainText(/lookup_order.*"status": "shipped".*Completed in/s, { timeout: 1000 });
}

if (LOUPE_BASE_URL)
  test(`${LOUPE_MODEL} completes a tool loop over the ${LOUPE_API} API`, async ({ app }) => {
    await app.connect({ base_url: LOUPE_BASE_URL, id: LOUPE_MODEL }, LOUPE_API_KEY);
    await app.field("API").selectOption(LOUPE_API);
    await app.button("Done").click();
    await app.button("Agent").click();
    await app.field("Tool choice").selectOption(LOUPE_TOOL_CHOICE);
    await app.field("Most turns").fill("4");
    await expectToolLoop(app);
  });
else
  test("the model in the page completes a tool loop offline, with no key", async ({ app, context, site }) => {
    await useLocalModel(app);
    await app.button("Saved").click();
    for (const part of [/^The page/, /^llama.cpp/])
      await expect(app.page.getByRole("listitem").filter({ hasText: part })).toContainText("works offline");
    site.close();
    await context.setOffline(true);
    await app.page.reload();

    await expectToolLoop(app);
    await expect(app.trace.locator(".markdown").last()).toContainText("Tuesday");
    await app.trace.getByText("What the model sees").first().click();
    await expect(app.trace.locator("mark")).toContainText('"name": "lookup_order"');
    await expect.poll(async () => (await likelihoodsOf(app, "lookup_order"))[0]).toBeGreaterThan(50);
  });
