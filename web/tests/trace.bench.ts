// How long the trace holds up the page while much arrives, and whether the work grows faster than the run.
import { setTimeout as sleep } from "node:timers/promises";
import { additions, openAdder } from "./support/long-runs";
import { watchLongTasks } from "./support/long-tasks";
import { test } from "./support/playground";
import { CORS, chunk, says } from "./support/servers";

/** Paragraphs of 50 words, at about 5,000 chunks a second. */
const streams = (count) => async (response) => {
  response.writeHead(200, CORS);
  for (let sent = 0; sent < count; sent += 50) {
    const words = Array.from({ length: 50 }, (_, i) => (i < 49 ? `w${sent + i} ` : "**end**.\n\n"));
    response.write(words.map((content) => chunk({ content })).join(""));
    await sleep(10);
  }
  response.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
};

async function measure(app, endpoint, replies) {
  const { page } = app;
  await openAdder(app, endpoint.model, 1000);
  const completed = page.locator(".run > p.quiet");
  endpoint.script();
  await app.ask("Load the runner.");
  await completed.waitFor();
  await app.button("New session").click();

  // The Markdown renderer is the only worker that is sent plain text.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    window.rendered = 0;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (typeof message === "string") window.rendered += message.length;
      postMessage.call(this, message, ...rest);
    };
  });
  endpoint.script(...replies);
  const report = await watchLongTasks(page);
  await app.button("Run").click();
  await completed.waitFor({ timeout: 120_000 });
  return report();
}

for (const count of [2000, 20_000]) {
  test(`the trace of ${count} chunks`, async ({ app, endpoint }) => {
    const report = await measure(app, endpoint, [streams(count)]);
    const [rendered, length] = await app.page.evaluate(() => [
      window.rendered,
      document.querySelector(".markdown").textContent.length,
    ]);
    console.log(
      `${count} chunks in the trace: ${report}; Markdown rendered ${(rendered / length).toFixed(1)} times over`,
    );
  });
}

for (const count of [50, 500]) {
  test(`the trace of ${count} turns`, async ({ app, endpoint }) => {
    const report = await measure(app, endpoint, additions(count));
    console.log(`${count} turns in the trace: ${report}; ${((await app.stored()).length / 1000).toFixed(0)} KB stored`);
  });
}

const rows = Array.from({ length: 25_000 }, (_, i) => `| ${i} | Item number ${i} | **${i % 97}** | ok |\n`);
const table = ["Here it is.\n\n| Id | Name | Count | State |\n|---|---|---|---|\n", ...rows];

for (const [how, pieces] of Object.entries({ "at once": table.join(""), "row by row": table })) {
  test(`the trace of a 1 MB table that comes ${how}`, async ({ app, endpoint }) => {
    endpoint.script(says(pieces));
    await app.use(endpoint.model);
    const report = await watchLongTasks(app.page);
    await app.button("Run").click();
    // A locator would itself hold up a page of this size.
    const isDrawn = () => document.getElementsByTagName("td").length === 100_000;
    await app.page.waitForFunction(isDrawn, undefined, { polling: 500, timeout: 120_000 });
    console.log(`A ${table.join("").length} byte table that comes ${how}: ${await report()}`);
  });
}
