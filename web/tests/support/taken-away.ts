import { readFileSync } from "node:fs";

/** What pressing a button copies. */
export async function copied(page, button) {
  await page.evaluate(() =>
    window.addEventListener("copy", (event) =>
      Object.assign(window, { copied: event.clipboardData.getData("text/plain") }),
    ),
  );
  await button.click();
  return page.evaluate(() => window.copied);
}

/** What pressing a button downloads. */
export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path());
}
