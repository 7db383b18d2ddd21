// What the adapters do is tested under CPython, in internal/service. These show that the sandbox does the same.
import { readFileSync } from "node:fs";
import { test as pageTest } from "./support/playground";
import { expect, test, textOf } from "./support/python";
import { calls } from "./support/servers";

const shared = (name: string) =>
  readFileSync(new URL(`../../internal/service/testdata/frameworks/${name}`, import.meta.url), "utf8");

test("each framework's schema is the one that it has under CPython", { tag: "@slow" }, async ({ api, script }) => {
  test.slow();
  const compared = await api.page.evaluate(
    async (project) => {
      window.loupe ??= import("./loupe.js").then((module) => module.start());
      return (await window.loupe).schemas(project);
    },
    script(shared("plain.py")),
  );
  expect(compared).toEqual(JSON.parse(shared("plain.json")));
});

test("an agent's tool runs once, and the script gets the framework's result", async ({ api, endpoint, script }) => {
  test.slow();
  for (const framework of ["langchain", "openai_agents", "pydantic_ai"]) {
    endpoint.script(calls(["book", { room: 4, hours: 2 }]));
    const events = await api.run(script(shared(`${framework}.py`)));
    expect(textOf(events, "Output"), framework).toBe("booking\nAnn has room 4 for 2 Done.\n");
  }
});

pageTest("pasting switches the language, and overwrites no source", async ({ app, page }) => {
  const editor = page.getByRole("textbox", { name: "Source code" });
  async function paste(text: string) {
    await editor.click();
    await page.keyboard.press("ControlOrMeta+a");
    await editor.evaluate((target, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  await app.write("func Mine() {}");
  await paste("def pasted(): ...");
  await expect(app.button("Python")).toHaveAttribute("aria-pressed", "true");
  await app.button("Go").click();
  await expect(editor).toHaveText("func Mine() {}");

  await paste("def second(): ...");
  await expect(page.getByText("this is a new project")).toBeVisible();
  await expect(editor).toHaveText("def second(): ...");
});
