package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

// script is a model whose reply depends on the request alone, so that a resumed
// run can use a new one: it gives turn n after the prompt, and then says "Done."
type script struct {
	turns []turn
	// before, unless nil, runs first and may fail the request.
	before func(ctx context.Context, request chat.Request, progress func(chat.Progress)) error

	mu       sync.Mutex
	requests []chat.Request
}

// turn lists calls, each written as "name arguments".
type turn []string

func (s *script) Info() chat.ModelInfo { return chat.ModelInfo{ID: "script"} }

func (s *script) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	if s.before != nil {
		if err := s.before(ctx, request, progress); err != nil {
			return chat.Reply{Status: 500, Raw: "evidence"}, err
		}
	}
	taken := 0
	for _, message := range request.Messages {
		switch message.Role {
		case chat.User:
			taken = 0
		case chat.Assistant:
			taken++
		}
	}
	reply := chat.Reply{FinishReason: "tool_calls", Usage: chat.Usage{Input: 10, Output: 1}}
	if taken >= len(s.turns) {
		progress(chat.Text("Done."))
		reply.Message.Text, reply.FinishReason = "Done.", "stop"
		return reply, nil
	}
	for i, call := range s.turns[taken] {
		name, arguments, _ := strings.Cut(call, " ")
		progress(chat.CallPiece{Index: i, Name: name, Arguments: arguments})
		reply.Message.Calls = append(reply.Message.Calls, chat.Call{Name: name, Arguments: arguments})
	}
	return reply, nil
}

func (s *script) last() chat.Request { return s.requests[len(s.requests)-1] }

// results are the tool messages of the last request.
func (s *script) results() []string {
	var texts []string
	for _, message := range s.last().Messages {
		if message.Role == chat.Tool {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// offered names the tools of the last request.
func (s *script) offered() []string {
	var names []string
	for _, function := range s.last().Tools {
		names = append(names, function.Name)
	}
	return names
}

func scripted(tools tool.List, turns ...turn) (*agent.Agent, *script) {
	model := &script{turns: turns}
	return &agent.Agent{Model: model, Tools: tools}, model
}

func fn(name string, function any, params ...string) tool.Tool {
	return tool.Must(tool.New(name, "", function, params...))
}

func with(t tool.Tool, options tool.Options) tool.Tool {
	t.Options = options
	return t
}

var (
	add    = fn("add", func(a, b int) int { return a + b }, "a", "b")
	echo   = fn("echo", func(text string) string { return text }, "text")
	remove = with(fn("remove", func(path string) string { return "removed " + path }, "path"), tool.Options{RequiresConfirmation: true})
	note   = fn("note", func(run *tool.RunContext, text string) string {
		before, _ := run.SessionState["notes"].(string)
		run.SessionState["notes"] = before + text
		return before + text
	}, "text")

	approve = agent.Decision{Approve: new(true)}
)

const (
	addCall    = `add {"a":1,"b":2}`
	removeCall = `remove {"path":"a"}`
)

func run(t *testing.T, a *agent.Agent, in ...agent.Input) agent.Result {
	t.Helper()
	result, err := a.Run(t.Context(), append(in, agent.Input{Prompt: "Go."})[0])
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// decide answers the pending calls in order, from a log that has been through
// JSON. The result holds the whole log.
func decide(t *testing.T, a *agent.Agent, paused agent.Result, answers ...agent.Decision) agent.Result {
	t.Helper()
	decisions := map[string]agent.Decision{}
	for i, answer := range answers {
		decisions[paused.Pending[i].CallID] = answer
	}
	result, err := agent.Collect(a.Resume(t.Context(), stored(t, paused.Log), decisions))
	if err != nil {
		t.Fatal(err)
	}
	result.Log = slices.Concat(paused.Log, result.Log)
	return result
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatal(args ...any)
	Errorf(format string, args ...any)
}

func stored(t failer, log agent.Log) (read agent.Log) {
	t.Helper()
	data, err := json.MarshalIndent(log, "", " ")
	if err == nil {
		err = json.Unmarshal(data, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func eventsOf[E agent.Event](log agent.Log) []E {
	var found []E
	for _, event := range log {
		if event, ok := event.(E); ok {
			found = append(found, event)
		}
	}
	return found
}

func started(log agent.Log) []string {
	var names []string
	for _, event := range eventsOf[*agent.ToolCallStarted](log) {
		names = append(names, event.Name)
	}
	return names
}

func notices(log agent.Log) string {
	var messages []string
	for _, event := range eventsOf[*agent.Notice](log) {
		messages = append(messages, event.Message)
	}
	return strings.Join(messages, "\n")
}

func sessionOf(t failer, log agent.Log) agent.Session {
	t.Helper()
	session, err := log.Session()
	if err != nil {
		t.Fatal(err)
	}
	return session
}

// same compares by JSON.
func same(t failer, got, want any) {
	t.Helper()
	if got, want := string(jsonutil.Must(got)), string(jsonutil.Must(want)); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is missing from: %v", part, got)
		}
	}
}

// rerunning approves each of the log's last pending calls that was interrupted.
func rerunning(log agent.Log) map[string]agent.Decision {
	decisions := map[string]agent.Decision{}
	if paused, ok := log[len(log)-1].(*agent.RunPaused); ok {
		for _, pending := range paused.Pending {
			if pending.Kind == agent.Interrupted {
				decisions[pending.CallID] = approve
			}
		}
	}
	return decisions
}
