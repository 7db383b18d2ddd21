package service

import (
	"os"
	"strings"
	"testing"
)

func typeScriptFor(t *testing.T, framework string) string {
	t.Helper()
	code, err := os.ReadFile("testdata/typescript/" + framework + ".ts")
	if err != nil {
		t.Fatal(err)
	}
	return string(code)
}

func TestNodeHasLoupesLoopRunAnAgent(t *testing.T) {
	for _, framework := range []string{"ai", "ai_agent", "openai_agents", "langchain", "langgraph"} {
		t.Run(framework, func(t *testing.T) {
			h, code := newNodeHost(t, bookRoom), typeScriptFor(t, framework)
			const keys = confirming + `,"prompt":"Room 4, please."`
			_, events := h.ask("run", code, keys, "")
			want(t, events, "@reverse.0.pending.0.kind", "confirmation", `#(type=="ToolCallStarted")#|#`, "0")
			events = h.approve(code, keys, "", events)
			want(t, events, ending, "RunCompleted", `#(text%"booking*").call_id`, "c1", `#(type=="RunStarted")#|#`, "1")
			if printed := printedIn(events); printed != "booking\n"+booked+" Done.\n" {
				t.Fatalf("printed %q", printed)
			}
			want(t, h.requests[len(h.requests)-1], "messages.#.content", `["You keep a diary.","Room 4, please.",null,"`+booked+`"]`)

			described, _ := h.ask("describe", code, "", "")
			want(t, described, "tools", h.requests[0].Get("tools").Raw, "script.prompt", "Book room 4.", `diagnostics.#(severity!="hint")#`, "[]")
			called, _ := h.ask("call", code, "", `,"name":"book","arguments":"{\"room\":4,\"hours\":2}"`)
			want(t, called, "result", booked)
		})
	}
}

func TestNodeOffersToolsWithNoRunCall(t *testing.T) {
	for framework, runCall := range map[string]string{
		"ai": "const settings", "ai_agent": "const result", "openai_agents": "main();", "langchain": "const result", "mcp": "\x00", "mcp_v1": "\x00",
	} {
		t.Run(framework, func(t *testing.T) {
			code, _, _ := strings.Cut(typeScriptFor(t, framework), runCall)
			const keys = confirming + `,"prompt":"Hello."`
			h := newNodeHost(t, bookRoom)
			_, events := h.ask("run", code, keys, "")
			want(t, events, ending, "RunPaused")
			events = h.approve(code, keys, "", events)
			want(t, events, ending, "RunCompleted", "0.prompt", "Hello.", `#(text%"booking*")#.call_id`, `["c1"]`)
		})
	}
}

func TestNodeLeavesTheCheckOfArgumentsToZod(t *testing.T) {
	for _, framework := range []string{"ai", "ai_agent", "openai_agents", "langchain", "mcp"} {
		t.Run(framework, func(t *testing.T) {
			code := strings.Replace(typeScriptFor(t, framework), `console.log("booking")`, `throw Error("flooded")`, 1)
			_, events := newNodeHost(t, `book {"room":13,"hours":1}`, bookRoom).ask("run", code, `,"prompt":"Go."`, "")
			want(t, events, "@reverse.0.content", "Done.", `#(error%"*unlucky*")#.call_id`, `["c1"]`, `#(error%"*flooded*")#.call_id`, `["c2"]`)
		})
	}
}

