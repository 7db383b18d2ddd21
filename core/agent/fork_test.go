package agent_test

import (
	"context"
	"slices"
	"testing"

	"loupe/core/agent"
	"loupe/core/tool"
)

// editOf names the first call of that tool.
func editOf(log agent.Log, name string) agent.Edit {
	for i, event := range log {
		if reply, ok := event.(*agent.ModelRequestCompleted); ok {
			for _, call := range reply.Message.Calls {
				if call.Name == name {
					return agent.Edit{Reply: i, CallID: call.ID}
				}
			}
		}
	}
	return agent.Edit{}
}

// branch resumes a fork, and checks that making it left the original alone.
func branch(t *testing.T, a *agent.Agent, log agent.Log, edit agent.Edit) (fork agent.Log, added agent.Result) {
	t.Helper()
	before := transcript(log)
	fork, err := log.Fork(edit)
	if err != nil {
		t.Fatal(err)
	}
	same(t, transcript(log), before)
	added, err = agent.Collect(a.Resume(t.Context(), stored(t, fork), nil))
	same(t, err, nil)
	return fork, added
}

// asking is a tool that prints, and makes a run of its own.
func asking() tool.Tool {
	inner, _ := scripted(tool.List{echo}, turn{`echo {"text":"inner"}`})
	return fn("ask", func(ctx context.Context) (string, error) {
		agent.Printf(ctx, "asking")
		result, err := inner.Run(ctx, agent.Input{Prompt: "Well?"})
		return result.Content, err
	})
}

func TestALogRewoundToAnyPlaceEndsAsTheWholeDid(t *testing.T) {
	member, _ := scripted(tool.List{note, asking()}, turn{`note {"text":"b"}`, `ask {}`})
	leader, _ := leading(member, turn{`note {"text":"a"}`, delegateCall})
	whole := run(t, leader).Log
	for end := 1; end < len(whole); end++ {
		log := decide(t, leader, agent.Result{Log: whole.Rewind(end)}).Log
		got := []any{log[len(log)-1].Head().Type, slices.Sorted(slices.Values(started(log))), len(eventsOf[*agent.Output](log)), sessionOf(t, log).State}
		same(t, got, []any{"RunCompleted", slices.Sorted(slices.Values(started(whole))), 1, map[string]string{"notes": "ab"}})
	}
}

func TestRewindingKeepsWhatAnEarlierRunLeftOpen(t *testing.T) {
	a, _ := scripted(tool.List{add}, turn{addCall})
	log := run(t, a).Log
	log = log[:slices.IndexFunc(log, func(event agent.Event) bool { return event.Head().Type == "ToolCallCompleted" })]
	log = slices.Concat(log, run(t, a, agent.Input{Prompt: "Again.", History: log}).Log)
	same(t, log.Rewind(len(log)), log)
}

func TestAForkRunsOnlyTheCallWhoseArgumentsChanged(t *testing.T) {
	a, model := scripted(tool.List{add, with(echo, tool.Options{ShowResult: true})}, turn{addCall, `echo {"text":"hi"}`})
	log := run(t, a).Log

	edit := editOf(log, "add")
	edit.Arguments = new(`{"a":4,"b":4}`)
	fork, added := branch(t, a, log, edit)
	same(t, []any{started(added.Log), model.results(), notices(fork)}, []any{[]string{"add"}, []string{"8", "hi"}, "The arguments were edited by hand."})

	edit = editOf(log, "echo")
	edit.Result = new("bye")
	fork, added = branch(t, a, log, edit)
	same(t, []any{started(added.Log), model.results(), added.Content}, []any{nil, []string{"3", "bye"}, "bye\n\nDone."})
	same(t, eventsOf[*agent.RunContent](fork)[0].Text, "bye")
}

func TestAnApprovalDoesNotPassToEditedArguments(t *testing.T) {
	leader, _, _ := desk()
	log := decide(t, leader, run(t, leader), approve).Log
	edit := editOf(log, "remove")
	edit.Arguments = new(`{"path":"b"}`)
	_, added := branch(t, leader, log, edit)
	same(t, []any{started(added.Log), added.Pending[0].Kind, added.Pending[0].Arguments}, []any{nil, agent.Confirmation, map[string]string{"path": "b"}})
}

func TestEditsThatCannotBeMade(t *testing.T) {
	a, _ := scripted(tool.List{asking(), remove}, turn{`ask {}`, removeCall})
	log := run(t, a).Log
	for name, want := range map[string]string{"echo": "a tool's own code made this run", "remove": "has no result", "none": "is not a reply"} {
		edit := editOf(log, name)
		edit.Result = new("x")
		_, err := log.Fork(edit)
		mentions(t, err, want)
	}
	_, err := log.Fork(editOf(log, "ask"))
	mentions(t, err, "either arguments or a result")
}
