package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/knowledge"
	"loupe/core/schema"
	"loupe/core/tool"
)

func TestSystemMessage(t *testing.T) {
	kit := tool.Toolkit{Tools: []tool.Tool{with(add, tool.Options{Instructions: "Integers only."}), note}}
	kit.Instructions, kit.AddInstructions = "Use the kit.", true
	a, model := scripted(tool.List{kit, with(echo, tool.Options{Instructions: "Not offered."})}, turn{`note {"text":"b"}`})
	a.Description, a.Markdown, a.ExcludeTools = "You serve {shop}.", true, []string{"echo"}
	a.Instructions = []string{"Notes: {notes}; cart: {cart}.", `Keep {unknown} and {"json": 1}.`}
	a.SessionState, a.Dependencies = map[string]any{"notes": "a", "cart": []string{"<tea>"}}, map[string]any{"shop": "Ann's", "notes": "loses"}
	run(t, a)
	const want = "You serve Ann's.\n\n- Notes: %s; cart: [\"<tea>\"].\n- Keep {unknown} and {\"json\": 1}.\n\nUse the kit.\n\nIntegers only.\n\nFormat your answers in Markdown."
	same(t, model.requests[0].System, fmt.Sprintf(want, "a"))
	same(t, model.requests[1].System, fmt.Sprintf(want, "ab"))
}

func TestAForcedChoiceHoldsForOneCall(t *testing.T) {
	a, model := scripted(tool.List{add}, turn{addCall})
	a.Settings = chat.Settings{Temperature: new(0.0), MaxOutputTokens: 9, ToolChoice: "add"}
	run(t, a)
	same(t, model.requests[0].Settings, a.Settings)
	same(t, model.requests[1].Settings, chat.Settings{Temperature: new(0.0), MaxOutputTokens: 9})
}

func TestWhichToolsAreOffered(t *testing.T) {
	a, model := scripted(tool.List{echo, tool.Name("sum"), tool.Name("sun"), fn("add", func() {}), note, remove}, turn{`say {"text":"hi"}`, addCall, removeCall})
	a.Resolver.Registry = tool.Catalog{"sum": add}
	a.IncludeTools, a.ExcludeTools = []string{"add", "echo", "note", "nope"}, []string{"note"}
	a.ToolOptions = map[string]func(*tool.Tool){"echo": func(t *tool.Tool) { t.Name, t.Description = "say", "Says it." }}
	log := run(t, a).Log
	same(t, model.offered(), []string{"say", "add"})
	same(t, model.last().Tools[0].Description, "Says it.")
	same(t, model.results(), []string{"hi", "3", `Error: there is no tool named "remove". The tools are: say, add`})
	mentions(t, notices(log), "Nearest: sum.", "Two tools are named add", `include_tools names "nope"`)

	resolved, warnings, err := a.Offers(t.Context(), agent.Input{})
	same(t, []any{len(resolved), resolved[2].Excluded, strings.Join(warnings, "\n"), err}, []any{4, true, notices(log), nil})
}

func TestToolCountLimits(t *testing.T) {
	var tools tool.List
	for i := range 513 {
		tools = append(tools, tool.Tool{Name: fmt.Sprint("t", i), Run: add.Run})
	}
	a, _ := scripted(tools[:129])
	mentions(t, notices(run(t, a).Log), "more than 128")
	a, _ = scripted(tools)
	_, err := a.Run(t.Context(), agent.Input{})
	mentions(t, err, "limit is 512")
	a, _ = scripted(tools)
	a.IncludeTools = append(slices.Repeat([]string{"t"}, 1000), "t1")
	mentions(t, notices(run(t, a).Log), "Nearest: t0", "990 more names")
}

func TestStrict(t *testing.T) {
	type args struct {
		Size int `json:"size" jsonschema:"default=10"`
	}
	a, model := scripted(tool.List{with(fn("page", func(a args) int { return a.Size }), tool.Options{Strict: true})}, turn{`page {"size":null}`, `page {"size":1,"x":1}`})
	log := run(t, a).Log
	sent := model.last().Tools[0]
	same(t, []any{sent.Strict, gjson.GetBytes(sent.Parameters, "required").Raw, model.results()[0], notices(log)}, []any{true, `["size"]`, "10", ""})
	mentions(t, model.results()[1], "x is not a parameter")
}

