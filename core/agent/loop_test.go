package agent_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
)

var sleep = fn("sleep", func(ctx context.Context, seconds time.Duration) (int, error) {
	select {
	case <-time.After(seconds * time.Second):
		return int(seconds), nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}, "seconds")

func TestCallsRunTogetherAndAnswerInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, model := scripted(tool.List{sleep}, turn{`sleep {"seconds":3}`, `sleep {"seconds":1}`, `sleep {"seconds":2}`})
		start := time.Now()
		result := run(t, a)
		same(t, time.Since(start), 3*time.Second)
		same(t, model.results(), []string{"3", "1", "2"})
		same(t, result.Usage, chat.Usage{Input: 20, Output: 2})
	})
}

func TestFailuresGoBackToTheModel(t *testing.T) {
	tools := tool.List{
		add,
		fn("fail", func() error { return errors.New("out of stock") }),
		fn("crash", func() { panic("boom") }),
		fn("exit", runtime.Goexit),
		fn("odd", func() any { return func() {} }),
		fn("retry", func() error { return tool.Retry("use metres") }),
		fn("spoil", func(run *tool.RunContext) { run.SessionState["f"] = func() {} }),
	}
	for call, want := range map[string]string{
		`ad {}`:               `Error: there is no tool named "ad". The tools are: add, fail,`,
		`add {"a":1,`:         `not valid JSON`,
		`add {"a":1.5,"b":1}`: `Error: invalid arguments: a: got number, want integer`,
		`fail`:                `Error: out of stock`,
		`crash`:               `Error: panic: boom`,
		`exit`:                `goroutine exited`,
		`odd`:                 `JSON cannot carry the result`,
		`retry`:               `Try again: use metres`,
		`spoil`:               `the session state's "f"`,
	} {
		a, model := scripted(tools, turn{call, addCall})
		same(t, run(t, a).Content, "Done.")
		mentions(t, model.results()[0], want)
		same(t, model.results()[1], "3")
	}
}

func TestCoercionIsNoticed(t *testing.T) {
	a, model := scripted(tool.List{add}, turn{`add {"a":"9007199254740993","b":0}`})
	log := run(t, a).Log
	same(t, model.results(), []string{"9007199254740993"})
	same(t, eventsOf[*agent.ToolCallStarted](log)[0].ArgumentsJSON, `{"a":9007199254740993,"b":0}`)
	mentions(t, notices(log), "read a as 9007199254740993")
}

func TestMaxTurns(t *testing.T) {
	for limit, want := range map[int]int{0: 25, 4: 4} {
		a, model := scripted(tool.List{add}, slices.Repeat([]turn{{addCall}}, 30)...)
		a.MaxTurns = limit
		_, err := a.Run(t.Context(), agent.Input{})
		mentions(t, err, "max_turns")
		same(t, len(model.requests), want)
	}
}

func TestToolCallLimit(t *testing.T) {
	a, model := scripted(tool.List{add, remove}, turn{addCall, removeCall}, turn{addCall, addCall})
	a.ToolCallLimit = new(3)
	result := decide(t, a, run(t, a), approve)
	same(t, started(result.Log), []string{"add", "remove", "add"})
	mentions(t, model.results()[3], "limit of 3")
	same(t, []string{model.requests[1].ToolChoice, model.last().ToolChoice, result.Content}, []string{"", "none", "Done."})

	a, model = scripted(tool.List{add}, turn{addCall}, turn{addCall}, turn{addCall})
	a.ToolCallLimit = new(0)
	result, err := a.Run(t.Context(), agent.Input{})
	mentions(t, err, "tool_call_limit")
	same(t, []int{len(model.requests), len(started(result.Log))}, []int{2, 0})
}

func TestTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		deaf := fn("deaf", func(ctx context.Context) { <-release; agent.Printf(ctx, "too late") })
		waiter := fn("waiter", func(ctx context.Context) (string, error) {
			resume := agent.Untimed(ctx)
			time.Sleep(time.Hour)
			resume()
			return "in time", ctx.Err()
		})
		a, model := scripted(tool.List{sleep, deaf, waiter, note}, turn{`sleep {"seconds":6}`, `deaf`, `waiter`, `note {"text":"after an hour"}`})
		a.ToolTimeout = 5 * time.Second
		run(t, a)
		const late = "Error: timed out after 5s (tool_timeout_seconds)"
		same(t, model.results(), []string{late, late, "in time", "after an hour"})
	})
}

func TestCancelLeavesUnfinishedCallsToResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, model := scripted(tool.List{sleep, add, note}, turn{`sleep {"seconds":9}`, addCall, `note {"text":"n"}`})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		result, err := a.Run(ctx, agent.Input{})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		same(t, result.Log[len(result.Log)-1].Head().Type, "RunCancelled")
		same(t, len(eventsOf[*agent.ToolCallCompleted](result.Log)), 1)

		resumed := decide(t, a, decide(t, a, result), approve, approve).Log[len(result.Log):]
		same(t, slices.Sorted(slices.Values(started(resumed))), []string{"note", "sleep"})
		same(t, model.results(), []string{"9", "3", "n"})
	})
}

func TestLeavingTheStreamCancelsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, model := scripted(tool.List{sleep}, turn{`sleep {"seconds":9}`})
		start := time.Now()
		for event, err := range a.Stream(t.Context(), agent.Input{}) {
			if _, ok := event.(*agent.ToolCallStarted); ok || err != nil {
				break
			}
		}
		same(t, []any{time.Since(start), len(model.requests)}, []int{0, 1})
	})
}

func TestModelFailureKeepsItsEvidence(t *testing.T) {
	a, model := scripted(nil)
	refused := errors.New("refused")
	model.before = func(context.Context, chat.Request, func(chat.Progress)) error { return refused }
	result, err := a.Run(t.Context(), agent.Input{})
	failure := eventsOf[*agent.RunError](result.Log)[0]
	same(t, []any{errors.Is(err, refused), failure.Status, failure.Raw, failure.ModelFailed}, []any{true, 500, "evidence", true})

	model.before = nil
	same(t, decide(t, a, result).Content, "Done.")
}

func TestRunsThatCannotStart(t *testing.T) {
	one := func(entry tool.Provider) *agent.Agent { a, _ := scripted(tool.List{entry}); return a }
	for want, a := range map[string]*agent.Agent{
		"no model":            {},
		"session state's":     {Model: &script{}, SessionState: map[string]any{"c": make(chan int)}},
		"1 to 64":             one(fn("two words", func() {})),
		"no Run function":     one(tool.Tool{Name: "idle"}),
		"not valid JSON":      one(tool.Tool{Name: "broken", Parameters: []byte("{")}),
		"only one of":         one(with(add, tool.Options{RequiresConfirmation: true, ExternalExecution: true})),
		`no parameter "pin"`:  one(with(add, tool.Options{UserInputFields: []string{"pin"}})),
		"set up: panic: boom": one(&tool.Factory{Make: func(context.Context, *tool.RunContext) (tool.Provider, error) { panic("boom") }}),
	} {
		result, err := a.Run(t.Context(), agent.Input{})
		mentions(t, err, want)
		same(t, []string{result.Log[0].Head().Type, result.Log[1].Head().Type}, []string{"RunStarted", "RunError"})
	}
}

func TestARunInsideAToolNests(t *testing.T) {
	inner, _ := scripted(tool.List{note}, turn{`note {"text":"private"}`})
	outer, model := scripted(tool.List{fn("ask", func(ctx context.Context) (string, error) {
		agent.Printf(ctx, "asking")
		result, err := inner.Run(ctx, agent.Input{})
		return result.Content, err
	})}, turn{`ask`})
	result := run(t, outer)
	runs, callID := eventsOf[*agent.RunStarted](result.Log), model.last().Messages[2].CallID
	same(t, []string{runs[1].ParentRunID, runs[1].ParentCallID, eventsOf[*agent.Output](result.Log)[0].CallID}, []string{runs[0].RunID, callID, callID})
	same(t, result.Usage.Output, 4)
	same(t, sessionOf(t, result.Log), agent.Session{})
}

func TestCallByHand(t *testing.T) {
	a := &agent.Agent{Tools: tool.List{remove, tool.Tool{Name: "away", Options: tool.Options{ExternalExecution: true}}}, ExcludeTools: []string{"remove"}, ToolCallLimit: new(0)}
	outcome, _, err := a.Call(t.Context(), agent.Input{}, "remove", `{"path":"a"}`)
	same(t, []any{outcome.Text(), err}, []any{"removed a", nil})
	_, _, err = a.Call(t.Context(), agent.Input{}, "away", `{}`)
	mentions(t, err, "only in a run")
}
