// What must never happen, looked for everywhere at once: a key that leaks, and markup that takes effect.
import { unzipSync } from "fflate";
import { readLink } from "../src/page/share/link";
import { expect, test } from "./support/playground";
import { calls, chunk, raw, says } from "./support/servers";
import { copied, downloaded } from "./support/taken-away";

test("planted keys are in no event, link, export or stored value", async ({ app, page, endpoint }) => {
  const [key, header, serviceKey, imported] = ["key", "header", "service", "import"].map(
    (of) => `planted-${of}-0123456789`,
  );
  const everywhere = {};
  await app.button("Import").click();
  const tools = '[{"name":"tide","input_schema":{"type":"object"}}]';
  await app
    .field("Tool definitions")
    .fill(`curl 'https://a.invalid/v1?key=${imported}' -H 'x-api-key: ${imported}' -d '{"tools":${tools}}'`);
  await app.field("Remove the starter's example").uncheck();
  await app.button("Add 1 tool").click();
  await app.button("Toolkits").click();
  await page.getByRole("checkbox", { name: "SerperDevTool" }).check();
  await app.field("SERPER_API_KEY").fill(serviceKey);
  await app.connect(endpoint.model, key);
  await page.getByText("Headers, embeddings and timeout").click();
  await app.field("Headers").fill(`X-Team: ${header}`);
  await app.button("Done").click();

  // The endpoint repeats what it was sent: in a retry, in a comment of a stream, and in a refusal.
  const repeated = JSON.stringify({ error: { message: `Got Bearer ${key} and ${header}` } });
  const commented = raw(200, `: ${repeated}\n\n${chunk({ content: "Fine." }, "stop")}`);
  endpoint.script(
    raw(500, repeated),
    calls(["lookup_order", { order_id: "A" }]),
    commented,
    raw(401, repeated),
    raw(400, repeated),
  );
  await app.ask("Where is A?");
  await expect(app.trace).toContainText(/\[secret\].*Fine\..*Completed/s);
  await app.button("Make a case").first().click();
  await app.button("That was right").click();
  await app.button("Add the case").click();
  await app.ask("And B?");
  await expect(app.trace).toContainText(/The run failed.*\[secret\]/s);
  expect(endpoint.requests[0].headers).toMatchObject({ authorization: `Bearer ${key}`, "x-team": header });
  await app.trace.getByText("Request", { exact: true }).first().click();
  everywhere.curl = await copied(page, app.button("Copy as curl"));

  await app.button("Share").click();
  await page.getByLabel("Include this session").check();
  everywhere.file = String(await downloaded(page, app.button("Download the file")));
  expect(everywhere.file).toContain("RunError");
  const linked = async () => JSON.stringify(await readLink(new URL(await app.field("Link").inputValue()).hash));
  await expect(async () => expect(await linked()).toContain("RunError")).toPass();
  everywhere.link = await linked();
  await app.button("Done").click();

  await app.button("Export").click();
  everywhere.schemas = String(await downloaded(page, app.button("Download tools.json")));
  await app.button("Go program").click();
  everywhere.program = Buffer.concat(
    Object.values(unzipSync(await downloaded(page, app.button("Download agent.zip")))),
  ).toString();
  await app.button("Done").click();

  await app.button("Experiments").click();
  await app.field("Repeats").fill("1");
  await app.button("Run the experiment").click();
  await expect(page.getByText("1 of them for trials that failed")).toBeVisible();
  everywhere.csv = String(await downloaded(page, app.button("Download CSV")));
  expect(everywhere.csv).toContain("[secret]");
  everywhere.markdown = String(await downloaded(page, app.button("Download Markdown")));
  everywhere.stored = await app.stored();
  everywhere.requests = endpoint.requests.map(({ url, body }) => url + body).join();

  expect(
    Object.keys(everywhere).filter((place) => !everywhere[place] || everywhere[place].includes("planted")),
  ).toEqual([]);
});

test("markup stays text, wherever it comes from", async ({ app, page, endpoint }) => {
  const markup = '<u onclick="document.title=1">x</u>';
  const lesson = {
    title: markup,
    text: `${markup} [a](javascript:alert(1))`,
    exercises: [{ task: markup, hint: markup, checks: [{ label: markup, count: "calls" }] }],
    quiz: [{ question: markup, answers: [{ text: markup, correct: true, reason: markup }] }],
  };
  const parameters = { type: "object", properties: { [markup]: { description: markup, enum: [markup] } } };
  const project = {
    version: 1,
    model: { ...endpoint.model, id: markup },
    imported_tools: [{ name: "echo", description: markup, parameters, result: markup }],
    experiment: { cases: [{ prompt: markup, tool: markup }], variants: [{ name: markup }] },
    lesson,
  };
  const expectText = async (part) => {
    await expect(part).toContainText("<u onclick=");
    await expect(page.locator('u, .runs img, a[href^="javascript"]')).toHaveCount(0);
  };
  await app.button("Project JSON").click();
  await app.field("The project file").fill(JSON.stringify(project));
  await expectText(app.schema);
  await expectText(page.getByRole("banner"));
  await expectText(page.locator(".lesson .markdown").first());
  await app.button("Files").click();
  await page
    .locator(".settings input[type=file]")
    .first()
    .setInputFiles({ name: "<u onclick=1>x.txt", mimeType: "text/html", buffer: Buffer.from(markup) });
  await expectText(page.locator(".settings"));

  endpoint.script(
    calls([markup, { markup }], ["echo", { [markup]: markup }]),
    says(`${markup} [a](javascript:alert(1)) ![cat](${endpoint.origin}/cat.png)\n\n| a |\n|---|\n| b |`),
  );
  await app.ask(markup);
  await expect(app.trace.getByRole("cell")).toHaveText("b");
  expect(endpoint.results()[1]).toBe(markup);
  await expectText(app.trace.locator(".markdown"));
  await expect(app.trace.getByRole("link")).toHaveText(["Image: cat"]);
  expect(endpoint.otherRequests).toEqual([]);
  await app.button("Experiments").click();
  await expectText(page.getByRole("region", { name: "Variants" }));
  await app.button("Saved").click();
  await expectText(page.getByRole("dialog"));
});
