package agent_test

import (
	"cmp"
	"context"
	"testing"

	"loupe/core/agent"
	"loupe/core/tool"
)

const delegateCall = `delegate_task_to_member {"member_id":"fact-finder","task":"Find."}`

func leading(member *agent.Agent, turns ...turn) (*agent.Agent, *script) {
	leader, model := scripted(tool.List{note}, turns...)
	member.Name = cmp.Or(member.Name, "Fact Finder")
	leader.Name, leader.Members = "Desk", []*agent.Agent{member}
	return leader, model
}

func TestDelegation(t *testing.T) {
	member, memberModel := scripted(tool.List{fn("look", func(team *tool.Team, run *tool.RunContext) []any {
		return []any{team, run.UserID, run.Dependencies["db"]}
	})}, turn{`look`})
	member.Role = "Finds facts"
	leader, model := leading(member, turn{delegateCall, `delegate_task_to_member {"member_id":"nobody","task":""}`})
	leader.Dependencies = map[string]any{"db": "d"}
	result := run(t, leader, agent.Input{UserID: "u"})
	mentions(t, model.last().System, "- fact-finder: Finds facts")
	same(t, model.results(), []string{"Done.", "Error: invalid arguments: member_id: value must be 'fact-finder'"})
	same(t, spoken(memberModel.last()), []string{"user Find.", "assistant ", `tool [{"name":"Desk","members":["fact-finder"]},"u","d"]`})
	same(t, result.Usage.Output, 4)
}

func TestLimitsInsideAMember(t *testing.T) {
	member, _ := scripted(tool.List{add}, turn{addCall, addCall}, turn{addCall})
	member.ToolCallLimit = new(1)
	leader, model := leading(member, turn{delegateCall})
	same(t, started(run(t, leader).Log), []string{"delegate_task_to_member", "add"})
	mentions(t, model.results()[0], "the member failed", "tool_call_limit")
}

func TestATeamThatContainsItselfEnds(t *testing.T) {
	a, _ := scripted(nil, turn{delegateCall})
	a.Name, a.Members = "Fact Finder", []*agent.Agent{a}
	mentions(t, eventsOf[*agent.ToolCallCompleted](run(t, a).Log)[0].Error, "limit of 8")
}

func TestAMemberUsesItsLeadersModel(t *testing.T) {
	leader, model := leading(&agent.Agent{}, turn{delegateCall})
	run(t, leader)
	same(t, spoken(model.requests[1]), []string{"user Find."})
}

func TestAPausedMemberLosesNoUpdate(t *testing.T) {
	member, _ := scripted(tool.List{note, remove}, turn{`note {"text":"a"}`}, turn{removeCall}, turn{`note {"text":"c"}`})
	leader, _ := leading(member, turn{delegateCall, `note {"text":"b"}`})
	result := decide(t, leader, run(t, leader), approve)
	same(t, []any{result.Content, sessionOf(t, result.Log).State["notes"]}, []string{"Done.", "abc"})
}

func TestAConfirmedDelegationIsNotAskedAboutAgain(t *testing.T) {
	member, _ := scripted(tool.List{remove}, turn{removeCall})
	leader, _ := leading(member, turn{delegateCall})
	leader.ToolOptions = map[string]func(*tool.Tool){"delegate_task_to_member": func(t *tool.Tool) { t.RequiresConfirmation = true }}
	same(t, decide(t, leader, decide(t, leader, run(t, leader), approve), approve).Content, "Done.")
}

func TestHooksCannotUndoAMembersPause(t *testing.T) {
	member, _ := scripted(tool.List{remove}, turn{removeCall})
	leader, model := leading(member, turn{delegateCall})
	leader.ToolHooks = []tool.Wrapper{func(_ context.Context, call *tool.Call, next tool.Next) (any, error) {
		for range 3 {
			if value, err := next(call.Arguments); err == nil {
				return value, nil
			}
		}
		return "gave up", nil
	}}
	result := decide(t, leader, run(t, leader), approve)
	same(t, started(result.Log), []string{"delegate_task_to_member", "remove"})
	same(t, model.results(), []string{"Done."})
}
