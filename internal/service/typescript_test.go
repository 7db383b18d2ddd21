package service

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loupe/internal/jsonutil"
)

var node = interpreters{"typescript", func() *exec.Cmd {
	web, _ := filepath.Abs("../../web")
	return exec.CommandContext(context.Background(), "node", filepath.Join(web, "typescript/native/launch.cjs"), filepath.Join(web, "source.ts"))
}, make(chan *interpreter, 16)}

func newNodeHost(t *testing.T, replies ...string) *pythonHost {
	t.Helper()
	if _, err := os.Stat("../../web/node_modules/sucrase"); err != nil {
		t.Skip("npm has not installed the packages of web/")
	}
	return &pythonHost{interpreters: node, t: t, replies: replies, service: New(Engine(), Workbench())}
}

func TestNodeReadsTypes(t *testing.T) {
	const (
		text   = `{"type":"string"}`
		number = `{"type":"number"}`
		cities = `{"type":"string","enum":["Oslo","Rome"]}`
	)
	h := newNodeHost(t)
	for _, c := range []struct{ before, annotation, schema string }{
		{"", `"Oslo" | "Rome"`, cities},
		{"enum City { A = 'Oslo', B = 'Rome' }", "City", cities},
		{"const enum Level { Low, High }", "Level", `{"type":"integer","enum":[0,1]}`},
		{"const CITIES = ['Oslo', 'Rome'] as const;", "(typeof CITIES)[number]", cities},
		{"const SIZES = { Oslo: 1, Rome: 3 };", "keyof typeof SIZES", cities},
		{"type City = 'Oslo' | 'Bonn' | 'Rome';", "Exclude<City, 'Bonn'>", cities},
		{"", "string | null", `{"anyOf":[` + text + `,{"type":"null"}]}`},
		{"", "readonly string[]", `{"type":"array","items":` + text + `}`},
		{"", "Record<string, number>", `{"type":"object","additionalProperties":` + number + `}`},
		{"", "Date", `{"type":"string","format":"date-time"}`},
		{"type ID = string & { __brand: 'id' };", "ID", text},
		{"/** @integer\n @minimum 1 */ type Count = number;", "Count", `{"type":"integer","minimum":1}`},
		{"interface A { a: string }\ninterface B extends A {\n  b?: number; // Bee.\n  c: Date }", "Omit<B, 'c'>",
			`{"type":"object","properties":{"a":` + text + `,"b":{"type":"number","description":"Bee."}},"required":["a"]}`},
		{"type Box<T> = { item: T };", "Partial<Box<string>>", `{"type":"object","properties":{"item":` + text + `}}`},
		{"interface Tree { children: Tree[] }", "Tree", `{"$ref":"#/$defs/Tree"}`},
	} {
		described, _ := h.ask("describe", c.before+"\nexport function f(x: "+c.annotation+") {}", "", "")
		want(t, described, "diagnostics", "[]", "tools.0.function.parameters.properties.x", c.schema)
	}
}

func TestNodeReadsParameters(t *testing.T) {
	const function = `{"name":"find","description":"Find it.","parameters":{"type":"object","properties":` +
		`{"city":{"type":"string","description":"Where."},"days":{"type":"number","default":2}},"required":["city"]}}`
	h := newNodeHost(t)
	for _, code := range []string{
		"/** Find it.\n * @param city - Where.\n * @example find('Oslo')\n */\nexport const find = (city: string, days = 2) => [city, days];",
		"// Find it.\nasync function f(\n  city: string, // Where.\n  days: number = 2,\n) { return [city, days] }\nexport { f as find };",
		"interface Query {\n  /** Where. */\n  city: string\n  days?: number\n}\n/** Find it. */\nexport function find({ city, days = 2 }: Query) { return [city, days] }",
		"/**\n * Find it.\n * @param {Object} query\n * @param {string} query.city Where.\n * @param {number} [query.days]\n */\nexport function find({ city, days = 2 }) { return [city, days] }",
		"/**\n * Find it.\n * @param {string} city Where.\n */\nfunction find(city, days = 2) { return [city, days] }\nmodule.exports = { find };",
		"```ts\r\n/** Find it. @param city Where. */\r\nexport default function find(city: string, days = 2) { return [city, days] }\r\n```",
	} {
		described, _ := h.ask("describe", code, "", "")
		want(t, described, "diagnostics", "[]", "tools.#.function", "["+function+"]")
		called, _ := h.ask("call", code, "", `,"name":"find","arguments":"{\"city\":\"Oslo\"}"`)
		want(t, called, "result", `["Oslo",2]`)
	}
}

