// One conversation in the page, first in Anthropic's own API and then in Gemini's.
import { readFileSync } from "node:fs";
import { expect, test } from "./support/playground";
import { raw } from "./support/servers";
import { copied } from "./support/taken-away";

/** A route that gives the responses with which a provider's SDK was captured: its calls, and then always its answer. */
function replaying(api) {
  const file = new URL(`../../internal/provider/testdata/sdk/${api}.json`, import.meta.url);
  const [calls, answer] = JSON.parse(readFileSync(file, "utf8")).exchanges;
  return (response, body) => raw(200, (body.includes("Atlantis") ? answer : calls).response)(response);
}

test("a conversation begins with Anthropic and goes on with Gemini", async ({ app, page, endpoint }) => {
  endpoint.script();
  endpoint.routes = {
    "/v1/messages": replaying("anthropic"),
    "/v1/models/m:streamGenerateContent?alt=sse": replaying("gemini"),
  };
  await app.connect({ base_url: `${endpoint.origin.replace("http://", "")}/v1`, id: "m" }, "first-key");
  await expect(page.getByRole("dialog")).toContainText(`It goes only to ${endpoint.origin}.`);
  await app.field("API").selectOption("Anthropic Messages");
  await page.getByText("Headers, embeddings and timeout").click();
  await app.field("Headers").fill("anthropic-beta: some-feature");
  await app.button("Test connection").click();
  await expect(page.locator("[data-cause]")).toContainText("Connected");
  await app.field("API key").fill("second-key");
  await expect(page.locator("[data-cause]")).toBeHidden();
  await app.button("Done").click();

  await app.button("Run").click();
  await expect(app.trace).toContainText(/Two ports, two calls\..*Atlantis.*"hour":6.*60 → 14 tokens/s);
  const { body, headers } = endpoint.otherRequests.at(-1);
  expect(headers["x-api-key"]).toBe("second-key");
  expect(JSON.parse(body).messages[2].content).toMatchObject([{ is_error: true }, { is_error: true }]);
  await app.trace.getByText("Request", { exact: true }).first().click();
  expect(await copied(page, app.button("Copy as curl"))).toMatch(
    /anthropic-version: .*x-api-key: \$LLM_API_KEY.*anthropic-beta: \$LLM_ANTHROPIC_BETA/s,
  );

  await page.getByRole("button", { name: /^Model/ }).click();
  await app.field("API").selectOption("Gemini");
  await app.button("Done").click();
  await app.ask("And low water?");
  await expect(app.trace).toContainText(/And low water\?.*"hour":6/s);
  const { contents } = JSON.parse(endpoint.otherRequests.at(-1).body);
  expect(contents.map(({ role }) => role)).toEqual(["user", "model", "user", "model", "user"]);
  expect(contents[1].parts[1].thoughtSignature).toBe("skip_thought_signature_validator");
});
