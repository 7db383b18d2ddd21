package script

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"loupe/core/agent"
)

// approving decides whatever a log is paused at. The script is asked for a second prompt, and then stopped.
func approving(log agent.Log) map[string]agent.Decision {
	answers := map[string]string{"stdin_1": "second", "stdin_2": "stop"}
	decisions := map[string]agent.Decision{}
	if paused, ok := log[len(log)-1].(*agent.RunPaused); ok {
		for _, pending := range paused.Pending {
			if decisions[pending.CallID] = (agent.Decision{Approve: new(true)}); pending.Kind == Stdin {
				decisions[pending.CallID] = agent.Decision{Result: new(answers[pending.CallID])}
			}
		}
	}
	return decisions
}

// finish takes a run that has begun to its end, with a new execution for each pause.
func (c *effects) finish(t *testing.T, log agent.Log) agent.Log {
	t.Helper()
	for range 10 {
		session := New(goScript(c.script), c.request(t))
		err := session.Replay(stored(t, log), approving(log), func(event agent.Event) { log = append(log, event) })
		session.Close()
		if _, paused := log[len(log)-1].(*agent.RunPaused); err != nil || !paused {
			break
		}
	}
	return log
}

// wholeRun returns the history with one more execution of the script.
func (c *effects) wholeRun(t *testing.T, history agent.Log) agent.Log {
	t.Helper()
	log, request := slices.Clip(history), c.request(t)
	request.History = history
	session := New(goScript(c.script), request)
	session.Begin(func(event agent.Event) { log = append(log, event) })
	session.Close()
	return c.finish(t, log)
}

func deedsIn(log agent.Log) (payments int, printed string) {
	for _, event := range log {
		switch event := event.(type) {
		case *agent.ToolCallCompleted:
			payments++
		case *agent.Output:
			printed += event.Text
		}
	}
	return payments, printed
}

func TestALogThatIsCutAnywhereGoesOnFromThere(t *testing.T) {
	history := new(effects).wholeRun(t, nil)
	whole := new(effects).wholeRun(t, history)
	for end := len(history) + 1; end < len(whole); end++ {
		var counts effects
		log := counts.finish(t, slices.Clip(whole[:end]))
		completed, ok := log[len(log)-1].(*agent.RunCompleted)
		paidBefore, _ := deedsIn(whole[len(history):end])
		_, printed := deedsIn(log[len(history):])
		if !ok || completed.Content != "first" || paidBefore+counts.payments != 2 || printed != "ran first. ran second. " {
			t.Errorf("after event %d, a %s: %d payments, %q, and the end %+v", end, whole[end-1].Head().Type, counts.payments, printed, log[len(log)-1])
		}
	}
}

func TestAScriptThatAsksBeforeItRunsKeepsItsHistory(t *testing.T) {
	var counts effects
	log, request := counts.wholeRun(t, nil), counts.request(t)
	earlier := log.Outline().Last().ID
	emit := func(event agent.Event) { log = append(log, event) }
	request.History = log
	session := New(goScript(func(ctx context.Context, s *Session) error {
		_, _ = s.Input(ctx, "", "Ready?")
		return counts.script(ctx, s)
	}), request)
	defer session.Close()
	session.Begin(emit)
	asked := len(log)
	session.Continue(counts.request(t), approving(log), emit) // the page gives a resume no history apart from its events
	for _, event := range log[asked:] {
		if start, ok := event.(*agent.RunStarted); ok && start.PreviousRunID != earlier {
			t.Errorf("the run follows %q instead of %q", start.PreviousRunID, earlier)
		}
	}
}

// A replay that hangs fails as a deadlock of the bubble.
func FuzzReplay(f *testing.F) {
	const start = `{"type":"RunStarted","run_id":"a","prompt":"first"}`
	for _, answer := range []string{`{"type":"Notice"}`, `{"type":"RunPaused","run_id":"b"}`, `{"type":"RunCompleted"}`} {
		recorded, _ := json.Marshal("[" + answer + "]") // strings always encode
		f.Add(`[` + start + `,{"type":"Recorded","run_id":"a","step":"run_1","answer":` + string(recorded) + `}]`)
	}
	f.Add(`[` + start + `,{"type":"Recorded","run_id":"a","step":"fetch_1","answer":"{}"},{"type":"RunStarted","parent_run_id":"a"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		var log agent.Log
		if json.Unmarshal([]byte(text), &log) != nil || len(log) == 0 {
			return
		}
		synctest.Test(t, func(t *testing.T) {
			var last agent.Event
			var counts effects
			session := New(goScript(counts.script), counts.request(t))
			defer session.Close()
			answers := map[string]agent.Decision{"stdin_1": {Result: new("stop")}}
			if session.Replay(log, answers, func(event agent.Event) { last = event }) == nil && !strings.HasPrefix(last.Head().Type, "Run") {
				t.Errorf("the run ends with %+v", last)
			}
		})
	})
}