func TestNodeReportsAFaultAtItsLine(t *testing.T) {
	h := newNodeHost(t)
	for code, message := range map[string]string{
		"export function f(\n  done: () => void) {}":                                    "JSON cannot carry a function",
		"interface A {\n  seen: Set<string> }\nexport function f(a: A) {}":              "JSON cannot carry Set<string>",
		"export function f(\n  a: Missing) {}":                                          "the source does not declare",
		"const a = 1;\nconst b = ;":                                                     "SyntaxError",
		"interface A { a: 1 }\nnull.x;":                                                 "TypeError",
		"async function main() {\n  await 1; throw Error('late') }\nmain()":             "late",
		"\nimport pad from 'no-such-package';":                                          "no-such-package",
		"import { nope } from 'zod';\nnope();":                                          "zod has no export named nope",
		"\nnamespace N { export const a = 1 }":                                          "namespace",
		"\n//loupe:tool requires_confirmation\nfunction f() {}":                         "applies to nothing",
		"//loupe:tool require_confirmation\nexport function f() {}":                     "requires_confirmation",
		"console.log('no key');\nprocess.exit(3)":                                       "process.exit(3). It printed: no key",
		"import { tool } from 'ai';\nconst f = tool({ parameters: {}, execute() {} });": "inputSchema",
	} {
		described, _ := h.ask("describe", code, "", "")
		want(t, described, fmt.Sprintf(`diagnostics.#(message%%"*%s*")#.[severity,line]`, message), `[["error",2]]`)
	}
}

func TestNodeCarriesValues(t *testing.T) {
	for _, c := range []struct{ function, arguments, told string }{
		{"(x: { at: Date[] }) => x.at[0].getUTCFullYear()", `{"x":{"at":["2031-05-17T09:30:00Z"]}}`, "2031"},
		{"(x: Date) => x", `{"x":"2031-02-30T00:00:00Z"}`, "x must be a date"},
		{"(x: number) => x", `{"x":9007199254740993}`, "cannot hold 9007199254740993"},
		{"(x: string) => x", `{"x":"9007199254740993"}`, "9007199254740993"},
		{"(...x: number[]) => x.length", `{"x":[1,2]}`, "2"},
		{"() => ({ a: new Set([1]), b: new Map([['k', 2n]]), c: NaN })", "{}", `{"a":[1],"b":{"k":2},"c":"NaN"}`},
		{"async function* () { yield 'a'; yield 'b' }", "{}", "ab"},
		{"() => { const a = []; a.push(a); return a }", "{}", "which did run"},
		{"() => 'é'.repeat(1 << 20)", "{}", "[cut: the result has 2097152 bytes"},
		{"() => g();\ntype T = 1;\nfunction g() { throw new RangeError('no') }", "{}", "RangeError: no (line 3 in g, called from line 1 in f)"},
		{"() => new Promise(() => setTimeout(() => { throw Error('stray') }))", "{}", "stray"},
		{"(q: z.infer<typeof Q>) => q;\nimport { z } from 'zod';\nconst Q = z.object({ n: z.int().default(4) });", "{}", `{"n":4}`},
	} {
		called, _ := newNodeHost(t).ask("call", "export const f = "+c.function, "", `,"name":"f","arguments":`+string(jsonutil.Must(c.arguments)))
		if told := called.Get("result").Str + called.Get("error").Str; !strings.Contains(told, c.told) {
			t.Errorf("%s gave %.200q, want %q", c.function, told, c.told)
		}
	}
}

