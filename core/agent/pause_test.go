package agent_test

import (
	"slices"
	"testing"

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
		same(t, len(decide(t, a, agent.Result{Log: log[:cut]}).Pending), 1)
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
