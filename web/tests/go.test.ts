// Typed-in Go, through loupe.js: what it can do, and what it cannot break.
import { expect, test, textOf } from "./support/fixtures";
import { CORS, calls, listen, raw } from "./support/servers";

const MODERN = `package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

type Level int

const (
	Low Level = iota + 1
	High
)

type Shout string

func (s *Shout) UnmarshalText(text []byte) error { *s = Shout(strings.ToUpper(string(text))); return nil }

type Money int

func (m Money) MarshalJSON() ([]byte, error) { return json.Marshal(fmt.Sprintf("%d kr", m)) }

type Node struct {
	Value    int    \`json:"value"\`
	Children []Node \`json:"children,omitempty"\`
}

type Query struct {
	Text  Shout     \`json:"text"\`
	Limit int       \`json:"limit" jsonschema:"default=10"\`
	Level Level     \`json:"level"\`
	At    time.Time \`json:"at"\`
}

func Ask(q Query) (map[string]any, error) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	return map[string]any{"text": q.Text, "limit": q.Limit, "hour": q.At.In(oslo).Hour(), "cost": Money(q.Level)}, err
}

func Total(tree Node, extra ...int) int {
	sum := tree.Value + len(extra)
	for _, child := range tree.Children {
		sum += Total(child)
	}
	return sum
}

func largest[T cmp.Ordered](values []T) T { return slices.Max(values) }

func Words(text string) string {
	counts := map[string]int{}
	var mu sync.Mutex
	var all sync.WaitGroup
	for _, word := range regexp.MustCompile(\`\\w+\`).FindAllString(text, -1) {
		all.Go(func() { mu.Lock(); defer mu.Unlock(); counts[word]++ })
	}
	all.Wait()
	return fmt.Sprint(slices.Sorted(maps.Keys(counts)), largest(slices.Collect(maps.Values(counts))))
}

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

test("modern Go runs with the standard packages", async ({ api, endpoint }) => {
  endpoint.script(
    calls(
      ["ask", { text: "hei", level: 2, at: "2026-07-01T10:00:00Z" }],
      ["total", { tree: { value: 1, children: [{ value: 2, children: [{ value: 4 }] }] }, extra: [0, 0] }],
      ["words", { text: "b a b" }],
      ["echo", '{"id":9007199254740993}'],
    ),
  );
  const events = await api.run(api.project(MODERN));
  expect(events.at(-1)).toMatchObject({ type: "RunCompleted", content: "Done.", usage: { input: 40, output: 10 } });
  expect(endpoint.results()).toEqual([
    '{"cost":"2 kr","hour":12,"limit":10,"text":"HEI"}',
    "9",
    "[a b] 2",
    "9007199254740993",
  ]);
});

test("calls of a turn run side by side, and each keeps its own output", async ({ api, endpoint }) => {
  endpoint.script(calls(["chatter", { name: "a" }], ["chatter", { name: "b" }]));
  const events = await api.run(api.project(MODERN));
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
    await api.call(api.project(MODERN), "copy", { from: "./notes/a.txt", to: "../b.txt" }, { files }),
  ).toMatchObject({ result: "null" });
  expect(await api.changedFiles()).toMatchObject({ "b.txt": "blåbær" });
  expect((await api.call(api.project(MODERN), "copy", { from: "c.txt", to: "d" })).error).toContain(
    "c.txt: file does not exist",
  );
});

test("every request can be rebuilt from the log, byte for byte", async ({ api, endpoint }) => {
  const refusal = raw(400, '{"error":{"message":"unknown field stream_options"}}');
  endpoint.script(calls(["echo", { id: 1 }]), refusal, calls(["echo", { id: 2 }]));
  const project = api.project(MODERN, { instructions: "Be <brief>.", temperature: 0.5, extra_body: { seed: 1 } });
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

test("compile errors have their lines, and no request is made", async ({ api, endpoint }) => {
  const project = api.project(
    'import "os/exec"\n\nfunc A() int {\n\treturn strings.Count("a", "b")\n}\n\nfunc B() int { return "x" }\n',
  );
  expect(await api.check(project)).toMatchObject([
    { line: 1, message: expect.stringContaining("os/exec is not available") },
    { line: 4, column: 9, message: 'undefined: strings; add import "strings"' },
    { line: 7, severity: "error" },
  ]);
  endpoint.script();
  expect((await api.run(project)).at(-1)).toMatchObject({
    type: "RunError",
    message: expect.stringContaining("line 4: undefined"),
  });
  expect(endpoint.requests).toEqual([]);
});

const UNRULY = `package tools

import (
	"fmt"
	"os"
	"strings"
	"time"
)

var count int

func Count() int { count++; return count }
func Index(i int) int {
	return []int{1}[i]
}
func Exit() { os.Exit(3) }
func Spin() { for {} }
func Nap() string { time.Sleep(10 * time.Millisecond); return "rested" }
func Hoard() {
	var all [][]byte
	for { all = append(all, make([]byte, 32<<20)) }
}
func Dive(n int) int { return Dive(n+1) + 1 }
func Background() { go func() { panic("behind your back") }(); time.Sleep(time.Second) }
func Babble() { for range 100_000 { fmt.Println("blah") } }
func Huge() string { return strings.Repeat("é", 2<<20) }
func Leave() { go Spin() }
func Spill() error { return os.WriteFile("a.bin", make([]byte, 150<<20), 0o600) }
`;

for (const [tool, args, cause] of [
  ["index", { i: 5 }, /panic at line 14: .*index out of range \[5\]/],
  ["exit", {}, /os\.Exit\(3\)/],
  ["hoard", {}, /out of memory \(a runner may use 512 MB\)/],
  ["spill", {}, /a\.bin: the file is larger than the limit of 50 MB/],
  ["dive", { n: 0 }, /recursion is too deep/],
  ["background", {}, /behind your back/],
]) {
  test(`the cause is named and the run goes on after ${tool}`, async ({ api, endpoint }) => {
    endpoint.script(calls([tool, args]), calls(["nap"]));
    expect((await api.run(api.project(UNRULY))).at(-1).type).toBe("RunCompleted");
    expect(endpoint.results()).toEqual([expect.stringMatching(cause), "rested"]);
  });
}

test("output and results are cut with a mark", async ({ api, endpoint }) => {
  endpoint.script(calls(["babble"], ["huge"]));
  const printed = textOf(await api.run(api.project(UNRULY)), "Output");
  expect(printed).toMatch(/\[cut: a call may print 64 KB\]\n$/);
  expect(printed.length).toBeLessThan(66_000);
  expect(endpoint.results()[1]).toMatch(/^é+\n\[cut: the result has 4194304 bytes, and the limit is 1 MB\]$/);
});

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

test("top-level code that panics or never ends fails the run", async ({ api }) => {
  const failure = async (code) =>
    (await api.run(api.project(`${code}\nfunc A() {}`, { tool_timeout_seconds: 1 }))).at(-1).message;
  expect(await failure('func init() { panic("no config") }')).toMatch(/top-level code failed: .*no config/);
  expect(await failure("func init() { for {} }")).toMatch(/top-level code timed out/);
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
  expect((await api.resume({ version: 1 }, [{ type: "Nonsense" }], {})).at(-1).message).toContain("unknown type");
  expect((await api.resume({ version: 1 }, [], {})).at(-1).message).toContain("no run to resume");
  const deep = `func A() int { return ${"(".repeat(50_000)}1${")".repeat(50_000)} }`;
  expect((await api.describe(api.project(deep))).diagnostics[0].message).toContain("nested");
});
