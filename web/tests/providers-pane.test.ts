import { violations } from "./support/axe";
import { expect, test } from "./support/playground";

const GO = `type Receipt struct {
	To string \`json:"to"\` // Who got it.
}

// SendMail sends a greeting.
func SendMail(in struct {
	To string \`json:"to" jsonschema:"pattern=[a-z]+@,minLength=3"\` // An address.
}) string { return "sent" }
`;

test("the Schema pane marks what a provider refuses, and shows the answer's schema", async ({ app }) => {
  const { page, schema, trace } = app;
  await app.write(GO);
  const tool = schema.getByRole("article", { name: "send_mail" });
  await expect(tool).toContainText("llama.cpp refuses the whole request for a pattern that is not anchored");

  await app.button("Providers").click();
  await schema.getByRole("button", { name: "llama.cpp 1 refused" }).click();
  await expect(tool.locator("mark.refused")).toHaveText(['"pattern"']);
  await expect(tool.getByRole("link", { name: /guide to grammars/ })).toHaveAttribute("href", /^https:/);
  expect(await violations(page)).toEqual([]);
  await schema.getByRole("button", { name: "Gemini 2 ignored" }).click();
  await expect(tool).toContainText("parametersJsonSchema");
  await expect(tool.locator("mark.ignored")).toHaveText(['"pattern"', '"minLength"']);
  await app.button("Providers").click();

  await app.button("Agent").click();
  await app.field("Output type").selectOption("Receipt");
  await expect(schema.getByRole("article", { name: "Output schema" })).toContainText("Who got it.");
  await app.ask("Send mail to ann@example.org");
  await expect(trace).toContainText("Completed in");
  await expect(trace.locator(".code").last()).toHaveText(/^\{\s*"to": "ann@example.org"\s*\}$/);
});
