// The page and the command line have one service between them. The rest of the command line is tested in cmd/loupe.
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { writeLink } from "../src/page/share/link";
import { LOUPE } from "./support/cli";
import { goSource, openExperiment, serveChooser, TWENTY } from "./support/experiments";
import { expect, test } from "./support/playground";
import { calls, raw, says } from "./support/servers";

test("the page and the command line give the same figures from the same replies", async ({ app }) => {
  const chooser = await serveChooser(({ prompt, system }) => {
    const position = TWENTY.indexOf(prompt);
    if (position === 19) return raw(400, '{"error": {"message": "filtered"}}');
    if (system) return position === 18 ? says("No idea.") : calls([prompt, { id: 1 }]);
    return calls([position < 5 ? "count_user" : prompt, position < 10 ? { id: "none" } : { id: 1 }]);
  });
  const cases = TWENTY.map((tool) => ({ prompt: tool, tool }));
  const experiment = { cases, variants: [{ name: "Clearer", instructions: "Mind the noun." }], repeats: 1 };
  const project = { version: 1, source: goSource(TWENTY), model: chooser.model, experiment };

  await openExperiment(app, project);
  await app.page.getByText("This takes 40 requests").waitFor();
  await app.button("Run the experiment").click();
  await app.page.getByText("2 of them for trials that failed").waitFor();
  const rows = await app.page.getByRole("table", { name: "Summary" }).getByRole("row").all();
  const inPage = await Promise.all(rows.map((row) => row.locator("th, td").allTextContents()));

  const link = await writeLink(JSON.stringify(project));
  const args = ["test", link, "--trust", "--results", test.info().outputPath("results.jsonl")];
  const printed = await text(spawn(LOUPE, args, { env: {} }).stdout);
  const inTerminal = printed.split("\n", 3).map((line) => line.split(/ {2,}/));
  chooser.close();

  const untimed = (table: string[][]) => table.map((row) => row.filter((_, i) => table[0]?.[i] !== "Median time"));
  expect(untimed(inTerminal)).toEqual(untimed(inPage));
  expect(inTerminal.map((row) => [row[1], row[3]]).slice(1)).toEqual([
    ["47 %", "–"],
    ["95 %", "Better"],
  ]);
  const [asked, askedAgain] = [0, 40].map((from) => chooser.requests.slice(from, from + 40).map(({ body }) => body));
  expect(askedAgain?.sort()).toEqual(asked?.sort());
});
