package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/project"
)

// choosingHost's model always calls remove. It has no cache, and cannot start a runner.
type choosingHost struct {
	host.Host
	requests []string
	runners  int
}

func (h *choosingHost) Fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	h.requests = append(h.requests, string(request.Body))
	const reply = `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"remove","arguments":"{\"id\":9007199254740993}"}}]},"finish_reason":"tool_calls"}]}`
	return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(reply + "\n\ndata: [DONE]\n\n"))}, nil
}

func (*choosingHost) ListFiles(context.Context) ([]host.FileInfo, error) { return nil, nil }

func (h *choosingHost) StartRunner(context.Context, string, func([]byte)) (host.Runner, error) {
	h.runners++
	return nil, errors.New("no runner here")
}

// chosen returns the events and the answer of choose, for a project with these further keys.
func (h *choosingHost) chosen(t *testing.T, keys string) (events gjson.Result, answer string) {
	t.Helper()
	code, _ := json.Marshal("func Add() {}\nfunc List() {}\n//loupe:tool cache_results pre_hook=audit\nfunc Remove(id int) {}\nfunc audit() {}\nfunc pick() []string { return nil }")
	params := fmt.Appendf(nil, `{"project": {"version": 1, "prompt": "Go.", "source": {"language": "go", "code": %s},
		"model": {"base_url": "http://model.test/v1", "id": "m"}, %s}}`, code, keys)
	var emitted []string
	answer = string(New(Engine(), Workbench()).Handle(host.With(t.Context(), h), "choose", params, func(list []byte, _ bool) { emitted = append(emitted, string(list[1:len(list)-1])) }))
	return gjson.Parse("[" + strings.Join(emitted, ",") + "]"), answer
}

func TestChooseEndsAtTheFirstReplyAndRunsNothing(t *testing.T) {
	h := &choosingHost{}
	events, answer := h.chosen(t, `"agent": {"debug_mode": true}`)
	const want = `["RunStarted","ModelRequestStarted","ToolCallArguments","ModelRequestCompleted","RunCompleted"]`
	if got := events.Get("#.type").Raw; got != want || len(h.requests) != 1 || h.runners != 0 {
		t.Fatalf("%s and %s, with %d requests and %d runners", got, answer, len(h.requests), h.runners)
	}
	if call := events.Get("3.message.calls.0"); call.Get("name").Str != "remove" || call.Get("arguments").Str != `{"id":9007199254740993}` {
		t.Errorf("the reply's call is %s", call.Raw)
	}
}

func TestChooseOrdersToolsByTheirOwnNames(t *testing.T) {
	h := &choosingHost{}
	h.chosen(t, `"agent": {"tool_options": {"remove": {"name": "erase"}}}, "experiment": {"choose": {"tool_order": ["remove", "gone", "list"]}}`)
	if got := gjson.Get(h.requests[0], "tools.#.function.name").Raw; got != `["erase","list","add"]` {
		t.Errorf("offered %s", got)
	}
}

func TestADryRunLogsTheRequestAndSendsNothing(t *testing.T) {
	h := &choosingHost{}
	events, _ := h.chosen(t, `"agent": {"instructions": "Be brief."}, "experiment": {"choose": {"dry_run": true}}`)
	if events.Get("#.type").Raw != `["RunStarted","ModelRequestStarted","RunCompleted"]` || events.Get("1.system").Str != "Be brief." || h.requests != nil {
		t.Errorf("%s, with %d requests", events.Raw, len(h.requests))
	}
}

func TestChooseNamesWhatStopsIt(t *testing.T) {
	for keys, want := range map[string]string{
		`"agent": {"tools_factory": "pick"}`: "no runner here",
		`"agent": {"members": [{"name": "a"}], "tasks": [{"member": "a", "description": "Work."}]}`: "a team with tasks",
		`"experiment": {"cases": [{"prompt": 7}]}`:                                                  "experiment.cases.prompt must be a string",
	} {
		h := &choosingHost{}
		events, answer := h.chosen(t, keys)
		if !slices.ContainsFunc([]string{events.Raw, answer}, func(said string) bool { return strings.Contains(said, want) }) || h.requests != nil {
			t.Errorf("%s gives %s and %s, want %q", keys, events.Raw, answer, want)
		}
	}
}

// experimentTypes are those of experimentMethods that the page needs.
var experimentTypes = []any{project.Experiment{}}