func TestNodeRunsHooksWithTheSession(t *testing.T) {
	const code = `import { type RunContext, Stop } from "loupe";
//loupe:tool tool_hooks=twice
export function add(n: number, run: RunContext) { return (run.sessionState.sum += n); }
function double(call) { call.arguments.n *= 2; }
async function twice(call, next, run) { await next(); return [await next({ n: 1 }), run.userId]; }
function finish(call) { throw new Stop(JSON.stringify(call.result)); }`
	const keys = `,"prompt":"Go.","user_id":"ann","session_state":{"sum":10},` +
		`"agent":{"tool_options":{"add":{"pre_hook":"double","post_hook":"finish"}}}`
	h := newNodeHost(t, `add {"n":3}`)
	_, events := h.ask("run", code, keys, "")
	want(t, events, "@reverse.0.content", `[17,"ann"]`)
	want(t, h.requests[0], "tools.0.function.parameters.required", `["n"]`)
}

func TestNodeCutsWhatACallPrints(t *testing.T) {
	const code = `export function shout() { for (let i = 0; i < 1e5; i++) console.log("line", i); }`
	_, events := newNodeHost(t, "shout {}").ask("run", code, `,"prompt":"Go."`, "")
	if printed := printedIn(events); len(printed) > 65<<10 || !strings.HasSuffix(printed, "[cut: a call may print 64 KB]\n") {
		t.Errorf("printed %d bytes", len(printed))
	}
}

func TestNodeWritesNothingWhileDescribing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "made")
	code := fmt.Sprintf("import { writeFile } from 'node:fs/promises';\nawait writeFile(%q, '');\nexport function f() {}", path)
	described, _ := newNodeHost(t).ask("describe", code, "", "")
	want(t, described, "diagnostics.#.[severity,line]", `[["warning",2]]`, "tools.#.function.name", `["f"]`)
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was written")
	}
}

func TestNodeNamesATypeAsTheOutputSchema(t *testing.T) {
	const code = "import { z } from 'zod';\ninterface Plain { n: number }\nconst Even = z.object({ n: z.number().refine((n) => n % 2 === 0, 'is odd') });"
	for name, answer := range map[string]string{"Plain": `{"n":1}`, "Even": `{"n":2}`} {
		h := newNodeHost(t, `{"n":"one"}`, `{"n":1}`, `{"n":2}`)
		_, events := h.ask("run", code, `,"prompt":"Go.","agent":{"output_schema":"`+name+`"}`, "")
		want(t, events, "@reverse.0.content", answer)
	}
}

func TestNodePausesAtAQuestion(t *testing.T) {
	const code = `import { createInterface } from "node:readline/promises";
import { generateText } from "ai";
const prompt = await createInterface({ input: process.stdin }).question("You: ");
await generateText({ model: "m", prompt });`
	h := newNodeHost(t)
	_, events := h.ask("run", code, "", "")
	want(t, events, "@reverse.0.pending.0.kind", "stdin")
	decision := fmt.Sprintf(`,"events":%s,"decisions":{%s:{"result":"Hello."}}`, events.Raw, events.Get("@reverse.0.pending.0.call_id").Raw)
	_, events = h.ask("resume", code, "", decision)
	want(t, events, ending, "RunCompleted")
	want(t, h.requests[0], "messages.0.content", "Hello.")
}

func TestNodeLinksTheSchemaToTheSource(t *testing.T) {
	const origins = `tools.0.origins.#.[pointer,spans.#.line]`
	h := newNodeHost(t)
	advice, _ := h.ask("lint", "/** Gö.\n * @param a One.\n * @param gone Two. */\nexport function f(\n  a: string) {}", "", "")
	want(t, advice, origins, `[["/name",[4]],["/description",[1]],["/parameters/properties/a",[5,2]]]`, `findings.#(message%"*gone*")#|#`, "1")
	advice, _ = h.ask("lint", typeScriptFor(t, "openai_agents"), "", "")
	want(t, advice, origins, `[["/name",[5]],["/description",[6]],["/parameters/properties/room",[7]],["/parameters/properties/hours",[7]]]`)
}

func TestNodeSendsOnlyDefaultsThatAreWrittenOut(t *testing.T) {
	const code = `enum E { A = "a" }
const LIMIT = 3, SECRET = process.env.PATH;
export function f(a = LIMIT, b: E = E.A, c: string = SECRET) {}`
	described, _ := newNodeHost(t).ask("describe", code, "", "")
	want(t, described, "tools.0.function.parameters.properties.@values.#.default", `[3,"a"]`)
}
