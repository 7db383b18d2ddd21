import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { violations } from "./support/axe";
import { expect, test } from "./support/playground";
import { builtFile, listen } from "./support/servers";

const example = readFileSync(new URL("testdata/shared-v1.json", import.meta.url), "utf8");

/** A site on another origin, with one narrow column. Its policy allows no more than the embed needs. */
function serveHost(site, files, elements) {
  const page = `<!doctype html><html lang="en"><title>Docs</title>
    <style nonce="n">main { width: 340px } .night { background: #111; color: oklch(0.9 0 0) }</style>
    <script nonce="n">heard = []; addEventListener("message", ({ data }) => heard.push(data))</script>
    <script src="${site.url}embed.js"></script><main>${elements}</main>`;
  const policy = `default-src 'self'; script-src 'nonce-n' ${site.origin}; style-src 'nonce-n'; frame-src ${site.origin}`;
  return listen(({ url }, response) => {
    const body = url === "/" ? page : files[url.slice(1)];
    response.writeHead(body ? 200 : 404, { "content-type": "text/html", "content-security-policy": policy }).end(body);
  });
}

const embed = (src, more = "") => `<loupe-playground src="${src}" ${more}></loupe-playground>`;
const frameOf = (page, index) => page.locator("loupe-playground").nth(index).frameLocator("iframe");

test("five embeds show their runs within 60 KB, and only the one that is used starts", async ({ page, site }) => {
  const elements = embed("example.json").repeat(4) + embed("example.json", 'theme="light"') + embed("missing.json");
  const host = await serveHost(site, { "example.json": example }, elements);
  site.served.length = 0;
  await page.goto(host.origin);
  for (let i = 0; i < 5; i++) {
    await expect(frameOf(page, i).getByRole("region", { name: "Trace" })).toContainText(
      /simulated.*lookup_order.*shipped/s,
    );
  }
  await expect(frameOf(page, 5).getByRole("alert")).toContainText("missing.json was not opened");
  const bytes = [example, ...[...new Set(site.served)].map(builtFile)].map((content) => gzipSync(content).length);
  expect(bytes.reduce((sum, size) => sum + size)).toBeLessThan(60_000);
  expect(page.workers()).toEqual([]);

  const first = frameOf(page, 0);
  await expect(first.locator("html")).toHaveCSS("color-scheme", "light");
  await page.evaluate(() => document.body.classList.add("night"));
  await expect(first.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(frameOf(page, 4).locator("html")).toHaveCSS("color-scheme", "light");

  const overflow = () =>
    first.locator("html").evaluate((html) => [html.scrollWidth - innerWidth, html.scrollHeight - innerHeight]);
  await expect.poll(overflow).toEqual([0, 0]);
  await first.getByRole("button", { name: "Run this code" }).press("Enter");
  await expect(first.getByRole("region", { name: "Trace" })).toContainText(/shipped.*Completed/s);
  await expect.poll(overflow).toEqual([0, 0]);
  expect(page.workers().filter((worker) => worker.url().includes("/engine-"))).toHaveLength(1);

  await first.getByLabel("Prompt").fill("Something else");
  await first.getByRole("button", { name: "Reset" }).click();
  await expect(first.getByRole("region", { name: "Trace" })).toContainText("Recorded run");
  await first.getByRole("button", { name: "Edit" }).click();
  await expect(first.getByLabel("Prompt")).toHaveValue(JSON.parse(example).prompt);
  host.close();
});

test("an embed has no saved work or remembered key, and tells its host only a height", async ({
  app,
  site,
  endpoint,
}) => {
  const { page } = app;
  await app.connect(endpoint.model, "remembered-key");
  await app.field("Remember the key and headers in this browser").check();
  await app.button("Done").click();
  await expect.poll(app.stored).toMatch(/test-model.*test-model/s);
  const before = await app.stored();

  // Another port of the same host is another origin whose frames share Loupe's storage, as a subdomain's would.
  const project = JSON.stringify({ version: 1, model: endpoint.model, prompt: "Hello." });
  const host = await serveHost(site, { "example.json": project }, embed("example.json"));
  const docs = await page.context().newPage();
  await docs.goto(host.origin);
  const frame = frameOf(docs, 0);
  const button = (name) => frame.getByRole("button", { name, exact: true });
  await button("Edit and run").click();
  await expect(frame.getByRole("region", { name: "Shared project" })).toContainText("You have entered no key");
  await button("Allow it to run").click();
  await frame.getByRole("button", { name: /^Model/ }).click();
  await frame.getByLabel("API key", { exact: true }).fill("typed-key");
  await button("Done").click();
  endpoint.script();
  await button("Run").click();
  await expect(frame.getByRole("region", { name: "Trace" })).toContainText("Completed");
  expect(endpoint.requests[0].headers.authorization).toBe("Bearer typed-key");

  expect(await app.stored()).toEqual(before);
  const heard = await docs.evaluate(() => window.heard);
  expect(new Set(heard.flatMap(Object.keys))).toEqual(new Set(["height"]));
  host.close();
});

test("the preview is accessible in both themes", async ({ page, site }) => {
  await page.goto(`${site.url}embed.html`);
  await page.evaluate((text) => {
    postMessage({ theme: "light", example: { name: "example.json", file: new Blob([text]) } });
  }, example);
  await page.getByText("The schema that the model was sent").click();
  await page.evaluate(() => document.documentElement.removeAttribute("style")); // so that it follows the system's theme
  expect(await violations(page)).toEqual([]);
});

test("a narrow embedded lesson draws Markdown, leaves room for the source, and links to the page", async ({
  page,
  site,
}) => {
  const { recording } = JSON.parse(example);
  recording.at(-1).content =
    "# Fish &amp; chips\n\n| A | B |\n|---|---|\n| 1 | 2 |\n\n1. [safe](https://example.org) [bad](javascript:x) <b>raw</b> ![pic](https://example.org/a.png)";
  const start = JSON.parse(String(builtFile("lessons/the-loop.json")));
  const lesson = { ...start.lesson, progress: { from: "the-loop", start: { version: 1 } } };
  const host = await serveHost(site, { "a.json": JSON.stringify({ ...start, lesson, recording }) }, embed("a.json"));
  await page.goto(host.origin);
  const frame = frameOf(page, 0);
  const answer = frame.locator(".markdown").last();
  await expect(answer.getByRole("heading")).toHaveText("Fish & chips");
  await expect(answer.getByRole("cell")).toHaveText(["1", "2"]);
  await expect(answer.getByRole("link")).toHaveText(["safe", "pic"]);
  await expect(answer.getByRole("listitem")).toHaveText("safe bad <b>raw</b> pic");

  await frame.getByRole("button", { name: "Edit", exact: true }).click();
  await expect(frame.getByRole("region", { name: "Lesson", exact: true })).toContainText("A model cannot run");
  await frame.getByRole("button", { name: "Allow it to run" }).click();
  await expect.poll(async () => (await frame.locator(".cm-editor").boundingBox())?.height).toBeGreaterThan(150);
  await frame.locator("body").evaluate((body) => {
    addEventListener("copy", ({ clipboardData }) => body.setAttribute("data-copied", clipboardData.getData("text")));
  });
  await frame.getByRole("button", { name: "Copy link" }).click();
  await expect(frame.locator("body")).toHaveAttribute("data-copied", `${site.url}#lesson=the-loop`);
  host.close();
});
