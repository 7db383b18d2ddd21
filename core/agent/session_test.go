package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

func TestParallelCallsLoseNoUpdate(t *testing.T) {
	a, model := scripted(tool.List{note}, slices.Repeat(turn{`note {"text":"a"}`, `note {"text":"b"}`}, 10))
	a.SessionState = map[string]any{"notes": ">"}
	var runs sync.WaitGroup
	for range 4 { // nor do runs see each other's
		runs.Go(func() {
			result, _ := a.Run(t.Context(), agent.Input{})
			same(t, sessionOf(t, result.Log).State["notes"], ">"+strings.Repeat("ab", 10))
		})
	}
	runs.Wait()
	same(t, model.results()[:2], []string{">a", ">ab"})
}

func TestSessionChangesAreLoggedAndInherited(t *testing.T) {
	a, _ := scripted(tool.List{fn("change", func(run *tool.RunContext) {
		delete(run.SessionState, "gone")
		run.SessionState["new"] = true
		run.Agent.Memories = append(run.Agent.Memories, "tea")
	})}, turn{`change`})
	a.SessionState = map[string]any{"gone": 1, "id": int64(9007199254740993)}
	log := run(t, a).Log
	same(t, string(jsonutil.Must(eventsOf[*agent.ToolCallCompleted](log)[0].Changes)), `{"set":{"new":true},"removed":["gone"],"memories":["tea"]}`)

	start := func(in agent.Input) string {
		return string(jsonutil.Must(eventsOf[*agent.RunStarted](run(t, a, in).Log)[0].Session))
	}
	same(t, start(agent.Input{History: stored(t, log)}), `{"session_state":{"id":9007199254740993,"new":true},"memories":["tea"]}`)
	same(t, start(agent.Input{History: log, SessionState: map[string]any{"own": 1}, Memories: []string{}}), `{"session_state":{"own":1}}`)
}

func spoken(request chat.Request) []string {
	var texts []string
	for _, message := range request.Messages {
		texts = append(texts, string(message.Role)+" "+message.Text)
	}
	return texts
}

func TestHistory(t *testing.T) {
	a, model := scripted(nil)
	var log agent.Log
	for _, prompt := range []string{"1", "2", "3"} {
		log = append(log, run(t, a, agent.Input{Prompt: prompt, History: log}).Log...)
	}
	same(t, spoken(model.last()), []string{"user 1", "assistant Done.", "user 2", "assistant Done.", "user 3"})

	a, model = scripted(nil, turn{`get_chat_history {"num_chats":2}`, `get_chat_history`})
	a.HistoryRuns, a.ReadChatHistory = new(1), true
	run(t, a, agent.Input{Prompt: "4", History: log})
	same(t, spoken(model.requests[0]), []string{"user 3", "assistant Done.", "user 4"})
	same(t, model.results()[0], `[{"role":"user","content":"2"},{"role":"assistant","content":"Done."},{"role":"user","content":"3"},{"role":"assistant","content":"Done."}]`)
	mentions(t, model.results()[1], `"content":"1"`)
}

func TestFollowingUpOnARunWithoutAnAnswer(t *testing.T) {
	paused, _ := scripted(tool.List{remove}, turn{removeCall})
	stopped, _ := scripted(tool.List{with(add, tool.Options{StopAfterToolCall: true})}, turn{addCall})
	failingAfter := func(text chat.Text) *agent.Agent {
		return &agent.Agent{Model: &script{before: func(_ context.Context, _ chat.Request, progress func(chat.Progress)) error {
			progress(text)
			return errors.New("cut")
		}}}
	}
	for first, want := range map[*agent.Agent][]string{
		paused:               {"user 1", "assistant ", "tool Error: the run ended before this call began.", "assistant (The run ended without an answer.)", "user 2"},
		stopped:              {"user 1", "assistant ", "tool 3", "assistant 3", "user 2"},
		failingAfter("Half"): {"user 1", "assistant Half", "user 2"},
		failingAfter(""):     {"user 2"},
	} {
		result, _ := first.Run(t.Context(), agent.Input{Prompt: "1"})
		a, model := scripted(nil)
		run(t, a, agent.Input{Prompt: "2", History: result.Log})
		same(t, spoken(model.last()), want)
	}
}

func TestLargeIntegersSurviveJavaScript(t *testing.T) {
	const id = "9007199254740993"
	keep := fn("keep", func(run *tool.RunContext) { run.SessionState["kept"] = []any{run.SessionState["given"]} })
	a, _ := scripted(tool.List{keep}, turn{`keep`})
	encoded, _ := json.Marshal(run(t, a, agent.Input{SessionState: map[string]any{"given": json.Number(id)}}).Log)
	var floats any
	var log agent.Log
	_ = json.Unmarshal(encoded, &floats)
	encoded, _ = json.Marshal(floats)
	if err := json.Unmarshal(encoded, &log); err != nil {
		t.Fatal(err)
	}
	same(t, sessionOf(t, log).State, json.RawMessage(`{"given":`+id+`,"kept":[`+id+`]}`))
}
