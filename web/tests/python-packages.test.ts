import { createHash } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { test as pageTest } from "./support/playground";
import { expect, py, test } from "./support/python";
import { CORS, hangsAfter, raw } from "./support/servers";

const packagesIn = (paths) => paths.flatMap((path) => /package-(.+)-\w+\.gzbin/.exec(path)?.[1] ?? []).sort();

function wheelOf(name, code, requires = []) {
  const headers = [`Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0`, ...requires.map((r) => `Requires-Dist: ${r}`)];
  return Buffer.from(
    zipSync({
      [`${name}/__init__.py`]: strToU8(code),
      [`${name}-1.0.dist-info/METADATA`]: strToU8(`${headers.join("\n")}\n`),
    }),
  );
}

test("only what is imported is downloaded, with progress, and outside the source's time", { tag: "@slow" }, async ({
  page,
  site,
}) => {
  await page.route(/package-yaml/, (route) => setTimeout(() => route.continue(), 3000));
  await page.goto(`${site.url}blank.html`);
  const call = async (code) => {
    site.served.length = 0;
    const project = { version: 1, source: { language: "python", code }, agent: { tool_timeout_seconds: 2 } };
    const outcome = await page.evaluate(async (project) => {
      window.labels = new Set();
      window.loupe ??= await (await import("./loupe.js")).start({ onProgress: ({ label }) => labels.add(label) });
      const { result, error } = await loupe.call(project, "f");
      return { result: result ?? error, isShown: labels.has("Python packages") };
    }, project);
    return { ...outcome, downloaded: packagesIn(site.served) };
  };
  expect(await call("import json\ndef f(): return 1")).toEqual({ result: "1", isShown: false, downloaded: [] });
  expect(await call("def f():\n  import yaml\n  return yaml.safe_load('a: 1')['a']")).toEqual({
    result: "1",
    isShown: true,
    downloaded: ["common", "yaml"],
  });
  // No statement shows this import.
  expect(await call("def f(): return __import__('py' + 'tz').utc.zone")).toMatchObject({
    result: "UTC",
    downloaded: ["pytz"],
  });

  await page.route(/package-jinja2/, (route) => route.abort());
  expect((await call("import jinja2\ndef f(): return 2")).result).toContain("could not be downloaded");
  await page.unroute(/package-jinja2/);
  expect((await call("import jinja2\ndef f(): return 2")).result).toBe("2");
});

test("HTTP libraries keep their own ways over the broker", async ({ api, endpoint, script }) => {
  endpoint.script();
  const echo = (response, body) => {
    const { url, headers } = response.req;
    raw(200, JSON.stringify({ url, body, auth: headers.authorization }), { "content-type": "application/json" })(
      response,
    );
  };
  Object.assign(endpoint.routes, {
    "/echo": echo,
    "/echo?on=True&n=1&n=2": echo,
    "/echo?on=true&n=1&n=2": echo,
    "/moved": raw(302, "", { location: "/echo" }),
    "/slow": hangsAfter(),
  });
  const code = py`import asyncio, aiohttp, httpx, httpx2, json, requests, urllib3, urllib.error, urllib.request
URL, PARAMS, REFUSED = "${endpoint.origin}", {"on": True, "n": [1, 2]}, "https://refused.test/"

def raised(attempt):
    try:
        attempt()
    except Exception as error:
        return type(error).__name__

async def with_aiohttp(url, **options):
    async with aiohttp.ClientSession() as session, session.post(url, **options) as response:
        return await response.json()

def f():
    session = requests.Session()
    session.auth = ("a", "b")
    moved = requests.get(URL + "/moved")
    return {
        "falsy": [bool(requests.get(URL + "/none")), raised(httpx.get(URL + "/none").raise_for_status)],
        "auth": [session.get(URL + "/echo").json()["auth"], httpx2.get(URL + "/echo", auth=("a", "b")).json()["auth"]],
        "params": [library.get(URL + "/echo", params=PARAMS).json()["url"] for library in (requests, httpx)],
        "bodies": [
            requests.post(URL + "/echo", data=iter([b"a", b"b"])).json()["body"],
            urllib3.request("POST", URL + "/echo", json=[1]).json()["body"],
            asyncio.run(with_aiohttp(URL + "/echo", data={"k": "v"}))["body"],
            "name=\"f\"" in httpx.post(URL + "/echo", files={"f": b"x"}).json()["body"],
        ],
        "redirects": [
            moved.url.removeprefix(URL), len(moved.history), httpx.get(URL + "/moved").is_redirect,
            httpx.get(URL + "/moved", follow_redirects=True).json()["url"],
            urllib.request.urlopen(URL + "/moved").url.removeprefix(URL),
        ],
        "slow": [
            raised(lambda: requests.get(URL + "/slow", timeout=0.1)), raised(lambda: httpx.get(URL + "/slow", timeout=0.1)),
            raised(lambda: asyncio.run(with_aiohttp(URL + "/slow", timeout=aiohttp.ClientTimeout(0.1)))),
        ],
        "refused": [
            raised(lambda: requests.get(REFUSED)), raised(lambda: httpx.get(REFUSED)),
            raised(lambda: urllib.request.urlopen(REFUSED)), raised(lambda: asyncio.run(with_aiohttp(REFUSED))),
        ],
    }`;
  const { result, error } = await api.call(
    script(code, { include_tools: ["f"] }),
    "f",
    {},
    { allowOrigins: [endpoint.origin] },
  );
  expect(error).toBeUndefined();
  expect(JSON.parse(result)).toEqual({
    falsy: [false, "HTTPStatusError"],
    auth: ["Basic YTpi", "Basic YTpi"],
    params: ["/echo?on=True&n=1&n=2", "/echo?on=true&n=1&n=2"],
    bodies: ["ab", "[1]", "k=v", true],
    redirects: ["/echo", 1, true, "/echo", "/echo"],
    slow: ["ReadTimeout", "ReadTimeout", "TimeoutError"],
    refused: ["ConnectionError", "ConnectError", "URLError", "ClientConnectorError"],
  });
  const asked = (path) => endpoint.otherRequests.filter(({ url, method }) => url === path && method === "GET").length;
  expect(asked("/echo")).toBe(asked("/moved") + 2); // following a redirect sends nothing twice
});

