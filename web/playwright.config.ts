import { defineConfig } from "@playwright/test";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const launchedWith = (...args: string[]) => ({ executablePath: process.env.CHROME, args: [...QUIET, ...args] });

/** A test's page closes before optimising its WebAssembly could pay, and that would take a sixth of the tests' time. */
const SLOW_TO_OPTIMISE = "--js-flags=--wasm-tiering-budget=1000000000";

export default defineConfig({
  testDir: "tests",
  // Tests leave Go files here. Go passes over a folder whose name starts with a dot.
  outputDir: ".test-results",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    // page.route does not see what a service worker requests. The offline tests allow it.
    serviceWorkers: "block",
    launchOptions: launchedWith(),
  },
  projects: [
    { name: "browser", testMatch: "*.test.ts", use: { launchOptions: launchedWith(SLOW_TO_OPTIMISE) } },
    { name: "live", testMatch: "live.ts", timeout: 600_000, expect: { timeout: 300_000 } },
    { name: "bench", testMatch: "*.bench.ts", workers: 1, timeout: 600_000 },
    { name: "record", testMatch: "record-experiment.ts", timeout: 600_000 },
    { name: "cookbook", testMatch: "cookbook.ts", timeout: 1_200_000 },
    { name: "pictures", testMatch: "pictures.ts" },
  ],
});