func TestNodeKeepsAFrameworksGuard(t *testing.T) {
	const (
		described  = `description: "Book a room.",`
		tripwire   = `inputGuardrails: [{ name: "no", execute: async ({ input }) => ({ tripwireTriggered: input.includes("secret") }) }]`
		refusal    = `inputGuardrails: [{ name: "no", run: async () => ({ behavior: { type: "rejectContent", message: "No." } }) }],`
		middleware = `import { createMiddleware, humanInTheLoopMiddleware, ToolMessage, toolCallLimitMiddleware } from "langchain";`
		blocker    = `createMiddleware({ name: "no", wrapToolCall: ({ toolCall }) => new ToolMessage({ content: "No.", tool_call_id: toolCall.id }) })`
		wrapping   = `import { gateway, wrapLanguageModel } from "ai";`
		censor     = `wrapLanguageModel({ model: gateway("a"), middleware: { wrapGenerate: async ({ doGenerate }) => ({ ...(await doGenerate()), content: [] }) } })`
	)
	for _, c := range []struct{ framework, before, old, new, end string }{
		{"ai", "", described, described + "needsApproval: true,", "RunPaused"},
		{"ai_agent", "", "{ book }", `{ book }, toolApproval: { book: "user-approval" }`, "RunPaused"},
		{"ai", "", "{ book }", `{ book }, toolApproval: { book: "denied" }`, "RunCompleted"},
		{"ai", "", "{ book }", `{ book }, toolApproval: () => "denied"`, "RunCompleted"},
		{"ai", "", "{ book }", `{ book }, activeTools: []`, "RunCompleted"},
		{"ai", wrapping, `"acme/large"`, censor, "RunCompleted"},
		{"openai_agents", "", described, described + "needsApproval: true,", "RunPaused"},
		{"openai_agents", "", described, described + refusal, "RunCompleted"},
		{"openai_agents", "", "[book]", "[book], " + tripwire, "RunError"},
		{"langchain", middleware, "[book]", "[book], middleware: [" + blocker + "]", "RunCompleted"},
		{"langchain", middleware, "[book]", "[book], middleware: [humanInTheLoopMiddleware({ interruptOn: { book: true } })]", "RunPaused"},
		{"langchain", middleware, "[book]", "[book], middleware: [toolCallLimitMiddleware({ runLimit: 0 })]", "RunCompleted"},
	} {
		t.Run(c.framework+" "+c.new, func(t *testing.T) {
			h, code := newNodeHost(t, bookRoom), c.before+strings.Replace(typeScriptFor(t, c.framework), c.old, c.new, 1)
			h.wantGuarded(code, c.end)
		})
	}
}

func TestNodeKeepsAFrameworksLimit(t *testing.T) {
	for _, c := range []struct{ framework, old, new, end string }{
		{"ai", "stepCountIs(5)", "stepCountIs(2)", "RunCompleted"},
		{"openai_agents", "{ context:", "{ maxTurns: 2, context:", "RunError"},
	} {
		h := newNodeHost(t, bookRoom, bookRoom, bookRoom)
		_, events := h.ask("run", strings.Replace(typeScriptFor(t, c.framework), c.old, c.new, 1), "", "")
		if want(t, events, ending, c.end); len(h.requests) != 2 {
			t.Errorf("%s made %d requests", c.framework, len(h.requests))
		}
	}
}

func TestNodeSendsAFrameworksOutputType(t *testing.T) {
	const schema = "z.object({ n: z.number() })"
	for _, c := range []struct{ framework, before, old, new, answer string }{
		{"ai", `import { Output } from "ai";`, "{ book }", "{ book }, output: Output.object({ schema: " + schema + " })", "result.output"},
		{"openai_agents", "", "[book]", "[book], outputType: " + schema, "result.finalOutput"},
		{"langchain", `import { providerStrategy } from "langchain";`, "[book]", "[book], responseFormat: providerStrategy(" + schema + ")", "result.structuredResponse"},
	} {
		h := newNodeHost(t, `{"n":"one"}`, `{"n":1}`)
		code := strings.NewReplacer(c.old, c.new, "console.log(result", "console.log("+c.answer+".n); void (result").Replace(typeScriptFor(t, c.framework))
		_, events := h.ask("run", c.before+code, "", "")
		want(t, events, "@reverse.0.content", `{"n":1}`, `#(type=="Output")#.text`, `["1\n"]`)
	}
}

func TestNodeComparesEachFrameworksSchema(t *testing.T) {
	h := newNodeHost(t)
	compared, _ := h.ask("schemas", typeScriptFor(t, "plain"), "", "")
	golden(t, "testdata/typescript/plain.json", compared.Get("@pretty").Raw)
	compared, _ = h.ask("schemas", typeScriptFor(t, "langchain"), "", "")
	want(t, compared, "columns.#.details.0.name", `["book","book","book","book","book"]`)
}

func TestNodeGoesOnInANewRunner(t *testing.T) {
	code := typeScriptFor(t, "ai")
	_, events := newNodeHost(t, bookRoom).ask("run", code, confirming, "")
	reloaded := newNodeHost(t)
	if printed := printedIn(reloaded.approve(code, confirming, "", events)); printed != "booking\n"+booked+" Done.\n" || len(reloaded.requests) != 1 {
		t.Errorf("the replay made %d requests, and printed %q", len(reloaded.requests), printed)
	}
}
