import { chromium } from "@playwright/test";
import { test as base } from "./playground";

/** A browser with a profile on disk, as a visitor's has. A private window would keep the weights in memory. */
export const test = base.extend({
  context: async ({ launchOptions, viewport }, use) => {
    const context = await chromium.launchPersistentContext("", { ...launchOptions, viewport, serviceWorkers: "allow" });
    await use(context);
    await context.close();
  },
});