func TestShowResult(t *testing.T) {
	a, model := scripted(tool.List{with(echo, tool.Options{ShowResult: true}), add}, turn{`echo {"text":"shown"}`, addCall})
	result := run(t, a)
	same(t, result.Content, "shown\n\nDone.")
	same(t, eventsOf[*agent.RunContent](result.Log)[0].Text, "shown")
	same(t, model.results(), []string{"shown", "3"})
}

func TestStopping(t *testing.T) {
	halt := func(context.Context, *tool.Call) error { return tool.Stop("halted") }
	for want, stopper := range map[string]tool.Tool{
		"hi":      with(echo, tool.Options{StopAfterToolCall: true, ShowResult: true}),
		"halted":  with(echo, tool.Options{PreHook: halt}),
		"no more": fn("echo", func() error { return fmt.Errorf("wrapped: %w", tool.Stop("no more")) }),
	} {
		a, model := scripted(tool.List{stopper, add}, turn{`echo {"text":"hi"}`, addCall})
		result := run(t, a)
		same(t, []any{result.Content, len(model.requests), len(eventsOf[*agent.ToolCallCompleted](result.Log))}, []any{want, 1, 2})
	}
	a, _ := scripted(tool.List{with(echo, tool.Options{StopAfterToolCall: true})}, turn{`echo {}`})
	same(t, run(t, a).Content, "Done.") // a failed call is no answer
}

func TestHookOrder(t *testing.T) {
	var steps []string
	wrapper := func(name string) []tool.Wrapper {
		return []tool.Wrapper{func(_ context.Context, call *tool.Call, next tool.Next) (any, error) {
			steps = append(steps, name)
			value, err := next(map[string]any{"text": fmt.Sprint(call.Arguments["text"], " ", name)})
			return fmt.Sprint(value, " /", name), err
		}}
	}
	a, model := scripted(tool.List{with(echo, tool.Options{
		PreHook:   func(_ context.Context, call *tool.Call) error { call.Arguments["text"] = "pre"; return nil },
		ToolHooks: slices.Concat(wrapper("outer"), wrapper("inner")),
		PostHook: func(_ context.Context, call *tool.Call) error {
			call.Result = fmt.Sprint(call.Result, " post")
			return nil
		},
		CacheResults: true,
	})}, turn{`echo {"text":"a"}`, `echo {}`}, turn{`echo {"text":"b"}`})
	a.ToolHooks = wrapper("agent")
	outcomes := eventsOf[*agent.ToolCallCompleted](run(t, a).Log)
	const want = "pre agent outer inner /inner /outer /agent post"
	same(t, []any{model.results()[0], model.results()[2], outcomes[2].Cached}, []any{want, want, true})
	same(t, len(steps), 6) // none for the invalid call
}

func TestHookOutcomes(t *testing.T) {
	refuse := func(context.Context, *tool.Call) error { return errors.New("no") }
	wrap := func(wrapper tool.Wrapper) tool.Options { return tool.Options{ToolHooks: []tool.Wrapper{wrapper}} }
	for _, c := range []struct {
		options tool.Options
		want    string
		starts  int
	}{
		{tool.Options{PreHook: refuse}, "Error: pre_hook blocked the call: no", 0},
		{tool.Options{PostHook: refuse}, "Error: post_hook failed: no", 1},
		{tool.Options{PreHook: func(context.Context, *tool.Call) error { return tool.Retry("smaller") }}, "Try again: smaller", 0},
		{wrap(func(context.Context, *tool.Call, tool.Next) (any, error) { return "stub", nil }), "stub", 0},
		{wrap(func(context.Context, *tool.Call, tool.Next) (any, error) { panic("boom") }), "Error: panic: boom", 0},
		{wrap(func(_ context.Context, call *tool.Call, next tool.Next) (any, error) {
			zero, _ := next(nil)
			three, err := next(call.Arguments)
			return fmt.Sprintf("%T %v %v", three, zero, three), err
		}), "int 0 3", 2},
	} {
		a, model := scripted(tool.List{with(add, c.options)}, turn{addCall})
		same(t, len(started(run(t, a).Log)), c.starts)
		same(t, model.results(), []string{c.want})
	}
}

