package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

func proposes(items string) string {
	return fmt.Sprintf(`{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"propose","arguments":%s}}]},"finish_reason":"tool_calls"}`, jsonutil.Must(`{"items":`+items+`}`))
}

func TestATurnIsAskedAgainAndBecomesACase(t *testing.T) {
	h := &choosingHost{}
	events, _ := h.handle(t, "choose", shop(`"agent": {"instructions": "Be brief."}`))
	turn := `"events": ` + strings.ReplaceAll(events.Get("[0,1]").Raw, "model.test", "logged.test")
	_, answer := h.handle(t, "askAgain", shop(`"agent": {}`, turn))
	if got := answer.Get("result.choices").Raw; got != `[{"text":"remove","count":10,"forms":[{"text":"remove {\"id\":9007199254740993}","count":10}]}]` || h.runners != 0 {
		t.Errorf("%s, with %d runners", answer, h.runners)
	}
	if last := h.requests[10]; last.URL != h.requests[0].URL || string(last.Body) != string(h.requests[0].Body) {
		t.Errorf("%s got %s", last.URL, last.Body)
	}
	if _, answer = h.handle(t, "caseAt", "{"+turn+"}"); answer.Raw != `{"result":{"prompt":"Go.","unanswered":true}}` {
		t.Error(answer)
	}
}

func TestACaseKeepsATurnsHistoryWithItsSignatures(t *testing.T) {
	const history = `"messages": [{"role": "user", "content": "Add."}, {"role": "assistant", "tool_calls": [{"id": "c0", "type": "function",
		"function": {"name": "add", "arguments": "{}"}, "extra_content": {"signature":"s"}}]}, {"role": "tool", "tool_call_id": "c0", "content": "Done."}]`
	h := &choosingHost{}
	events, _ := h.handle(t, "choose", shop(history))
	_, made := h.handle(t, "caseAt", `{"events": `+events.Get("[0,1]").Raw+"}")
	_, answer := h.handle(t, "experiment", shop(`"experiment": {"repeats": 1, "concurrency": 1, "cases": [`+made.Get("result.{messages,prompt}").Raw+`],
		"variants": [{"name": "v", "model": {"base_url": "http://other.test/v1", "id": "m"}, "tool_options": {"add": {"name": "put"}}}]}`))
	if len(h.requests) != 3 || string(h.requests[1].Body) != string(h.requests[0].Body) || !strings.Contains(made.Raw, "signature") {
		t.Fatalf("%s gives %s in %s", made, h.requests[0].Body, answer.Get("error"))
	}
	if call := gjson.GetBytes(h.requests[2].Body, "messages.1.tool_calls.0"); call.Get("function.name").Str != "put" || call.Get("extra_content").Exists() {
		t.Errorf("the variant is sent %s", call)
	}
}

func TestADraftSeesHalfOfTheCasesAndIsJudgedOnTheOthers(t *testing.T) {
	const design = `"experiment": {"repeats": 1, "variants": [%s], "cases": [{"prompt": "first", "tool": "add" %s}, {"prompt": "second", "tool": "add"}]}`
	h, params := &choosingHost{}, shop(fmt.Sprintf(design, "", ""))
	items, _ := h.handle(t, "experiment", params)
	h.choice = proposes(`[{"tool":"add","name":"put","description":"Puts."},{"tool":"list","name":"remove"},{"tool":"gone","description":"No."}]`)
	_, answer := h.handle(t, "draftVariant", `{"trials": `+items.Get("#.record").Raw+","+params[1:])
	if sent := string(h.requests[2].Body); !strings.Contains(sent, "first") || strings.Contains(sent, "second") ||
		answer.Get("result").Raw != `{"variant":{"name":"Model's draft 1","tool_options":{"add":{"description":"Puts.","name":"put"}}},"shown":[0]}` {
		t.Fatalf("%s from %s", answer, sent)
	}
	_, answer = h.handle(t, "experiment", shop(fmt.Sprintf(design, answer.Get("result.variant"), `, "shown_to": ["Model's draft 1"]`)))
	if grounds := answer.Get("result.variants.1.comparison.grounds").Str; !strings.Contains(grounds, "on 1 case that it was not drafted from") {
		t.Error(grounds)
	}

	h.choice = proposes(`[{"prompt":"First","tool":"add"},{"prompt":"Hi","tool":"none"},{"prompt":"Show","tool":"list"},{"prompt":"Eh","tool":"gone"}]`)
	_, answer = h.handle(t, "draftCases", params)
	drafts := answer.Get("result").Raw
	if _, answer = h.handle(t, "score", shop(`"experiment": {"cases": `+drafts+`}`)); answer.Get("result.pending").Raw != "0" ||
		drafts != `[{"prompt":"Hi","draft":true},{"prompt":"Show","tool":"list","draft":true}]` {
		t.Error(drafts, answer)
	}
	for _, method := range []string{"draftCases", "draftVariant"} {
		if _, answer = h.handle(t, method, `{"project": {"version": 1}}`); !strings.Contains(answer.Get("error").Str, "simulated and cannot draft") {
			t.Error(answer)
		}
	}
}

