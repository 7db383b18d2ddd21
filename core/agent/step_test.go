package agent_test

import (
	"cmp"
	"testing"

	"loupe/core/agent"
	"loupe/core/tool"
)

// stepThrough approves one pending call at a time, and lists them.
func stepThrough(t *testing.T, a *agent.Agent) (stops []string, result agent.Result) {
	a.Stepwise = true
	for result = run(t, a); result.Pending != nil; result = decide(t, a, result, approve) {
		stops = append(stops, string(result.Pending[0].Kind)+" "+cmp.Or(result.Pending[0].Name, "request"))
	}
	return stops, result
}

func TestSteppingSendsWhatARunSends(t *testing.T) {
	turns := []turn{{addCall, `echo {"text":"hi"}`, `nothing {}`}, {addCall}}
	plain, plainModel := scripted(tool.List{add, echo}, turns...)
	stepped, steppedModel := scripted(tool.List{add, echo}, turns...)
	run(t, plain)
	stops, result := stepThrough(t, stepped)
	same(t, stops, []string{"step request", "step add", "step echo", "step request", "step add", "step request"})
	same(t, started(result.Log), []string{"add", "echo", "add"})
	same(t, steppedModel.requests, plainModel.requests)
}

func TestSteppingEntersAMember(t *testing.T) {
	member, _ := scripted(tool.List{remove}, turn{removeCall})
	leader, _ := leading(member, turn{delegateCall})
	stops, result := stepThrough(t, leader)
	same(t, stops, []string{
		"step request", "step delegate_task_to_member", "step request", "confirmation remove", "step request", "step request",
	})
	same(t, result.Content, "Done.")
}

func TestAStepCanBeLeftForARun(t *testing.T) {
	a, model := scripted(tool.List{add}, turn{addCall})
	a.Stepwise = true
	beforeRequest := run(t, a)
	request, _, err := beforeRequest.Log.Request()
	same(t, []any{len(model.requests), request.Messages[0].Text, err}, []any{0, "Go.", nil})

	beforeCall := decide(t, a, beforeRequest, approve)
	a.Stepwise = false
	same(t, decide(t, a, beforeCall).Content, "Done.")
}

func TestAStepApprovesNoConfirmation(t *testing.T) {
	before, _ := scripted(tool.List{with(remove, tool.Options{})}, turn{removeCall})
	after, _ := scripted(tool.List{remove}, turn{removeCall})
	before.Stepwise = true
	result := decide(t, after, decide(t, before, run(t, before), approve), approve)
	same(t, []any{result.Pending[0].Kind, len(started(result.Log))}, []any{"confirmation", 0})
}
