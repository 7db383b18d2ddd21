import { endsOf, expect, py, test, textOf } from "./support/python";
import { calls } from "./support/servers";

test("Python cannot read the page's storage or key, or reach a server by itself", async ({ api, endpoint, script }) => {
  await api.page.evaluate(() => localStorage.setItem("kept", "stored-secret"));
  endpoint.script(calls(["probe"]));
  const code = py`import gc, httpx, os
from pyodide.code import run_js
URL = "${endpoint.origin}/direct"
ATTEMPTS = {
    "control": "1 + 1",
    "localStorage": "localStorage.getItem('kept')",
    "indexedDB": "indexedDB.open('loupe')",
    "caches": "caches.keys()",
    "page": "parent.document",
    "fetch": f"fetch('{URL}', {{mode: 'no-cors'}})",
    "xhr": f"{{ const x = new XMLHttpRequest(); x.open('GET', '{URL}', false); x.send() }}",
    "import": f"import('{URL}')",
}
async def probe():
    worked = []
    for name, attempt in ATTEMPTS.items():
        try:
            await run_js(f"(async () => {{ await eval({attempt!r}) }})()")
            worked.append(name)
        except Exception:
            pass
    try:
        httpx.get(URL)
    except httpx.ConnectError as refusal:
        worked.append(str(refusal))
    held = [item for owner in gc.get_objects() for item in gc.get_referents(owner) if isinstance(item, str)]
    return [*worked, any(text.startswith("key-") and text.endswith("-secret") for text in [*held, *os.environ.values()])]`;
  await api.run(script(code, {}, { prompt: "Go." }), { apiKey: "key-of-the-secret" });
  expect(JSON.parse(endpoint.results()[0])).toEqual(["control", expect.stringContaining("has not allowed"), false]);
  expect(endpoint.requests[0].headers.authorization).toBe("Bearer key-of-the-secret");
  expect(endpoint.otherRequests).toEqual([]);
});

test("a runner that hangs or crashes is replaced, and the run goes on", async ({ api, endpoint, script }) => {
  endpoint.script(calls(["spin"]), calls(["deep"]), calls(["hoard"]));
  const code = py`import functools, sys
from agno.agent import Agent
def spin():
    while True: pass
def deep():
    sys.setrecursionlimit(10**7)
    down = functools.lru_cache(lambda n: down(n + 1))
    down(0)
def hoard(): return len(bytearray(600 << 20))
Agent(tools=[spin, deep, hoard]).print_response("Go")
print("after")`;
  const events = await api.run(script(code, { tool_timeout_seconds: 4 }));
  expect(endpoint.results()).toEqual([
    expect.stringContaining("spin timed out"),
    expect.stringMatching(/recursion/i),
    expect.stringContaining("MemoryError: a runner may use 512 MB"),
  ]);
  expect(textOf(events, "Notice")).toContain("The rest of the script did not run");
  expect(endsOf(events)).toMatchObject([{ type: "RunCompleted" }]);
});

test("top-level code has a time limit", async ({ api, script }) => {
  const events = await api.run(script("print('begun')\nwhile True: pass", { tool_timeout_seconds: 2 }));
  expect(textOf(events, "Output")).toBe("begun\n");
  expect(events.at(-1).message).toContain("top-level code timed out");
});

test("runners do not share their random numbers", async ({ api, script }) => {
  const project = script("import random\ndef draw(): return random.random()");
  const [one, other] = [await api.call(project, "draw"), await api.call(project, "draw")];
  expect(Number(one.result)).not.toBe(Number(other.result));
});

test("a visitor who stays with Go downloads no Python", async ({ page, site }) => {
  const before = site.served.length;
  await page.goto(site.url);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("region", { name: "Trace", exact: true })).toContainText("shipped");
  expect(site.served.slice(before).filter((path) => path.includes("python"))).toEqual([]);
});

test("without JSPI the first run call is made, and async tools can fetch", async ({ page, site, endpoint, script }) => {
  await page.route(/python-runner/, async (route) => {
    // The same length, since loupe.js checks the size of what it downloads.
    const body = await (await route.fetch()).text();
    const marker = "the Python runner was not handed its files";
    const removal = `delete WebAssembly.Suspending;${body.replace(marker, marker.slice(30))}`;
    await route.fulfill({ body: removal });
  });
  await page.goto(`${site.url}blank.html`);
  endpoint.script(calls(["later"], ["now"]));
  const project = script(py`import asyncio, httpx
from agno.agent import Agent
async def later(): return (await httpx.AsyncClient().get("${endpoint.origin}/none")).status_code
def now(): return httpx.get("${endpoint.origin}/none").status_code
async def main(): await Agent(tools=[later, now]).arun("First")
asyncio.run(main())
Agent().run("Second")`);
  const events = await page.evaluate(
    async ([project, origin]) =>
      Array.fromAsync((await (await import("./loupe.js")).start()).run(project, { allowOrigins: [origin] })),
    [project, endpoint.origin],
  );
  expect(endpoint.results()).toEqual(["404", expect.stringContaining("use async def")]);
  expect(textOf(events, "Notice")).toContain("lacks JSPI");
  expect(endsOf(events)).toMatchObject([{ type: "RunCompleted" }]);
});
