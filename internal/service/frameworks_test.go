package service

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	bookRoom   = `book {"room":4,"hours":2}`
	booked     = "Ann has room 4 for 2"
	confirming = `,"agent":{"tool_options":{"book":{"requires_confirmation":true}}}`
	ending     = "@reverse.0.type"
)

func scriptFor(t *testing.T, framework string) string {
	t.Helper()
	code, err := os.ReadFile("testdata/frameworks/" + framework + ".py")
	if err != nil {
		t.Fatal(err)
	}
	return string(code)
}

// approve resumes at the pause with which events end, and returns the whole log.
func (h *pythonHost) approve(code, keys, options string, events gjson.Result) gjson.Result {
	h.t.Helper()
	id := events.Get("@reverse.0.pending.0.call_id").Raw
	_, more := h.ask("resume", code, keys, fmt.Sprintf(`,"events":%s,"decisions":{%s:{"approve":true}}%s`, events.Raw, id, options))
	return gjson.Get("["+events.Raw+","+more.Raw+"]", "@flatten")
}

func TestLoupesLoopRunsAFrameworksAgent(t *testing.T) {
	for _, framework := range []string{"langchain", "langgraph", "openai_agents", "pydantic_ai", "smolagents"} {
		t.Run(framework, func(t *testing.T) {
			h, code := newPythonHost(t, bookRoom), scriptFor(t, framework)
			const keys = confirming + `,"prompt":"Room 4, please."`
			_, events := h.ask("run", code, keys, "")
			want(t, events, "@reverse.0.pending.0.kind", "confirmation", `#(type=="ToolCallStarted")#|#`, "0")
			events = h.approve(code, keys, "", events)
			want(t, events, ending, "RunCompleted", "@reverse.0.content", "Done.", `#(text%"booking*").call_id`, "c1", `#(type=="RunStarted")#|#`, "1")
			if printed := printedIn(events); printed != "booking\n"+booked+" Done.\n" {
				t.Errorf("printed %q", printed)
			}
			want(t, h.requests[len(h.requests)-1], "messages.#.content", `["You keep a diary.","Room 4, please.",null,"`+booked+`"]`)

			described, _ := h.ask("describe", code, "", "")
			want(t, described, "tools", h.requests[0].Get("tools").Raw, "script.prompt", "Book room 4.", "details.0.dynamic", "false")
			want(t, described, `diagnostics.#(severity!="hint")#`, "[]", `diagnostics.#(message%"Loupe's loop runs*")#|#`, "1")
		})
	}
}

func TestAFrameworksToolCanBeCalledByHand(t *testing.T) {
	for _, framework := range []string{"langchain", "langgraph", "openai_agents", "pydantic_ai", "smolagents", "fastmcp", "mcp"} {
		t.Run(framework, func(t *testing.T) {
			called, _ := newPythonHost(t).ask("call", scriptFor(t, framework), "", `,"name":"book","arguments":"{\"room\":4,\"hours\":2}"`)
			want(t, called, "result", booked)
		})
	}
}

func TestAServersToolsAreOffered(t *testing.T) {
	for _, framework := range []string{"fastmcp", "mcp"} {
		t.Run(framework, func(t *testing.T) {
			_, events := newPythonHost(t, bookRoom, bookRoom).ask("run", scriptFor(t, framework), `,"prompt":"Go."`, "")
			want(t, events, ending, "RunCompleted", `#(type=="ToolCallCompleted")#.result`, `["`+booked+`","`+booked+`"]`, `#(type=="Output")#.call_id`, `["c1","c2"]`)
		})
	}
}

func TestAnAgentThatIsNeverRunGetsTheProjectsPrompt(t *testing.T) {
	for framework, runCall := range map[string]string{"langchain": "state =", "openai_agents": "result =", "pydantic_ai": "result =", "smolagents": "answer ="} {
		t.Run(framework, func(t *testing.T) {
			h := newPythonHost(t)
			code, _, _ := strings.Cut(scriptFor(t, framework), runCall)
			_, events := h.ask("run", code, `,"prompt":"Hello."`, "")
			want(t, events, ending, "RunCompleted", "0.prompt", "Hello.")
			want(t, h.requests[0], "tools.#.function.name", `["book"]`)
		})
	}
}

// wantGuarded checks that a run ends so, and that its tool runs only once a pause is approved.
func (h *pythonHost) wantGuarded(code, end string) {
	h.t.Helper()
	const keys = `,"prompt":"A secret room."`
	_, events := h.ask("run", code, keys, "")
	if want(h.t, events, ending, end); strings.Contains(printedIn(events), "booking") {
		h.t.Error("the tool ran")
	}
	if end == "RunPaused" {
		if printed := printedIn(h.approve(code, keys, "", events)); printed != "booking\n"+booked+" Done.\n" {
			h.t.Errorf("once approved, it printed %q", printed)
		}
	}
}

