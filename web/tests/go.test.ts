// Typed-in Go, through loupe.js. The interpreter's own logic is tested natively, in package gointerp.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test, textOf } from "./support/fixtures";
import { CORS, calls, listen, raw } from "./support/servers";

const PROGRAMS = new URL("../../internal/source/golang/gointerp/testdata/programs/", import.meta.url);

test("programs print in the browser what they print when compiled", async ({ api, endpoint }) => {
  const compiled = execFileSync("go", ["run", "."], { cwd: fileURLToPath(PROGRAMS), encoding: "utf8" });
  for (const file of ["astype.go", "control.go", "library.go", "types.go"]) {
    const code = readFileSync(new URL(file, PROGRAMS), "utf8");
    const { tools } = await api.describe(api.project(code));
    const names = [...code.matchAll(/^func ([A-Z]\w*)/gm)].map((match) => match[1]);
    endpoint.script(...tools.map((tool) => calls([tool.function.name])));
    const printed = textOf(await api.run(api.project(code)), "Output");
    const sections = compiled.split("=== main.").filter((section) => names.includes(section.split("\n")[0]));
    expect(sections).not.toEqual([]);
    expect(printed).toBe(sections.map((section) => section.replace(/.*\n/, "")).join(""));
  }
});

const EVERYDAY = `package tools

import (
	"fmt"
	"log"
	"os"
	"time"
)

func Chatter(name string) []string {
	fmt.Println("out", name)
	time.Sleep(20 * time.Millisecond)
	fmt.Fprintln(os.Stderr, "err", name)
	log.SetFlags(0)
	log.Print("log ", name)
	return nil
}

func Copy(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
}

func Echo(id int64) int64 { return id }
`;

test("calls of a turn run side by side, and each keeps its own output", async ({ api, endpoint }) => {
  endpoint.script(calls(["chatter", { name: "a" }], ["chatter", { name: "b" }]));
  const events = await api.run(api.project(EVERYDAY));
  const [a, b] = events.filter((event) => event.type === "ToolCallStarted");
  const printedBy = (call) =>
    textOf(
      events.filter((event) => event.call_id === call.call_id),
      "Output",
    );
  expect([printedBy(a), printedBy(b)]).toEqual(["out a\nerr a\nlog a\n", "out b\nerr b\nlog b\n"]);
  expect(events.indexOf(b)).toBeLessThan(events.findIndex((event) => event.type === "ToolCallCompleted"));
  expect(endpoint.results()).toEqual(["[]", "[]"]);
});

test("os reads and writes the workspace", async ({ api }) => {
  const files = { "notes/a.txt": "blåbær" };
  expect(
    await api.call(api.project(EVERYDAY), "copy", { from: "./notes/a.txt", to: "../b.txt" }, { files }),
  ).toMatchObject({ result: "null" });
  expect(await api.changedFiles()).toMatchObject({ "b.txt": "blåbær" });
  expect((await api.call(api.project(EVERYDAY), "copy", { from: "c.txt", to: "d" })).error).toContain(
    "c.txt: file does not exist",
  );
});

test("every request can be rebuilt from the log, byte for byte", async ({ api, endpoint }) => {
  const refusal = raw(400, '{"error":{"message":"unknown field stream_options"}}');
  endpoint.script(calls(["echo", { id: 1 }]), refusal, calls(["echo", { id: 2 }]));
  const project = api.project(EVERYDAY, { instructions: "Be <brief>.", temperature: 0.5, extra_body: { seed: 1 } });
  const first = await api.run(project);
  const second = await api.run({ ...project, prompt: "Again." }, { history: first });
  const log = [...first, ...second];
  const rebuilt = [];
  for (const [i, event] of log.entries()) {
    if (event.type === "ModelRequestStarted" || event.changed)
      rebuilt.push((await api.request(log.slice(0, i + 1))).body);
  }
  expect(rebuilt).toEqual(endpoint.requests.map(({ body }) => body));
  expect(endpoint.requests.at(-1).messages.at(-2)).toEqual({ role: "assistant", content: "Done." });
});

test("a source that does not compile has its line, and no request is made", async ({ api, endpoint }) => {
  const project = api.project('\nfunc A() int { return strings.Count("a", "b") }');
  expect(await api.check(project)).toMatchObject([{ line: 2, column: 23, severity: "error" }]);
  endpoint.script();
  expect((await api.run(project)).at(-1)).toMatchObject({
    type: "RunError",
    message: expect.stringContaining("line 2: undefined"),
  });
  expect(endpoint.requests).toEqual([]);
});

const UNRULY = `package tools

import "time"

var count int

func Count() int { count++; return count }
func Spin() { for {} }
func Nap() string { time.Sleep(10 * time.Millisecond); return "rested" }
func Hoard() {
	var all [][]byte
	for { all = append(all, make([]byte, 32<<20)) }
}
func Dive(n int) int { if n == 0 { return 0 }; return Dive(n-1) + 1 }
func Background() { go func() { panic("behind your back") }(); time.Sleep(time.Second) }
func Leave() { go Spin() }
`;