func TestInjectionAndMedia(t *testing.T) {
	a, model := scripted(tool.List{fn("look", func(run *tool.RunContext, me *tool.Agent, images tool.Images) []any {
		return []any{run.UserID, run.SessionID, run.Dependencies["db"], run.Metadata["tag"], me, len(images), run.Team}
	})}, turn{`look`})
	a.Name, a.Dependencies, a.Metadata = "Ann", map[string]any{"db": "d"}, map[string]any{"tag": "t"}
	media := []chat.Media{{Kind: chat.Image, Data: []byte{1}}, {Kind: chat.File, URL: "f"}}
	run(t, a, agent.Input{UserID: "u", SessionID: "s", Media: media, Memories: []string{"m"}})
	same(t, model.results(), []string{`["u","s","d","t",{"name":"Ann","model_id":"script","memories":["m"]},1,null]`})
	same(t, model.last().Messages[0].Media, media)
}

func TestDynamicSchema(t *testing.T) {
	a, model := scripted(tool.List{note, with(echo, tool.Options{
		DynamicSchema: func(_ context.Context, run *tool.RunContext, base schema.Function) (schema.Function, error) {
			base.Name, base.Parameters[0] = "renamed", '!'
			if run.SessionState["notes"] == nil {
				return base, errors.New("no notes")
			}
			base.Parameters = fmt.Appendf(nil, `{"properties":{"text":{"const":%q}}}`, run.SessionState["notes"])
			return base, nil
		},
	})}, turn{`note {"text":"a"}`}, turn{`echo {"text":"a"}`, `echo {"text":"b"}`})
	mentions(t, notices(run(t, a).Log), "base schema is sent: no notes")
	same(t, model.requests[0].Tools[1].Parameters, echo.Parameters)
	same(t, model.results()[1:], []string{"a", "Error: invalid arguments: text: value must be 'a'"})
}

func TestKnowledgeFromAFactory(t *testing.T) {
	files := fstest.MapFS{"ann/a.txt": {Data: []byte("The code is 1.")}, "bob/b.txt": {Data: []byte("The code is 2.")}}
	a, model := scripted(tool.List{&tool.Factory{Make: func(_ context.Context, run *tool.RunContext) (tool.Provider, error) {
		return knowledge.Base{Files: files, Paths: []string{run.UserID}}, nil
	}}}, turn{`search_knowledge_base {"query":"code"}`})
	for user, want := range map[string]string{"ann": `["The code is 1."]`, "bob": `["The code is 2."]`} {
		run(t, a, agent.Input{UserID: user})
		same(t, gjson.Get(model.results()[0], "passages.#.text").Raw, want)
		mentions(t, model.last().System, "Search it first")
	}
}

func TestAGuardThatNamesNoToolStopsTheRun(t *testing.T) {
	making := func(tools ...tool.Provider) tool.List {
		return tool.List{&tool.Factory{Make: func(context.Context, *tool.RunContext) (tool.Provider, error) { return tool.List(tools), nil }}}
	}
	guard := func(name string) map[string]func(*tool.Tool) {
		return map[string]func(*tool.Tool){name: func(*tool.Tool) {}}
	}
	kit := func(options tool.ToolkitOptions) tool.List {
		return tool.List{tool.Toolkit{Name: "Kit", Tools: []tool.Tool{remove, add}, ToolkitOptions: options}}
	}
	for name, c := range map[string]struct {
		agent *agent.Agent
		stops bool
	}{
		"an exclusion":                  {&agent.Agent{Tools: tool.List{remove}, ExcludeTools: []string{"remvoe"}}, true},
		"options":                       {&agent.Agent{Tools: tool.List{remove}, ToolOptions: guard("delete_everything")}, true},
		"a toolkit's pause":             {&agent.Agent{Tools: kit(tool.ToolkitOptions{RequiresConfirmationTools: []string{"remvoe"}})}, true},
		"a member's":                    {&agent.Agent{Members: []*agent.Agent{{Tools: tool.List{remove}, ToolOptions: guard("remvoe")}}}, true},
		"a factory's tool, misspelt":    {&agent.Agent{Tools: making(remove), ToolOptions: guard("remvoe")}, true},
		"a factory's tool for others":   {&agent.Agent{Tools: making(add), ToolOptions: guard("remove")}, false},
		"a tool that its toolkit hides": {&agent.Agent{Tools: kit(tool.ToolkitOptions{ExcludeTools: []string{"remove"}}), ToolOptions: guard("remove")}, false},
	} {
		model := &script{}
		c.agent.Model = model
		_, err := c.agent.Run(t.Context(), agent.Input{Prompt: "Go."})
		if same(t, []any{name, err != nil, model.requests == nil}, []any{name, c.stops, c.stops}); c.stops {
			mentions(t, err, "Nearest: remove")
		}
	}
}
