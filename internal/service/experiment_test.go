package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/experiment"
	"loupe/internal/host"
	"loupe/internal/project"
)

// choosingHost's model calls remove, unless it has another choice. It has no cache, and cannot start a runner.
type choosingHost struct {
	host.Host
	choice   string
	mu       sync.Mutex
	requests []fetch.Request
	runners  int
}

const removes = `{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"remove","arguments":"{\"id\":9007199254740993}"}}]},"finish_reason":"tool_calls"}`

func (h *choosingHost) Fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, request)
	reply := `data: {"choices":[` + cmp.Or(h.choice, removes) + "]}\n\ndata: [DONE]\n\n"
	return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(reply))}, nil
}

func (*choosingHost) ListFiles(context.Context) ([]host.FileInfo, error) { return nil, nil }

func (h *choosingHost) StartRunner(context.Context, string, func([]byte)) (host.Runner, error) {
	h.runners++
	return nil, errors.New("no runner here")
}

func (h *choosingHost) handle(t *testing.T, method, params string) (items, answer gjson.Result) {
	t.Helper()
	var emitted []string
	answer = gjson.ParseBytes(New(Workbench()).Handle(host.With(t.Context(), h), method, []byte(params), func(list []byte, _ bool) { emitted = append(emitted, string(list[1:len(list)-1])) }))
	return gjson.Parse("[" + strings.Join(emitted, ",") + "]"), answer
}

// shop returns the parameters for a project with these further keys, and then any further parameters.
func shop(keys string, more ...string) string {
	code, _ := json.Marshal("func Add() {}\nfunc List() {}\n//loupe:tool cache_results pre_hook=audit\nfunc Remove(id int) {}\nfunc audit() {}\nfunc pick() []string { return nil }")
	return fmt.Sprintf(`{%s}`, strings.Join(append(more, fmt.Sprintf(`"project": {"version": 1, "prompt": "Go.", "source": {"language": "go", "code": %s},
		"model": {"base_url": "http://model.test/v1", "id": "m"}, %s}`, code, keys)), ","))
}

func TestChooseEndsAtTheFirstReplyAndRunsNothing(t *testing.T) {
	h := &choosingHost{}
	events, answer := h.handle(t, "choose", shop(`"agent": {}`))
	const want = `["RunStarted","ModelRequestStarted","ToolCallArguments","ModelRequestCompleted","RunCompleted"]`
	if got := events.Get("#.type").Raw; got != want || len(h.requests) != 1 || h.runners != 0 {
		t.Fatalf("%s and %s, with %d requests and %d runners", got, answer, len(h.requests), h.runners)
	}
	if call := events.Get("3.message.calls.0"); call.Get("name").Str != "remove" || call.Get("arguments").Str != `{"id":9007199254740993}` {
		t.Errorf("the reply's call is %s", call.Raw)
	}
}

func TestATrialSendsWhatARunWouldAndAVariantChangesThat(t *testing.T) {
	h := &choosingHost{}
	params := shop(`"agent": {"instructions": "Be brief.", "max_tokens": 9, "tool_options": {"remove": {"description": "Kept."}}},
		"experiment": {"repeats": 1, "concurrency": 1, "cases": [{"prompt": "Go.", "tool": "remove", "arguments": {"id": 9007199254740993}}], "variants": [
		{"name": "v", "instructions": [], "tool_options": {"remove": {"name": "erase"}}, "tool_order": ["remove", "gone", "list"]},
		{"name": "skips", "exclude_tools": ["remove"], "skip_excluded_cases": true}, {"name": "faulty", "exclude_tools": ["lsit"]}]}`)
	h.handle(t, "choose", params)
	items, answer := h.handle(t, "experiment", params)
	if len(h.requests) != 3 || string(h.requests[0].Body) != string(h.requests[1].Body) || h.runners != 0 {
		t.Fatalf("%s, with %d requests and %d runners", answer, len(h.requests), h.runners)
	}
	if got := gjson.GetBytes(h.requests[2].Body, "[messages.#,tools.#.function.name,tools.0.function.description]").Raw; got != `[1,["erase","list","add"],"Kept."]` {
		t.Errorf("the variant sends %s", got)
	}
	if got := answer.Get("result.variants.[#.accuracy,1.tallies.0.trials.0.chosen]").Raw; got != `[[1,0],"remove (not offered)"]` || !strings.Contains(answer.Get("result.variants.3.fault").Str, "lsit") {
		t.Errorf("%s in %s", got, answer)
	}
	if _, again := h.handle(t, "experiment", `{"trials": `+items.Get("#.record").Raw+","+params[1:]); again.Raw != answer.Raw || len(h.requests) != 3 {
		t.Errorf("from the kept trials: %s, with %d requests", again, len(h.requests))
	}
}