for (const [tool, args, cause] of [
  ["hoard", {}, /out of memory \(a runner may use 512 MB\)/],
  ["dive", { n: -1 }, /recursion is too deep/],
  ["background", {}, /behind your back/],
]) {
  test(`the cause is named and the run goes on after ${tool}`, async ({ api, endpoint }) => {
    endpoint.script(calls([tool, args]), calls(["dive", { n: 5000 }]));
    expect((await api.run(api.project(UNRULY))).at(-1).type).toBe("RunCompleted");
    expect(endpoint.results()).toEqual([expect.stringMatching(cause), "5000"]);
  });
}

test("an endless call is blamed, its neighbours fail by name, and the runner starts afresh", async ({
  api,
  endpoint,
}) => {
  endpoint.script(calls(["count"], ["nap"], ["spin"], ["count"]), calls(["count"]));
  const events = await api.run(api.project(UNRULY, { tool_timeout_seconds: 2 }), { restart: true });
  const [first, nap, spin, queued, fresh] = endpoint.results();
  expect([first, fresh]).toEqual(["1", "1"]);
  expect(nap).toMatch(/^rested$|nap did not finish: .*because spin timed out/);
  expect(spin).toMatch(/spin timed out after 2s/);
  expect(queued).toMatch(/count did not finish: .*because spin timed out/);
  expect(textOf(events, "Notice")).toContain("the runner was restarted");
});

test("a goroutine left spinning is named as the cause", async ({ api, endpoint }) => {
  endpoint.script(calls(["leave"]), calls(["count"]));
  await api.run(api.project(UNRULY, { tool_timeout_seconds: 2 }));
  expect(endpoint.results()[1]).toContain("earlier code left running");
});

test("cancelling stops an endless call", async ({ api, endpoint }) => {
  endpoint.script(calls(["spin"]));
  expect((await api.run(api.project(UNRULY), { abortAfter: "ToolCallStarted" })).at(-1).type).toBe("RunCancelled");
  expect(await api.call(api.project(UNRULY), "nap")).toMatchObject({ result: "rested" });
});

test("top-level code that never ends fails the run", async ({ api }) => {
  const events = await api.run(api.project("func init() { for {} }\nfunc A() {}", { tool_timeout_seconds: 1 }));
  expect(events.at(-1).message).toMatch(/top-level code timed out/);
});

const FETCHING = `package tools

import (
	"io"
	"net/http"
	"strings"
)

func Post(url string) (string, error) {
	response, err := http.Post(url, "text/plain", strings.NewReader("hello"))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response.Status + " " + string(body), err
}
`;

test("net/http reaches only allowed origins, redirects included, and never with the key", async ({ api, endpoint }) => {
  const reached = [];
  const other = await listen(
    (request, response) => reached.push(request.url) && response.writeHead(200, CORS).end("other"),
  );
  endpoint.script();
  endpoint.routes = {
    "/echo": (response, body) => raw(201, body)(response),
    "/here": raw(307, "", { location: "/echo" }),
    "/away": raw(307, "", { location: `${other.origin}/target` }),
  };
  const post = (path, allowOrigins) =>
    api.call(
      api.project(FETCHING),
      "post",
      { url: endpoint.origin + path },
      { allowOrigins, apiKey: "sk-planted-key" },
    );

  expect((await post("/echo", [])).error).toContain(`has not allowed tools to reach ${endpoint.origin}`);
  expect(endpoint.otherRequests).toEqual([]);
  expect((await post("/here", [endpoint.origin])).result).toBe("201 Created hello");
  expect((await post("/away", [endpoint.origin])).error).toContain("may redirect to an origin that is not allowed");
  expect(reached).toEqual([]);
  expect((await post("/away", [endpoint.origin, other.origin])).result).toBe("200 OK other");
  expect(JSON.stringify(endpoint.otherRequests)).not.toContain("planted");
  other.close();
});

test("bad input gives diagnostics or an error event, never a throw", async ({ api }) => {
  for (const [project, cause] of [
    [null, "must be a JSON object"],
    [{ version: 2 }, "newer than this Loupe"],
    [{ version: 1, agent: { max_turns: "many" } }, "agent.max_turns must be a whole number"],
  ]) {
    expect((await api.describe(project)).diagnostics[0].message).toContain(cause);
    expect(await api.run(project)).toMatchObject([
      { type: "RunError", run_id: expect.any(String), message: expect.stringContaining(cause) },
    ]);
    expect((await api.call(project, "a")).error).toContain(cause);
  }
  expect((await api.resume({ version: 1 }, [{ type: "Notice", message: 1 }], {})).at(-1).message).toContain("event 1");
  expect((await api.resume({ version: 1 }, [], {})).at(-1).message).toContain("no run to resume");
  const deep = `func A() int { return ${"(".repeat(50_000)}1${")".repeat(50_000)} }`;
  expect((await api.describe(api.project(deep))).diagnostics[0].message).toContain("nested");
});
