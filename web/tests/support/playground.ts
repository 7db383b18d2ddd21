import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test as base } from "./fixtures";

export { expect } from "@playwright/test";

/** The page as a visitor uses it. */
export function playgroundOf(page, url) {
  const region = (name) => page.getByRole("region", { name, exact: true });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const playground = {
    page,
    source: region("Source"),
    schema: region("Schema"),
    trace: region("Trace"),
    button,
    field: (label) => page.getByLabel(label, { exact: true }),
    async open() {
      await page.goto(url);
      await page.getByText(/tools? offered/).waitFor({ state: "attached" });
      return playground;
    },
    async write(code) {
      await page.getByRole("textbox", { name: "Source code" }).click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(code);
    },
    async connect({ base_url, id }, key) {
      await page.getByRole("button", { name: /^Model/ }).click();
      await playground.field("Endpoint").selectOption("Another endpoint");
      await playground.field("Base URL").fill(base_url);
      await playground.field("Model id").fill(id);
      if (key) await playground.field("API key").fill(key);
    },
    async use(model, key) {
      await playground.connect(model, key);
      await button("Done").click();
    },
    async ask(prompt) {
      await playground.field("Prompt").fill(prompt);
      await button("Run").click();
    },
    /** A run's end is drawn before it is saved, and Stop goes only after that. */
    async reloadAfterRun() {
      await button("Stop").waitFor({ state: "detached" });
      await page.reload();
    },
    /** Everything that the page has stored, as text. */
    stored: () =>
      page.evaluate(async () => {
        const done = (request) =>
          new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
        const all = [{ ...localStorage }, { ...sessionStorage }];
        for (const { name } of await indexedDB.databases()) {
          const db = await done(indexedDB.open(name));
          for (const store of db.objectStoreNames)
            all.push(await done(db.transaction(store).objectStore(store).getAll()));
          db.close();
        }
        return all
          .flat()
          .map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
          .join("\n");
      }),
  };
  return playground;
}

/** The gzipped size of what the first schema needs. What the page fetches ahead for later is withheld. */
export async function firstDownloadBytes(page, site) {
  await page.route(/runner|sandbox|markdown/, (route) => route.abort());
  site.served.length = 0;
  await base.expect((await playgroundOf(page, site.url).open()).schema).toContainText("order_id");
  const sizeOf = (path) =>
    gzipSync(readFileSync(new URL(`../../../dist/${path}`, import.meta.url)), { level: 9 }).length;
  return [...new Set(site.served)].reduce((sum, path) => sum + sizeOf(path), 0);
}

export const test = base.extend({
  /** A first visit. The test fails if the page throws. */
  app: async ({ page, site }, use) => {
    const thrown = [];
    page.on("pageerror", (error) => thrown.push(error.message));
    page.on("dialog", (dialog) => dialog.accept());
    await use(await playgroundOf(page, site.url).open());
    base.expect(thrown).toEqual([]);
  },
});