test("code that wants a loop or a thread of its own runs on the one there is", async ({ api, script }) => {
  const code = py`import anyio, asyncio, concurrent.futures
async def _work(): return await anyio.to_thread.run_sync(lambda: 1)
def f():
    with asyncio.Runner() as runner, concurrent.futures.ThreadPoolExecutor() as pool:
        ways = [runner.run, asyncio.new_event_loop().run_until_complete, lambda work: pool.submit(asyncio.run, work).result()]
        return [*(way(_work()) for way in ways), anyio.run(_work), asyncio.get_event_loop().is_running()]`;
  expect(await api.call(script(code), "f")).toMatchObject({ result: "[1,1,1,1,false]" });
});

pageTest(
  "a wheel is added by hand, or fetched from the index once the user agrees",
  { tag: "@slow" },
  async ({ app, endpoint }) => {
    const { page } = app;
    const wheels = {
      ferry: wheelOf("ferry", "from deck import SEATS", ["deck", "pyyaml"]),
      deck: wheelOf("deck", "SEATS = 18"),
      broken: wheelOf("broken", "", ["nowhere"]),
    };
    const indexed = [];
    await page.route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => {
        const name = route.request().url().split("/").at(-2);
        indexed.push(name);
        if (!wheels[name]) return route.fulfill({ status: 404, headers: CORS });
        const filename = `${name}-1.0-py3-none-any.whl`;
        endpoint.routes[`/${filename}`] = raw(200, wheels[name]);
        const hashes = { sha256: createHash("sha256").update(wheels[name]).digest("hex") };
        const files = [{ filename, url: `${endpoint.origin}/${filename}`, hashes }];
        const json = { meta: { "api-version": "1.1" }, name, versions: ["1.0"], files };
        return route.fulfill({ json, headers: CORS, contentType: "application/vnd.pypi.simple.v1+json" });
      },
    );
    await app.button("Python").click();
    await app.write("import ferry, yaml, fast\ndef f(seats: int = ferry.SEATS, own: str = yaml.OWN): ...");
    await expect(app.source).toContainText(/no module ferry: add its wheel.*loupe run --python/);

    await app.button("Files").click();
    const fetchPackage = async (name, outcome) => {
      await app.field("Python package").fill(name);
      await app.button("Fetch from the package index").click();
      await expect(page.locator("form output")).toContainText(outcome);
    };
    page.removeAllListeners("dialog").once("dialog", (dialog) => dialog.dismiss());
    await fetchPackage("ferry", "Nothing was added.");
    expect(indexed).toEqual([]);
    page.on("dialog", (dialog) => dialog.accept());
    await fetchPackage("broken", /Nothing was added.*nowhere/);
    await fetchPackage("ferry", "Added wheels/deck-1.0-py3-none-any.whl, wheels/ferry-1.0-py3-none-any.whl.");
    expect(indexed).toEqual(["broken", "nowhere", "ferry", "deck"]);

    const upload = (name, buffer) => ({ name, mimeType: "application/zip", buffer });
    await page
      .getByRole("group", { name: "Drop files here" })
      .locator("input")
      .setInputFiles([
        upload("yaml-1.0-py3-none-any.whl", wheelOf("yaml", "OWN = 'mine'")),
        upload("fast-1.0-cp314-cp314-win_amd64.whl", wheelOf("fast", "")),
      ]);
    await expect(app.source).toContainText(/win_amd64.whl is not pure Python.*loupe run --python/);
    await app.write("import ferry, yaml\ndef f(seats: int = ferry.SEATS, own: str = yaml.OWN): ...");
    await expect(app.schema).toContainText(/18.*mine/s);
  },
);
