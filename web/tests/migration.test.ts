// What each version of the browser's storage held opens whole.
import { readFileSync } from "node:fs";
import { expect, playgroundOf, test } from "./support/playground";

const frozen = (version = 1) =>
  JSON.parse(readFileSync(new URL(`testdata/storage-v${version}.json`, import.meta.url), "utf8"));

async function upgraded(page, site, sample) {
  await page.goto(`${site.url}blank.html`);
  await page.evaluate(async ({ localStorage: settings, database, version = 1 }) => {
    Object.assign(localStorage, settings);
    const request = indexedDB.open("loupe", version);
    request.onupgradeneeded = () => {
      for (const [name, { keyPath, records }] of Object.entries(database)) {
        const store = request.result.createObjectStore(name, { keyPath });
        for (const [key, value] of records)
          store.put(typeof value[0] === "number" ? Uint8Array.from(value) : value, keyPath ? undefined : key);
      }
    };
    await new Promise((resolve) => request.addEventListener("success", resolve));
    request.result.close();
  }, sample);

  return playgroundOf(page, site.url).open();
}

test("version 1 opens whole", async ({ page, site }) => {
  const app = await upgraded(page, site, frozen());
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await app.button("Approve").click();
  await expect(app.trace).toContainText(/remembered: likes tea.*removed a\.txt.*Completed/s);
  await app.button("Session").click();
  await expect(app.field("Memories")).toHaveValue("likes tea");
  await app.button("Files").click();
  await app.button("notes.txt").click();
  await expect(page.getByRole("dialog")).toContainText("herons");
  await app.button("Done").click();
  await app.button("Toolkits").click();
  await page.getByRole("checkbox", { name: "SerperDevTool" }).check();
  await expect(app.field("SERPER_API_KEY")).toHaveValue("a-service-key");
  await app.connect({ base_url: "https://models.example/v1", id: "any" });
  await expect(app.field("API key")).toHaveValue("a-remembered-key");
  await app.button("Done").click();

  await app.field("Branch").selectOption("Fork 1: forked at the start");
  await expect(app.trace).toContainText("The branch begins here");
  await app.button("Session").click();
  await expect(page.getByRole("textbox", { name: /state/i }).first()).toHaveValue(/green/);
  await app.button("Saved").click();
  await app.button("Guest (shared with you)").click();
  await expect(app.button("Allow it to run")).toBeVisible();
});

test("what could belong to two projects joins neither", async ({ page, site }) => {
  const sample = frozen();
  const { records } = sample.database.projects;
  records.push(["twin", { ...records[0][1], id: "twin", updated: Date.now() }]);
  const app = await upgraded(page, site, sample);
  await expect(page.getByRole("alert").first()).toContainText("Earlier files and memories");
  await expect(app.trace).toContainText("Press Run");
  await app.button("Files").click();
  await expect(app.button("notes.txt")).toHaveCount(0);
  await app.field("Copy another project's files and memories").selectOption("Earlier files and memories");
  await expect(app.button("notes.txt")).toBeVisible();
  await app.button("Session").click();
  await expect(app.field("Memories")).toHaveValue("likes tea");

  await app.button("Saved").click();
  await app.button('Earlier session: Note "likes tea" and remove a.txt').click();
  await app.button("Approve").click();
  await expect(app.trace).toContainText(/removed a\.txt.*Completed/s);
});

test("version 2 opens whole", async ({ page, site }) => {
  const app = await upgraded(page, site, frozen(2));
  await expect(app.field("Project name")).toHaveValue("Herons");
  await app.button("Approve").click();
  await expect(app.trace).toContainText(/9007199254740993.*removed a\.txt.*Completed/s);
  await app.button("Session").click();
  await expect(app.field("Memories")).toHaveValue("likes tea");
  await app.button("Files").click();
  await app.button("Restore notes.txt").click();
  await app.button("notes.txt").click();
  await expect(page.getByRole("dialog")).toContainText("herons");
  await app.button("Done").click();
  await app.button("Undo").click();
  await expect(app.field("Prompt")).toHaveValue(/ORD-123/);
});
