import { OTHER_BROWSERS } from "./support/browsers";
import { expect, test } from "./support/fixtures";
import { calls, says } from "./support/servers";

/** The first visit's tool is in Go. These give a tool named add from each of the other runners. */
const ADDERS = {
  Python: { source: { language: "python", code: "def add(a: int, b: int) -> int:\n    return a + b\n" } },
  TypeScript: { source: { language: "typescript", code: "export const add = (a: number, b: number) => a + b;" } },
  toolkit: { agent: { tools: ["CalculatorTools"] } },
};

async function answerTo(project) {
  const loupe = await (await import(new URL("loupe.js", location.href))).start();
  let last = {};
  for await (const event of loupe.run(project)) last = event;
  return last.content ?? last.message;
}

for (const { name, program, open } of OTHER_BROWSERS) {
  test(`the main path works in ${name}`, async ({ site, endpoint }) => {
    test.skip(!program && !process.env.CI, `${name} is not installed`);
    const browser = await open(program);
    const shown = () => expect.poll(() => browser.evaluate(() => document.body.textContent));
    const answer = /Completed in .*\(simulated\)/;
    try {
      await browser.visit(site.url);
      await shown().toContain("tool offered");
      await browser.click("//button[normalize-space()='Run']");
      await shown().toMatch(answer);
      await shown().not.toMatch(/Stop/); // it goes once the run is saved
      await browser.visit(site.url);
      await shown().toMatch(answer);

      for (const [tool, settings] of Object.entries(ADDERS)) {
        endpoint.script(calls(["add", { a: 2, b: 3 }]), says("It ", "is 5."));
        const project = { version: 1, ...settings, model: endpoint.model, prompt: "Add." };
        expect(await browser.evaluate(answerTo, project), tool).toBe("It is 5.");
        expect(endpoint.results()).toEqual([expect.stringMatching(/\b5\b/)]);
      }
    } finally {
      await browser.close();
    }
  });
}
