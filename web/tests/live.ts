// ./build.sh test-live: the page against a real endpoint and a real model.
import { expect, test } from "./support/playground";

const { LOUPE_BASE_URL, LOUPE_MODEL, LOUPE_API_KEY, LOUPE_API = "chat", LOUPE_TOOL_CHOICE = "" } = process.env;

test(`${LOUPE_MODEL} completes a tool loop over the ${LOUPE_API} API`, async ({ app }) => {
  await app.connect({ base_url: LOUPE_BASE_URL, id: LOUPE_MODEL }, LOUPE_API_KEY);
  await app.field("API").selectOption(LOUPE_API);
  await app.button("Done").click();
  await app.button("Agent").click();
  await app.field("Tool choice").selectOption(LOUPE_TOOL_CHOICE);
  await app.field("Most turns").fill("4");
  await app.button("Run").click();

  await expect(app.trace).toContainText(/Completed in|The run failed/);
  console.log(await app.trace.innerText());
  await expect(app.trace).toContainText(/lookup_order.*"status": "shipped".*Completed in/s, { timeout: 1 });
});