func TestAFrameworksGuardHolds(t *testing.T) {
	const (
		tripwire = "import agents\n@agents.input_guardrail\ndef no(_, __, text): return agents.GuardrailFunctionOutput(None, 'secret' in text)\n"
		refusal  = "import agents\n@agents.tool_input_guardrail\ndef no(_): return agents.ToolGuardrailFunctionOutput.reject_content('No.')\n"
		blocker  = "from langchain.agents import middleware as m\nfrom langchain.messages import ToolMessage\n" +
			"@m.wrap_tool_call\ndef no(request, _): return ToolMessage('No.', tool_call_id=request.tool_call['id'])\n"
	)
	for _, c := range []struct{ framework, before, old, new, end string }{
		{"openai_agents", "", "@function_tool", "@function_tool(needs_approval=True)", "RunPaused"},
		{"openai_agents", tripwire, "tools=[book]", "tools=[book], input_guardrails=[no]", "RunError"},
		{"openai_agents", refusal, "@function_tool", "@function_tool(tool_input_guardrails=[no])", "RunCompleted"},
		{"langchain", blocker, "tools=[book]", "tools=[book], middleware=[no]", "RunCompleted"},
		{"langchain", blocker, "tools=[book]", "tools=[book], middleware=[m.HumanInTheLoopMiddleware({'book': True})]", "RunPaused"},
		{"langchain", blocker, "tools=[book]", "tools=[book], middleware=[m.ToolCallLimitMiddleware(run_limit=0)]", "RunCompleted"},
		{"langchain", "", "tools=[book]", "tools=[book], interrupt_before=['tools']", "RunCompleted"},
		{"pydantic_ai", "", "@agent.tool", "@agent.tool(requires_approval=True)", "RunPaused"},
		{"pydantic_ai", "from pydantic_ai import UsageLimits\n", `deps="Ann"`, `deps="Ann", usage_limits=UsageLimits(tool_calls_limit=0)`, "RunError"},
	} {
		t.Run(c.new, func(t *testing.T) {
			h, code := newPythonHost(t, bookRoom), c.before+strings.Replace(scriptFor(t, c.framework), c.old, c.new, 1)
			h.wantGuarded(code, c.end)
		})
	}
}

func TestAHandWrittenLoopDrivesItself(t *testing.T) {
	for _, loop := range []string{
		"chat(gpt.chat.completions.create)", "chat(chunked)",
		"responses(gpt.responses.create)", "responses(streamed(gpt.responses.stream, 'get_final_response'))",
		"messages(claude.messages.create)", "messages(streamed(claude.messages.stream, 'get_final_message'))",
	} {
		t.Run(loop, func(t *testing.T) {
			h := newPythonHost(t, `book {"room":"four"}`)
			_, events := h.ask("run", scriptFor(t, "clients")+"print("+loop+")", "", "")
			want(t, events, `#(type!="Recorded")#|#(type!="ToolCallArguments")#|#(type!="Output")#.type`, `["RunStarted","ModelRequestStarted","ModelRequestCompleted",`+
				`"ToolCallCompleted","ModelRequestStarted","RunContent","ModelRequestCompleted","RunCompleted"]`, `#(type=="Output").text`, "Done.\n")
			want(t, h.requests[len(h.requests)-1], "model", "m", "tools.0.function.parameters.properties.room.type", "integer",
				"messages.#.content", `["You keep a diary.","Book room 4.",null,"room 'four'"]`)
		})
	}
}

func TestAReplaySendsAndCallsNothingTwice(t *testing.T) {
	for name, code := range map[string]string{"by hand": scriptFor(t, "clients") + "print(chat(chunked))", "agent": scriptFor(t, "pydantic_ai")} {
		t.Run(name, func(t *testing.T) {
			h := newPythonHost(t, `book {"room":4}`, `book {"room":5}`)
			_, whole := h.ask("run", code, "", "")
			events := whole.Array()
			for cut := 1; cut < len(events); cut++ {
				kept := gjson.Parse(whole.Raw[:events[cut].Index-1] + "]")
				if last := kept.Get(ending).Str; last == "ToolCallStarted" || last == "Output" && kept.Get("@reverse.0.call_id").Exists() {
					continue // which pauses as interrupted
				}
				h.requests = h.requests[:kept.Get(`#(type=="ModelRequestCompleted")#|#`).Int()]
				_, rest := h.ask("resume", code, "", `,"events":`+kept.Raw)
				if want(t, rest, ending, "RunCompleted"); len(h.requests) != 3 || printedIn(kept)+printedIn(rest) != printedIn(whole) {
					t.Fatalf("cut at %d: %d requests, and it printed %q then %q", cut, len(h.requests), printedIn(kept), printedIn(rest))
				}
			}
		})
	}
}

func TestStepStopsBeforeEachRequestAndCall(t *testing.T) {
	const options = `,"options":{"step":true}`
	h, code := newPythonHost(t, bookRoom), scriptFor(t, "openai_agents")
	_, events := h.ask("run", code, "", options)
	for range 3 {
		events = h.approve(code, "", options, events)
	}
	want(t, events, ending, "RunCompleted", `#(type=="RunPaused")#.pending.0.name`, `["","book",""]`)
}

