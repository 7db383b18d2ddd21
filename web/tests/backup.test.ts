import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readArchive, writeArchive } from "../src/page/backup/archive";
import { scrub } from "../src/page/backup/scrub";
import { violations } from "./support/axe";
import { expect, playgroundOf, test } from "./support/playground";

const KEY = "sk-planted0123456789planted0123456789";
const frozen = () => readFileSync(new URL("testdata/backup-v1.zip", import.meta.url));
const edited = (changes) => zipSync({ ...unzipSync(frozen()), ...changes });
const allText = (zip) =>
  Object.values(unzipSync(zip))
    .map((data) => strFromU8(data, true).replaceAll("\0", ""))
    .join();

test("a backup of version 1 is read, and written again with nothing lost", () => {
  const [read] = readArchive(frozen());
  expect(read.record).toMatchObject({ name: "Orders", project: { source: { language: "go" } } });
  expect(read.sessions[0].events.at(-1).type).toBe("RunCompleted");
  expect([strFromU8(read.files["notes.txt"]), Object.values(read.replaced).map((data) => strFromU8(data))]).toEqual([
    "new",
    ["old"],
  ]);
  expect(readArchive(writeArchive([read]))).toEqual([read]);
  expect(readArchive(zipSync({ "unpacked and packed again": unzipSync(frozen()) }))).toEqual([read]);
});

test("a faulty backup is refused with its cause, and a damaged project does not take the others with it", () => {
  const manifest = (value) => ({ "loupe-backup.json": strToU8(JSON.stringify(value)) });
  expect(() => readArchive(frozen().subarray(0, 200))).toThrow("cut short");
  expect(() => readArchive(zipSync({ "a.txt": strToU8("a") }))).toThrow("not a backup");
  expect(() => readArchive(edited(manifest({ version: 2 })))).toThrow("newer than this Loupe");
  expect(readArchive(edited({ "1/work.json": strToU8('{"record": 7}') }))[0].message).toContain("1/work.json");
  const [whole, missing] = readArchive(edited(manifest({ version: 1, projects: 2 })));
  expect([whole.record.name, missing.message]).toEqual(["Orders", "project 2 is damaged (2/project.json is missing)"]);
});

test("no key goes into a backup, wherever it stands", () => {
  const [read] = readArchive(frozen());
  const [{ record, events }] = read.sessions;
  const streamed = [KEY.slice(0, 9), KEY.slice(9)].map((text) => ({ type: "RunContent", run_id: "r", time: 1, text }));
  read.record.project.source.code += `// ${KEY}`;
  read.memories.u1 = ["the key is entered-12345"];
  read.sessions.push({ record: { ...record, id: "b", title: "Leaky" }, events: [...events, ...streamed] });
  read.files[".env"] = strToU8(`KEY=${KEY}\n`);
  read.files["wide.txt"] = Buffer.from(KEY, "utf16le");
  const { snapshot, changes } = scrub(read, ["entered-12345"]);
  expect(allText(writeArchive([snapshot]))).not.toMatch(/planted|entered-12345/);
  expect(strFromU8(snapshot.files[".env"])).toBe("KEY=[key]\n");
  expect(changes.join()).toMatch(/“Leaky” is left out.*in \.env.*wide\.txt is left out/);
});

test("work is backed up, and restored beside what another browser has", async ({ app, browser, site }) => {
  await app.page.evaluate(() => {
    navigator.storage.persist = async () => (window.askedToPersist = true);
  });
  await app.button("Files").click();
  expect(await app.page.evaluate(() => window.askedToPersist)).toBeUndefined();
  const upload = (name, buffer) =>
    app.page.locator(".drop input").setInputFiles({ name, mimeType: "text/plain", buffer });
  await app.field("Project name").fill("Orders");
  for (const text of ["old", "new"]) await upload("notes.txt", Buffer.from(text));
  const body = '<w:document xmlns:w="w"><w:p><w:r><w:t>Two years&apos; warranty</w:t></w:r></w:p></w:document>';
  await upload("terms.docx", Buffer.from(zipSync({ "word/document.xml": strToU8(body) })));
  await app.button("terms.docx").click();
  await expect(app.page.getByRole("dialog")).toContainText("Two years' warranty");
  await app.button("Done").click();
  await app.button("Run").click();
  await app.button("Make a case").nth(1).waitFor();
  expect(await app.page.evaluate(() => window.askedToPersist)).toBe(true);
  await app.button("Saved").click();
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.button("Save a backup").click()]);
  expect(await violations(app.page)).toEqual([]);

  const other = await playgroundOf(await browser.newPage(), site.url).open();
  await other.field("Project name").fill("Orders");
  await other.button("Saved").click();
  const dialog = other.page.getByRole("dialog");
  for (const outcome of ["Restored 1 project.", "1 of the backup's was here already."]) {
    await dialog.locator("input[type=file]").setInputFiles(await download.path());
    await expect(dialog).toContainText(outcome);
  }
  await expect(dialog.locator(".records").first().locator(".name")).toHaveText(["Orders", "Orders (restored)"]);
  await other.button("Orders (restored)").click();
  await expect(other.button("Allow it to run")).toBeVisible();
  await expect(other.trace).toContainText(/shipped.*Completed/s);
  await other.button("Files").click();
  await expect(other.button("Restore notes.txt")).toBeVisible();
  await other.page.close();
});
