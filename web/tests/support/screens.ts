import { join } from "node:path";
import { expect } from "@playwright/test";
import { violations } from "./axe";
import { layoutFaults } from "./clipping";

const WIDTHS = [360, 720, 960, 1120, 1280, 1920];
const PICTURED = { 390: 844, 1024: 768, 1440: 900 };

async function resize(page, width, height, pane) {
  await page.setViewportSize({ width, height });
  // A narrow page shows one pane. Its button is pressed in this way because a dialog may cover it.
  if (pane && width < 960) await page.locator(".pane-switch").getByText(pane).dispatchEvent("click");
}

/**
 * Expects that what the page shows fits every width and is accessible. If LOUPE_SCREENS names a folder,
 * pictures of it go there.
 */
export async function expectSoundScreen(page, screen, pane?) {
  const usual = page.viewportSize();
  for (const width of WIDTHS) {
    await resize(page, width, 800, pane);
    const message = `${screen} at ${width} px`;
    await expect
      .configure({ soft: true })
      .poll(() => layoutFaults(page), { message, timeout: 3000 })
      .toEqual([]);
  }
  for (const [width, height] of process.env.LOUPE_SCREENS ? Object.entries(PICTURED) : []) {
    await resize(page, Number(width), height, pane);
    await page.emulateMedia({ colorScheme: width === "1024" ? "dark" : "light" });
    await page.screenshot({ path: join(process.env.LOUPE_SCREENS, `${screen}-${width}.png`) });
  }
  await page.setViewportSize(usual);
  expect.soft(await violations(page), screen).toEqual([]);
}
