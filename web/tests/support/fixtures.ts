import { test as base } from "@playwright/test";
import { serveEndpoint, serveSite } from "./servers";

export { expect } from "@playwright/test";

/** Drives loupe.js in a blank page. Files are given as text, and everything crosses as JSON. */
function apiOf(page, endpoint) {
  const invoke = (method, args, options = {}) =>
    page.evaluate(
      async ([method, args, { files = {}, abortAfter, ...options }]) => {
        window.loupe ??= import("./loupe.js").then((module) => module.start());
        window.changedFiles ??= {};
        options.files = Object.fromEntries(
          Object.entries(files).map(([path, text]) => [path, new TextEncoder().encode(text)]),
        );
        options.onFileChange = (path, data) => {
          window.changedFiles[path] = data ? new TextDecoder().decode(data) : null;
        };
        const aborter = new AbortController();
        const answer = (await window.loupe)[method](...args, { ...options, signal: aborter.signal });
        if (method !== "run" && method !== "resume") return answer;
        const events = [];
        for await (const event of answer) if (events.push(event) && event.type === abortAfter) aborter.abort();
        return JSON.parse(JSON.stringify(events));
      },
      [method, args, options],
    );
  return {
    page,
    project: (code, agent = {}, rest = {}) => ({
      version: 1,
      source: { language: "go", code },
      model: endpoint.model,
      agent,
      prompt: "Go.",
      ...rest,
    }),
    describe: (project, options) => invoke("describe", [project], options),
    check: (project) => invoke("check", [project]),
    /** The option abortAfter names the type of event at which to cancel. */
    run: (project, options) => invoke("run", [project], options),
    resume: (project, events, decisions, options) => invoke("resume", [project, events, decisions], options),
    call: (project, name, args, options) => invoke("call", [project, name, args], options),
    request: (events, options) => invoke("request", [events], options),
    /** What tools have written; null for a file that they removed. */
    changedFiles: () => page.evaluate(() => window.changedFiles),
  };
}

const serving = (serve) => [
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async ({}, use) => {
    const server = await serve();
    await use(server);
    server.close();
  },
  { scope: "worker" },
];

export const test = base.extend({
  site: serving(serveSite),
  endpoint: serving(serveEndpoint),
  /** One engine for all the tests of a worker, since starting its runners is most of a test's time. */
  api: [
    async ({ browser, site, endpoint }, use) => {
      const page = await browser.newPage();
      await page.goto(`${site.url}blank.html`);
      await use(apiOf(page, endpoint));
      await page.close();
    },
    { scope: "worker" },
  ],
});

export const textOf = (events, type) =>
  events
    .filter((event) => event.type === type)
    .map((event) => event.text ?? event.message)
    .join("");