func TestACasesMessagesComeBeforeItsPrompt(t *testing.T) {
	const messages = `{"role":"system","content":"It is noon."},{"role":"user","content":"Add."},` +
		`{"role":"assistant","content":null,"tool_calls":[{"id":"c0","type":"function","function":{"name":"add","arguments":"{}"}}]},` +
		`{"role":"tool","tool_call_id":"c0","content":"Done."}`
	h := &choosingHost{}
	h.handle(t, "experiment", shop(`"experiment": {"repeats": 1, "cases": [{"messages": [`+messages+`], "prompt": "Go."}]}`))
	const shape = "#.[role,content,tool_call_id,tool_calls.0.id,tool_calls.0.function]"
	got, want := gjson.GetBytes(h.requests[0].Body, "messages."+shape).Raw, gjson.Get("["+messages+`,{"role":"user","content":"Go."}]`, shape).Raw
	if strings.Replace(got, `"assistant",""`, `"assistant",null`, 1) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAReplyThatIsCutOffIsWrong(t *testing.T) {
	whole := strings.Replace(removes, `:"tool_calls"`, `:"length"`, 1)
	for _, choice := range []string{whole, strings.Replace(whole, "993}", "", 1), `{"delta":{"content":"I"},"finish_reason":"length"}`, `{"delta":{},"finish_reason":"length"}`} {
		_, answer := (&choosingHost{choice: choice}).handle(t, "experiment", shop(`"experiment": {"repeats": 6, "cases": [{"prompt": "Go.", "tool": "remove"}]}`))
		if got := answer.Get("result.[pending,variants.0.accuracy,variants.0.tallies.0.trials.5.outcome]").Raw; got != `[0,0,"cut off"]` {
			t.Errorf("%s gives %s", choice, answer)
		}
	}
}

func TestAnEndpointGetsOnlyTheKeyOfItsOrigin(t *testing.T) {
	const second = "sk-second-0123456789"
	h := &choosingHost{choice: `{"delta":{"content":"` + second + `"},"finish_reason":"stop"}`}
	items, _ := h.handle(t, "experiment", shop(`"experiment": {"repeats": 1, "concurrency": 1, "cases": [{"prompt": "Go."}], "variants": [
		{"name": "a", "model": {"base_url": "http://model.test/v2", "id": "m"}}, {"name": "b", "model": {"base_url": "https://Other.test:443/v1", "id": "m"}},
		{"name": "c", "model": {"base_url": "http://model.test:81/v1", "id": "m"}}, {"name": "d", "model": {"base_url": "http://other.test/v1", "id": "m"}}]}`,
		`"options": {"apiKey": "sk-first"}, "keys": {"https://other.test": {"apiKey": "`+second+`"}}`))
	for i, want := range []string{"sk-first", "sk-first", second, "", ""} {
		if sent := fmt.Sprint(h.requests[i].Header); !strings.Contains(sent, want) || strings.Count(sent, "sk-") != min(len(want), 1) {
			t.Errorf("%s got %s", h.requests[i].URL, sent)
		}
	}
	if strings.Contains(items.Raw, second) {
		t.Errorf("a key is in %s", items.Raw)
	}
}

func TestResultsOfVersion1OpenWhole(t *testing.T) {
	file, err := os.ReadFile("../../web/tests/testdata/results-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	stored, h := gjson.ParseBytes(file), &choosingHost{}
	records := stored.Get(`trials.#.{"variant":0.0,"case":0.1,"repeat":0.2,"trial":1}`)
	params := `{"project": ` + stored.Get("project").Raw + `, "trials": %s}`
	_, answer := h.handle(t, "score", fmt.Sprintf(params, records.Raw))
	if got := answer.Get("result.variants.0.figures").Raw; got != `["50 %","5–95 %","","1","2","0","1","20 → 5","150 ms"]` {
		t.Errorf("%s in %s", got, answer)
	}
	_, answer = h.handle(t, "trialRequest", fmt.Sprintf(params, records.Get("[1]").Raw))
	if got := gjson.Get(answer.Get("result.body").Str, "[messages.#.content,max_tokens,max_completion_tokens]").Raw; got != `[["It is noon.","Add 5."],9]` {
		t.Errorf("%s in %s", got, answer)
	}
}

func TestAnExperimentNamesWhatStopsIt(t *testing.T) {
	for keys, want := range map[string]string{
		`"agent": {"tools_factory": "pick"}`: "no runner here",
		`"agent": {"members": [{"name": "a"}], "tasks": [{"member": "a", "description": "Work."}]}`:                        "a team with tasks",
		`"experiment": {"cases": [{"prompt": 7}]}`:                                                                         "experiment.cases.prompt must be a string",
		`"experiment": {"repeats": 100, "cases": [{"prompt": "Go."}], "variants": [{}` + strings.Repeat(",{}", 199) + `]}`: "20100 trials, and the limit is 20000",
	} {
		h := &choosingHost{}
		if _, answer := h.handle(t, "experiment", shop(keys)); !strings.Contains(answer.Get("error").Str, want) || h.requests != nil {
			t.Errorf("%.80s gives %s, want %q", keys, answer, want)
		}
	}
}

// experimentTypes are those of experimentMethods that the page needs.
var experimentTypes = []any{project.Experiment{}, experiment.Prepared{}, ExperimentProgress{}, experiment.Spread{}, experiment.DraftedVariant{}, AppliedVariant{}}
