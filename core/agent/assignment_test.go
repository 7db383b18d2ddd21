package agent_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
)

func assigning(members ...*agent.Agent) *agent.Agent {
	leader := &agent.Agent{Members: members}
	for i, member := range members {
		name := string(rune('a' + i))
		leader.Assignments = append(leader.Assignments, agent.Assignment{Name: name, Member: member, Description: "Do " + name + "."})
	}
	return leader
}

func TestAssignmentsRunInOrderWithTheirContext(t *testing.T) {
	member, model := scripted(nil)
	member.Role = "Expert on {topic}"
	leader := assigning(member, member, member)
	leader.Assignments[0].Description, leader.Assignments[0].ExpectedOutput = "Study {topic} and {other}.", "Notes on {topic}"
	leader.Assignments[2].Context = []string{"b"}
	result := run(t, leader, agent.Input{Prompt: "owls"})

	var briefs []string
	for _, request := range model.requests {
		briefs = append(briefs, request.Messages[0].Text)
	}
	same(t, briefs, []string{
		"Study owls and {other}.\n\nExpected output: Notes on owls",
		"Do b.\n\nThis is part of the request: owls\n\nResult of task a:\nDone.",
		"Do c.\n\nThis is part of the request: owls\n\nResult of task b:\nDone.",
	})
	same(t, model.last().System, "Your role: Expert on owls")
	same(t, []any{result.Content, result.Usage.Output}, []any{"Done.", 3})
	starts := eventsOf[*agent.RunStarted](result.Log)
	same(t, starts[3].ParentRunID, starts[0].RunID)
	rebuilt, _, err := stored(t, result.Log).Request()
	same(t, []any{rebuilt.Messages[0].Text, err}, []any{briefs[2], nil})
}

func TestAPausedAssignmentResumesWithoutRepeatingEarlierOnes(t *testing.T) {
	first, firstModel := scripted(tool.List{note}, turn{`note {"text":"x"}`})
	second, secondModel := scripted(tool.List{remove, note}, turn{removeCall}, turn{removeCall}, turn{`note {"text":"y"}`})
	leader := assigning(first, second)
	result := decide(t, leader, decide(t, leader, run(t, leader), approve), agent.Decision{Approve: new(false)})
	same(t, len(firstModel.requests), 2)
	same(t, started(result.Log), []string{"note", "remove", "note"})
	same(t, []string{secondModel.results()[2], result.Content}, []string{"xy", "Done."})
}

func TestAFailedAssignmentEndsTheRunAndCanBeTriedAgain(t *testing.T) {
	first, firstModel := scripted(nil)
	second, secondModel := scripted(nil)
	secondModel.before = func(context.Context, chat.Request, func(chat.Progress)) error { return errors.New("down") }
	leader := assigning(first, second)
	failed, err := leader.Run(t.Context(), agent.Input{Prompt: "Go."})
	mentions(t, err, "task b failed", "down")

	secondModel.before = nil
	same(t, decide(t, leader, failed).Content, "Done.")
	same(t, len(firstModel.requests), 1)
}

func TestAssignmentsResumeFromAnyPointOfTheLog(t *testing.T) {
	member, _ := scripted(tool.List{add}, turn{addCall})
	leader := assigning(member, member)
	whole := run(t, leader).Log
	for cut := 1; cut < len(whole); cut++ {
		result := decide(t, leader, agent.Result{Log: slices.Clone(whole[:cut])})
		if result.Pending != nil { // an interrupted call
			result = decide(t, leader, result, approve)
		}
		same(t, []any{cut, result.Content, len(eventsOf[*agent.RunStarted](result.Log))}, []any{cut, "Done.", 3})
	}
}
