import { createHash } from "node:crypto";
import { test as base } from "./support/fixtures";
import { expect, playgroundOf } from "./support/playground";
import { builtFile, serveSite } from "./support/servers";

const test = base.extend({ serviceWorkers: "allow" });

const cached = (page) =>
  page.evaluate(async () => {
    const lists = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return lists.flat().map(({ url }) => url);
  });

async function waitUntilKept(app) {
  await app.button("Saved").click();
  await expect(app.page.getByRole("listitem").filter({ hasText: "The page, Go" })).toContainText("works offline");
  await app.button("Done").click();
}

/**
 * Reads the built site as a deployment of its own: the page's scripts and its list of files have names that begin
 * with the letter, any others' are gone, and a lesson holds the letter.
 */
function deployment(letter) {
  const own = /(?<=-)(?=[A-Z\d]{8}\.js)|(?<=release-)(?=\w{10}\.json)/g;
  const read = (path) => {
    if (path === "lessons/letter.txt") return letter;
    const built = path.replace(new RegExp(`-${letter}_`), "-");
    if (built.replace(own, `${letter}_`) !== path) throw new Error("it is of another deployment");
    if (built === path && path !== "index.html") return builtFile(path);
    const text = builtFile(built).toString().replace(own, `${letter}_`);
    if (!path.includes("release-")) return text;
    const release = JSON.parse(text);
    const integrity = `sha256-${createHash("sha256").update(letter).digest("base64")}`;
    for (const file of release.core.files)
      if (file.path.includes(`-${letter}_`)) file.size = Buffer.byteLength(read(file.path));
    release.core.files.push({ path: "lessons/letter.txt", size: 1, integrity });
    return JSON.stringify(release);
  };
  return read;
}

test("after one visit the lessons work with no network, although a download failed once", async ({ page }) => {
  let failures = 0;
  const site = await serveSite((path) => {
    if (path.startsWith("assets/toolkits-") && failures++ === 0) throw new Error("the wifi dropped");
    return builtFile(path);
  });
  const app = await playgroundOf(page, site.url).open();
  await waitUntilKept(app);
  expect(failures).toBeGreaterThan(1);
  site.close();

  await page.goto("about:blank");
  await page.goto(`${site.url}#lesson=the-call-limit`); // it has a toolkit
  await expect(app.schema).toContainText("get_current_stock_price");
  await app.button("Run").click();
  await expect(app.trace).toContainText(/EEE.*Completed/s);
  await app.write("func DeleteUser() {}\nfunc RemoveUser() {}"); // lint needs its word vectors
  await expect(app.schema).toContainText("remove_user seems to do the same job as delete_user");
});

test("after one button the whole site works with no network", { tag: "@slow" }, async ({ page, endpoint }) => {
  const site = await serveSite();
  const app = await playgroundOf(page, site.url).open();
  await waitUntilKept(app);
  expect((await cached(page)).filter((url) => /python|workbench/.test(url) && url.endsWith("bin"))).toEqual([]);
  await app.button("Saved").click();
  await page.getByRole("button", { name: /^Keep everything offline/ }).click();
  await expect(page.getByRole("dialog")).toContainText("Everything works offline.");
  site.close();

  await page.goto("about:blank");
  await app.open();
  await app.button("Run").click();
  await expect(app.trace).toContainText(/shipped.*Completed/s);
  await expect(app.trace.locator(".markdown p").first()).toBeVisible();
  await app.button("Python").click();
  await expect(app.source).toContainText("def lookup_order");
  await app.use(endpoint.model); // a model on the same machine needs no network
  endpoint.script();
  await app.button("Run").click();
  await expect(app.trace).toContainText("Done.");
  // The browser did not even wake the worker for a request to the endpoint.
  const route = await page.evaluate(async (url) => {
    await (await fetch(url)).text();
    return new Promise((resolve) => {
      const find = (list) => list.getEntriesByName(url).map((entry) => resolve(entry.workerMatchedSourceType));
      new PerformanceObserver(find).observe({ type: "resource", buffered: true });
    });
  }, `${endpoint.origin}/v1/models`);
  expect(route).toBe("network");
  expect((await cached(page)).filter((url) => !url.startsWith(site.url) || url.includes("relay"))).toEqual([]);
});

test("a Python package that was used works with no network", { tag: "@slow" }, async ({ page }) => {
  const site = await serveSite();
  const app = await playgroundOf(page, site.url).open();
  await app.button("Python").click();
  await app.write("import yaml\ndef f(seats: int = yaml.safe_load('17') + 1): ...");
  await expect(app.schema).toContainText("18");
  const packages = async () => (await cached(page)).filter((url) => url.includes("/package-"));
  await expect.poll(packages).toHaveLength(2); // its own archive, and the one that all share
  await app.button("Saved").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Python packages" })).toContainText(/MB kept of \d+/);
  site.close();

  await page.goto("about:blank");
  await app.open();
  await expect(app.schema).toContainText("18");
});

test("each tab keeps to its own deployment, and old files go with the last old tab", { tag: "@slow" }, async ({
  context,
}) => {
  let read = deployment("a");
  const site = await serveSite((path) => read(path));
  const visit = async () => playgroundOf(await context.newPage(), site.url).open();
  const lessonIn = ({ page }) => page.evaluate(async () => (await fetch("lessons/letter.txt")).text());
  const old = await visit();
  await waitUntilKept(old);

  read = deployment("b");
  const fresh = await visit();
  expect(await lessonIn(fresh)).toBe("b");
  await waitUntilKept(fresh);
  expect(await lessonIn(old)).toBe("a");
  await old.button("Share").click(); // its script is no longer on the server
  await expect(old.field("Link")).toHaveValue(/#p=/);

  // A part that the old tab never fetched is gone, and it does not get the new one instead.
  await old.page.evaluate(() => fetch("assets/chunk-a_AAAAAAAA.js"));
  await expect(old.page.locator(".alerts")).toContainText("Loupe has been updated");

  await old.page.close();
  site.close();
  await fresh.open();
  expect(await lessonIn(fresh)).toBe("b");
  await expect.poll(async () => (await cached(fresh.page)).filter((url) => url.includes("-a_"))).toEqual([]);
});

test("on plain http at a LAN name, all but offline use works", async ({ playwright, launchOptions, site }) => {
  const args = [...launchOptions.args, "--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  const page = await browser.newPage();
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error.message));
  const app = await playgroundOf(page, site.url.replace("127.0.0.1", "classroom.test")).open();
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await app.button("Run").click();
  await expect(app.trace).toContainText(/shipped.*Completed/s);
  await app.button("Saved").click();
  await expect(page.getByRole("dialog")).toContainText("only over https or on localhost");
  await app.button("Done").click();

  await app.button("Share").click();
  await app.button("Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("Copied.");
  const link = await app.field("Link").inputValue();
  await app.button("Done").click();
  await page.goto(link);
  await expect(app.button("Allow it to run")).toBeVisible();
  expect(thrown).toEqual([]);
  await browser.close();
});
