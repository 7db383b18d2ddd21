import { writeFileSync } from "node:fs";
import { watchLongTasks } from "./support/long-tasks";
import { test } from "./support/playground";

const SIZE = 15.9 * 2 ** 20;
const tools = [{ name: "tide", parameters: { type: "object", properties: { port: { type: "string" } } } }];
const exchange = (i, words) => [
  { role: "user", content: `When is high water at port ${i}?` },
  { role: "assistant", tool_calls: [{ id: `c${i}`, function: { name: "tide", arguments: '{"port":"Leith"}' } }] },
  { role: "tool", tool_call_id: `c${i}`, content: "High water, says tides.example/leith, is at six. ".repeat(words) },
  { role: "assistant", content: "At six." },
];
const filling = (piece) =>
  Array.from({ length: SIZE / (JSON.stringify(piece(10_000)).length + 1) }, (_, i) => piece(i));

const LOGS = {
  "many conversations": () =>
    filling((i) => ({ tools, messages: exchange(i, 30) }))
      .map((line) => JSON.stringify(line))
      .join("\n"),
  "one conversation": () => JSON.stringify({ tools, messages: filling((i) => exchange(i, 1000)).flat() }),
};

for (const [name, make] of Object.entries(LOGS)) {
  test(`a log of 16 MB with ${name}`, async ({ app, page }) => {
    const file = test.info().outputPath("log.jsonl");
    writeFileSync(file, make());
    await app.button("Paste a log").click();
    await app.field("Log").fill("[]");
    await page.getByRole("dialog").getByRole("alert").waitFor(); // the reader has loaded
    const reading = await watchLongTasks(page);
    await page.getByRole("dialog").locator("input[type=file]").setInputFiles(file);
    await page.getByRole("radio").or(app.button("Open as a new project")).first().waitFor();
    console.log(`Reading 16 MB, ${name}: ${await reading()}`);
    if (name.startsWith("many")) await page.getByRole("radio").first().check();
    const opening = await watchLongTasks(page);
    await app.button("Open as a new project").click();
    await app.trace.getByRole("article").getByText("At six.").last().waitFor();
    console.log(`Opening it: ${await opening()}`);
  });
}