func TestApplyingAVariantEditsDocCommentsOrElseTheSettings(t *testing.T) {
	const before = "// Add adds\n// things.\n//\n// Args:\n//   id: Its number.\nfunc Add(id int) {}\n\n//loupe:tool cache_results\nfunc List() {}\n\nfunc Drop() {}\n\n// Old.\nfunc Odd() {}"
	const after = "// Add puts one in.\n//\n// Never two.\n//\n// Args:\n//   id: Its number.\nfunc Add(id int) {}\n\n// Shows all.\n//\n//loupe:tool cache_results\nfunc List() {}\n\n// Drops.\nfunc Drop() {}\n\n// Old.\nfunc Odd() {}"
	const variant = `{"name": "v", "tool_options": {"add": {"name": "put", "description": "Puts one in.\n\nNever two."}, "list": {"description": "Shows all."},
		"drop": {"description": "Drops."}, "odd": {"description": "Returns: a heading."}, "far": {"description": "Away."}}}`
	h, file := &choosingHost{}, `{"version": 1, "imported_tools": [{"name": "far"}], "source": {"language": "go", "code": `+string(jsonutil.Must(before))+`}`
	_, answer := h.handle(t, "applyVariant", `{"variant": `+variant+`, "project": `+file+`}}`)
	changes := gjson.Parse(answer.Get("result.changes_json").Str)
	if changes.Get("source.code").Str != after || changes.Get("agent").Raw != `{"tool_options":{"add":{"name":"put"},"far":{"description":"Away."},"odd":{"description":"Returns: a heading."}}}` {
		t.Fatal(answer)
	}
	_, tested := h.handle(t, "variants", `{"project": `+file+`, "experiment": {"variants": [`+variant+`]}}}`)
	_, applied := h.handle(t, "variants", `{"project": {"version": 1, "imported_tools": [{"name": "far"}], `+changes.Raw[1:]+`}`)
	if key := applied.Get("result.0.key").Str; key == "" || key != tested.Get("result.1.key").Str {
		t.Errorf("it sends %s, but %s was tested", applied, tested)
	}
}

func TestAWholeRunEndsAtAPauseAForbiddenCallOrTheLimitOfTurns(t *testing.T) {
	for keys, want := range map[[2]string]string{
		{`"tool_options": {"remove": {"requires_confirmation": true}}`, `"tool": "remove"`}: `1 right`,
		{`"max_turns": 3`, `"forbidden": ["remove"]`}:                                       `1 forbidden call`,
		{`"max_turns": 3`, `"tool": "remove", "other_calls": true`}:                         `3 run failed`,
	} {
		h := &choosingHost{}
		_, answer := h.handle(t, "experiment", `{"project": {"version": 1, "model": {"base_url": "http://model.test/v1", "id": "m"}, "agent": {`+keys[0]+`},
			"imported_tools": [{"name": "remove", "result": "Gone."}], "experiment": {"repeats": 1, "cases": [
			{"whole_run": true, "messages": [{"role": "user", "content": "Hi."}], "prompt": "Go.", `+keys[1]+`}]}}}`)
		if got := fmt.Sprint(len(h.requests), " ", answer.Get("result.variants.0.tallies.0.trials.0.outcome")); got != want {
			t.Fatalf("%s: got %s, want %s, in %s", keys, got, want, answer)
		}
		if sent := gjson.GetBytes(h.requests[len(h.requests)-1].Body, "messages.#.content").Raw; !strings.HasPrefix(sent, `["Hi.","Go."`) || strings.Count(sent, "Gone.") != len(h.requests)-1 {
			t.Errorf("%s: the last request has %s", keys, sent)
		}
	}
}