func TestMessagesThatAScriptWroteAreSent(t *testing.T) {
	h := newPythonHost(t, "One.")
	_, events := h.ask("run", scriptFor(t, "clients")+`
said = [ASKED, {"role": "assistant", "content": "Which day?"}, {"role": "user", "content": "Monday."}]
said += [gpt.chat.completions.create(model="x", messages=said, logprobs=True).choices[0].message, {"role": "user", "content": "Thanks."}]
gpt.chat.completions.create(model="x", messages=said)`, "", "")
	want(t, events, ending, "RunCompleted", `#(message%"*not pass logprobs*")#|#`, "1")
	want(t, h.requests[1], "messages.#.content", `["Book room 4.","Which day?","Monday.","One.","Thanks."]`)
}

func TestAGuardOnAToolThatTheScriptExecutesIsAnError(t *testing.T) {
	h := newPythonHost(t)
	_, events := h.ask("run", scriptFor(t, "clients")+"chat(chunked)", confirming, "")
	if message := events.Get("@reverse.0.message").Str; !strings.Contains(message, "cannot apply requires_confirmation") || h.requests != nil {
		t.Errorf("got %q after %d requests", message, len(h.requests))
	}
}

func TestEachFrameworksSchemaIsCompared(t *testing.T) {
	compared, _ := newPythonHost(t).ask("schemas", scriptFor(t, "plain"), "", "")
	golden(t, "testdata/frameworks/plain.json", compared.Get("@pretty").Raw)
}

func TestAVariantSendsExactlyAColumnsSchema(t *testing.T) {
	h := newPythonHost(t)
	compared, _ := h.ask("schemas", scriptFor(t, "plain"), "", "")
	for _, detail := range compared.Get("columns.#.details.0").Array() {
		const keys = `,"experiment":{"variants":[{"name":"v","tool_options":{%s:{"definition":%s}}}]}`
		prepared, _ := h.ask("variants", scriptFor(t, "plain"), fmt.Sprintf(keys, detail.Get("key").Raw, detail.Get("function_json").Raw), "")
		want(t, prepared, "1.framing.tools_json", "["+detail.Get("function_json").Str+"]")
	}
	described, _ := h.ask("describe", "", `,"agent":{"tool_options":{"book":{"definition":"{"}}}`, "")
	want(t, described, `diagnostics.#(message%"*definition*")#.severity`, `["error"]`)
}

func TestAnEditedResultReachesTheModel(t *testing.T) {
	for name, code := range map[string]string{"by hand": scriptFor(t, "clients") + "print(chat(chunked))", "agent": scriptFor(t, "langchain")} {
		t.Run(name, func(t *testing.T) {
			h := newPythonHost(t, `book {"room":4}`)
			_, events := h.ask("run", code, "", "")
			reply := slices.IndexFunc(events.Array(), func(e gjson.Result) bool { return e.Get("type").Str == "ModelRequestCompleted" })
			forked, _ := h.ask("fork", code, "", fmt.Sprintf(`,"events":%s,"change":{"reply":%d,"call_id":"c1","result":"Full."}`, events.Raw, reply))
			_, rest := h.ask("resume", code, "", `,"events":`+forked.Raw)
			want(t, rest, ending, "RunCompleted", `#(text%"booking*")#|#`, "0")
			want(t, h.requests[len(h.requests)-1], "messages.3.content", "Full.")
		})
	}
}

func TestTheLoopGoesOnAfterAToolFails(t *testing.T) {
	for _, framework := range []string{"langchain", "openai_agents", "pydantic_ai", "smolagents", "fastmcp"} {
		t.Run(framework, func(t *testing.T) {
			h := newPythonHost(t, `book {"room":"four"}`, bookRoom)
			code := strings.Replace(scriptFor(t, framework), `print("booking")`, `raise ValueError("flooded")`, 1)
			_, events := h.ask("run", code, `,"prompt":"Go."`, "")
			want(t, events, ending, "RunCompleted", `#(error%"*room*")#.call_id`, `["c1"]`, `#(error%"*flooded*")#.call_id`, `["c2"]`)
		})
	}
}

func TestAHandoffChangesTheAgentWithinTheRun(t *testing.T) {
	h := newPythonHost(t, "transfer_to_clerk {}", bookRoom)
	code := strings.Replace(scriptFor(t, "openai_agents"), "run_sync(agent,", `run_sync(Agent(name="Desk", instructions="Route.", handoffs=[agent]),`, 1)
	_, events := h.ask("run", code, "", "")
	want(t, events, "@reverse.0.content", "Done.", `#(type=="RunStarted")#|#`, "1", `#(system)#.system`, `["Route.","You keep a diary."]`, `#(call_id=="c2")#.result`, `["`+booked+`"]`)
}

func TestAFollowUpHasTheConversation(t *testing.T) {
	h, code := newPythonHost(t, bookRoom, "First."), scriptFor(t, "pydantic_ai")
	_, events := h.ask("run", code, "", "")
	h.ask("run", code, `,"prompt":"Again."`, `,"options":{"history":`+events.Raw+"}")
	want(t, h.requests[len(h.requests)-1], "messages.#.content", `["You keep a diary.","Book room 4.",null,"`+booked+`","First.","Again."]`)
}
