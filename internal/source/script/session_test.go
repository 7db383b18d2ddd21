package script

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// goScript is a script written in Go, which speaks to its session directly.
type goScript func(ctx context.Context, s *Session) error

func (goScript) Start(context.Context) error { return nil }
func (goScript) Program() *runner.Program    { return nil }
func (goScript) Close()                      {}

func (g goScript) Execute(ctx context.Context, handler runner.ScriptHandler) (protocol.RunCall, error) {
	session, _ := handler.(*Session)
	return protocol.RunCall{}, g(ctx, session)
}

// payer asks for one payment, and then answers with its prompt.
type payer struct{}

func (payer) Info() chat.ModelInfo { return chat.ModelInfo{ID: "payer"} }

func (payer) Complete(_ context.Context, request chat.Request, _ func(chat.Progress)) (chat.Reply, error) {
	var prompt string
	for _, message := range request.Messages {
		if message.Role == chat.User {
			prompt = message.Text
		}
	}
	if request.Messages[len(request.Messages)-1].Role != chat.User {
		return chat.Reply{Message: chat.Message{Text: prompt}}, nil
	}
	return chat.Reply{Message: chat.Message{Calls: []chat.Call{{ID: "pay_" + prompt, Name: "pay", Arguments: "{}"}}}}, nil
}

// effects counts what must happen once, however often the script is replayed.
type effects struct{ payments, fetches int }

func (c *effects) request(t *testing.T) Request {
	pay := tool.Tool{
		Name: "pay", Options: tool.Options{RequiresConfirmation: true},
		Run: func(context.Context, *tool.Call) (any, error) { c.payments++; return "paid", nil },
	}
	buildAgent := func(call protocol.RunCall, _ bool) (*agent.Agent, agent.Input, diag.List) {
		return &agent.Agent{Model: payer{}, Tools: tool.List{pay}}, agent.Input{Prompt: call.Prompt}, nil
	}
	return Request{Context: t.Context(), BuildAgent: buildAgent, Limit: time.Hour}
}

func (c *effects) script(ctx context.Context, s *Session) error {
	_, err := s.Fetch(protocol.Request{Method: "POST"}, func() (*protocol.Response, error) {
		c.fetches++
		return &protocol.Response{Status: 200}, nil
	})
	for prompt := "first"; err == nil && prompt != "stop"; {
		if _, err = s.Run(ctx, "", protocol.RunCall{Prompt: prompt, Interactive: true}, func(protocol.RunEvent) {}); err == nil {
			s.Print("ran " + prompt + ". ")
			prompt, err = s.Input(ctx, "", "Next?")
		}
	}
	return err
}

// stored returns a log as it comes back from the page.
func stored(t *testing.T, log agent.Log) (again agent.Log) {
	t.Helper()
	encoded, err := json.Marshal(log)
	if err == nil {
		err = json.Unmarshal(encoded, &again)
	}
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func TestNothingHappensTwiceWhicheverPausesAreReplayed(t *testing.T) {
	approve := agent.Decision{Approve: new(true)}
	decisions := []agent.Decision{approve, {Result: new("second")}, approve, {Result: new("stop")}}
	for replays := range 1 << len(decisions) { // a bit for each pause
		var counts effects
		var log agent.Log
		emit := func(event agent.Event) { log = append(log, event) }
		session := New(goScript(counts.script), counts.request(t))
		session.Begin(emit)
		for i, decision := range decisions {
			paused, ok := log[len(log)-1].(*agent.RunPaused)
			if !ok || !session.WaitsAt(stored(t, log)) {
				t.Fatalf("replays %04b: no pause %d; the log ends with %+v", replays, i, log[len(log)-1])
			}
			decided := map[string]agent.Decision{paused.Pending[0].CallID: decision}
			if replays&(1<<i) == 0 {
				session.Continue(counts.request(t), decided, emit)
				continue
			}
			session.Close()
			session = New(goScript(counts.script), counts.request(t))
			if err := session.Replay(stored(t, log), decided, emit); err != nil {
				t.Fatal(err)
			}
		}

		var printed strings.Builder
		var outline []string
		for _, event := range log {
			if output, ok := event.(*agent.Output); ok {
				printed.WriteString(output.Text)
			}
			if head := event.Head(); head.ParentRunID == "" && strings.HasPrefix(head.Type, "Run") {
				outline = append(outline, head.Type)
			}
		}
		want := slices.Concat([]string{"RunStarted"}, slices.Repeat([]string{"RunPaused", "RunContinued"}, len(decisions)), []string{"RunCompleted"})
		if !slices.Equal(outline, want) || counts != (effects{payments: 2, fetches: 1}) || printed.String() != "ran first. ran second. " {
			t.Errorf("replays %04b: got %v, %+v and %q", replays, outline, counts, printed.String())
		}
		if New(goScript(counts.script), counts.request(t)).Replay(stored(t, log), nil, emit) == nil {
			t.Errorf("replays %04b: a completed run was resumed", replays)
		}
	}
}
