package agent_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/tool"
)

func TestConfirmation(t *testing.T) {
	a, model := scripted(tool.List{remove, add}, turn{removeCall, addCall, `remove {"path":"b"}`, `remove {}`})
	result := run(t, a)
	same(t, []any{len(result.Pending), result.Pending[0].Kind, result.Pending[0].ArgumentsJSON}, []any{2, "confirmation", `{"path":"a"}`})

	result = decide(t, a, result, agent.Decision{Result: new("not an approval")})
	mentions(t, notices(result.Log), "does not answer a pause for confirmation")
	same(t, []any{len(result.Pending), started(result.Log)}, []any{2, []string{"add"}})

	result = decide(t, a, decide(t, a, result, approve), agent.Decision{Approve: new(false), Note: "keep b"})
	same(t, started(result.Log), []string{"add", "remove"})
	same(t, model.results(), []string{
		"removed a", "3", "Error: the user rejected this call, so it did not run. Their note: keep b", "Error: invalid arguments: missing property 'path'",
	})
}

func TestAPendingCallStaysPendingIfItsToolChanges(t *testing.T) {
	before, _ := scripted(tool.List{remove}, turn{removeCall})
	after, _ := scripted(tool.List{with(remove, tool.Options{})}, turn{removeCall})
	same(t, len(decide(t, after, run(t, before)).Pending), 1)
}

func TestAnApprovalIsGoodForOneStart(t *testing.T) {
	alone, _ := scripted(tool.List{remove}, turn{removeCall})
	member, _ := scripted(tool.List{remove}, turn{removeCall})
	leader, _ := leading(member, turn{delegateCall})
	for _, a := range []*agent.Agent{alone, leader} {
		log := decide(t, a, run(t, a), approve).Log
		cut := 1 + slices.IndexFunc(log, func(event agent.Event) bool {
			start, ok := event.(*agent.ToolCallStarted)
			return ok && start.Name == "remove"
		})
		stale := map[string]agent.Decision{eventsOf[*agent.RunPaused](log)[0].Pending[0].CallID: approve}
		asked, _ := agent.Collect(a.Resume(t.Context(), log[:cut], stale))
		same(t, []any{asked.Pending[0].Kind, started(asked.Log)}, []any{agent.Interrupted, nil})
	}
}

// cutAtStart is a log that ends where its last call has just begun.
func cutAtStart(log agent.Log) agent.Result {
	starts := eventsOf[*agent.ToolCallStarted](log)
	return agent.Result{Log: log[:1+slices.Index(log, agent.Event(starts[len(starts)-1]))]}
}

func TestAnInterruptedCallWaitsForADecision(t *testing.T) {
	for want, decision := range map[string]agent.Decision{"3": approve, "4": {Result: new("4")}, "outcome is unknown": {Approve: new(false)}} {
		a, model := scripted(tool.List{add}, turn{addCall})
		asked := decide(t, a, cutAtStart(run(t, a).Log))
		same(t, []any{asked.Pending[0].Kind, asked.Pending[0].ArgumentsJSON}, []any{"interrupted", `{"a":1,"b":2}`})
		done := decide(t, a, asked, decision)
		mentions(t, model.results()[0], want)
		same(t, len(started(done.Log)) == 2, want == "3")
	}
}

func TestAnInterruptedCallKeepsTheUsersInput(t *testing.T) {
	a, model := scripted(tool.List{with(add, tool.Options{UserInputFields: []string{"b"}})}, turn{addCall})
	whole := decide(t, a, run(t, a), agent.Decision{InputJSON: `{"b":40}`})
	decide(t, a, decide(t, a, cutAtStart(whole.Log)), approve)
	same(t, model.results(), []string{"41"})
}

func TestACallBeginsOnlyAfterItsStartIsTaken(t *testing.T) {
	ran := false
	act := fn("act", func() { ran = true })
	alone, _ := scripted(tool.List{act}, turn{`act`})
	member, _ := scripted(tool.List{act}, turn{`act`})
	leader, _ := leading(member, turn{delegateCall})
	for _, a := range []*agent.Agent{alone, leader} {
		synctest.Test(t, func(t *testing.T) {
			for event := range a.Stream(t.Context(), agent.Input{Prompt: "Go."}) {
				if start, ok := event.(*agent.ToolCallStarted); ok && start.Name == "act" {
					time.Sleep(time.Hour) // a save that is slow, and then fails
					break
				}
			}
			same(t, ran, false)
		})
	}
}

func TestStopAfterAConfirmedCall(t *testing.T) {
	a, model := scripted(tool.List{with(remove, tool.Options{RequiresConfirmation: true, StopAfterToolCall: true})}, turn{removeCall})
	same(t, decide(t, a, run(t, a), approve).Content, "removed a")
	same(t, len(model.requests), 1)
}

func TestUserInputFields(t *testing.T) {
	a, model := scripted(tool.List{with(add, tool.Options{RequiresUserInput: true, UserInputFields: []string{"b"}})}, turn{addCall})
	result := run(t, a)
	same(t, gjson.GetBytes(model.last().Tools[0].Parameters, "properties.@keys").Raw, `["a"]`)
	pending := result.Pending[0]
	same(t, []any{pending.Kind, pending.ArgumentsJSON, pending.Fields, pending.Parameters}, []any{"user_input", `{"a":1}`, []string{"b"}, add.Parameters})

	result = decide(t, a, result, agent.Decision{Input: []byte(`{}`)})
	mentions(t, notices(result.Log), "missing property 'b'")
	decide(t, a, result, agent.Decision{InputJSON: `{"b":9007199254740992}`})
	same(t, model.results(), []string{"9007199254740993"})
}

func TestUserInputWithoutFields(t *testing.T) {
	a, model := scripted(tool.List{with(add, tool.Options{RequiresUserInput: true})}, turn{addCall})
	decide(t, a, run(t, a), agent.Decision{Input: []byte(`{"a":"5"}`)})
	same(t, []any{model.last().Tools[0].Parameters, model.results()[0]}, []any{add.Parameters, "7"})
}

func TestExternalExecution(t *testing.T) {
	a, model := scripted(tool.List{with(add, tool.Options{ExternalExecution: true})}, turn{addCall, addCall})
	result := decide(t, a, run(t, a), agent.Decision{Result: new("99")}, agent.Decision{Result: new("")})
	same(t, []any{model.results(), len(started(result.Log))}, []any{[]string{"99", ""}, 0})
}

func TestNothingToResume(t *testing.T) {
	a, _ := scripted(nil)
	first := run(t, a).Log
	second := run(t, a, agent.Input{History: first}).Log
	for want, log := range map[string]agent.Log{"no run to resume": nil, "has completed": first, "follows an earlier one": second[:1]} {
		_, err := agent.Collect(a.Resume(t.Context(), log, nil))
		mentions(t, err, want)
	}
}
