package agent_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
)

const totalSchema = `{"type":"object","properties":{"total":{"type":"integer"}},"required":["total"]}`

// answering is a script that, after its turns, gives these answers in order.
type answering struct {
	*script
	answers []string
}

func (m answering) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	reply, err := m.script.Complete(ctx, request, progress)
	given := 0
	for _, message := range request.Messages {
		if message.Role == chat.Assistant && message.Calls == nil {
			given++
		}
	}
	if given > 0 || reply.Message.Calls == nil {
		reply.Message = chat.Message{Text: m.answers[min(given, len(m.answers)-1)]}
	}
	return reply, err
}

func answeringWith(schema string, answers ...string) (*agent.Agent, *script) {
	a, model := scripted(tool.List{add, remove})
	a.Model, a.Settings.OutputSchema = answering{model, answers}, schema
	return a, model
}

func TestAnAnswerThatFitsIsTheContent(t *testing.T) {
	const list = `{"type":"array","items":{"anyOf":[{"type":"integer"},{"$ref":"#"}]}}`
	for _, c := range []struct{ schema, answer, content string }{
		{totalSchema, ` {"total": 9007199254740993, "more": "<b>"} `, `{"total": 9007199254740993, "more": "<b>"}`},
		{totalSchema, "```json\n{\"total\":5}\n```", `{"total":5}`},
		{totalSchema, `{"total":"5"}`, `{"total":5}`},
		{totalSchema, `{"total":5.0}`, `{"total":5}`},
		{list, `{"answer":[1,[2]]}`, `[1,[2]]`},
		{list, `[1]`, `[1]`},
		{`{"enum":["yes","no"]}`, `{"answer":"no"}`, `"no"`},
	} {
		a, model := answeringWith(c.schema, c.answer)
		a.Markdown = true
		same(t, []any{run(t, a).Content, len(model.requests), model.last().System}, []any{c.content, 1, ""})
		if c.schema == list {
			mentions(t, model.last().OutputSchema, `{"type":"object","properties":{"answer":{"type":"array"`, `"$ref":"#/properties/answer"`)
		}
	}
}

func TestABadAnswerGoesBackTwice(t *testing.T) {
	a, model := answeringWith(totalSchema, `{"total":"many"}`, "Five.", `{"total":5}`)
	same(t, run(t, a).Content, `{"total":5}`)
	messages := model.last().Messages
	mentions(t, messages[2].Text, "total: got string, want integer", totalSchema)
	mentions(t, messages[4].Text, "not valid JSON")
	same(t, []string{model.requests[1].ToolChoice, model.last().ToolChoice}, []string{"", "none"})

	a, model = answeringWith(totalSchema, `{}`)
	_, err := a.Run(t.Context(), agent.Input{Prompt: "Go."})
	mentions(t, err, "output_schema", "missing property 'total'")
	same(t, len(model.requests), 3)
}

func TestCorrectionsSurviveAnyCutOfTheLog(t *testing.T) {
	a, model := answeringWith(totalSchema, `{}`)
	model.turns = []turn{{removeCall}}
	paused := run(t, a)
	rest, _ := agent.Collect(a.Resume(t.Context(), paused.Log, map[string]agent.Decision{paused.Pending[0].CallID: approve}))
	log, sent := slices.Concat(paused.Log, rest.Log), slices.Clone(model.requests)
	requests := 0
	for end, event := range log {
		if _, replied := event.(*agent.ModelRequestCompleted); replied {
			rebuilt, _, _ := stored(t, log[:end+2]).Request()
			same(t, rebuilt, sent[requests])
			requests++
		}
		if requests > 1 && end < len(log)-1 {
			before := len(model.requests)
			_, err := agent.Collect(a.Resume(t.Context(), stored(t, log.Rewind(end+1)), nil))
			mentions(t, err, "after 2 corrections")
			same(t, requests+len(model.requests)-before, 4)
		}
	}
}

func TestAFollowUpKeepsTheCallsOfARunThatEndedAtACorrection(t *testing.T) {
	a, model := answeringWith(totalSchema, `{}`, `{"total":3}`)
	model.turns = []turn{{addCall}}
	log := run(t, a).Log
	at := slices.IndexFunc(log, func(event agent.Event) bool { return event.Head().Type == "Notice" })
	run(t, a, agent.Input{Prompt: "Again.", History: log[:at+1]})
	same(t, model.results(), []string{"3"})
}

func TestTheAgentsOwnCheckIsAFaultLikeAnyOther(t *testing.T) {
	a, model := answeringWith(totalSchema, `{"total":13}`, `{"total":5}`)
	a.CheckAnswer = func(_ context.Context, answer string) error {
		if strings.Contains(answer, "13") {
			return errors.New("total is unlucky")
		}
		return nil
	}
	same(t, run(t, a).Content, `{"total":5}`)
	mentions(t, model.last().Messages[2].Text, "total is unlucky")
}

func TestToolsDoNotSpoilAStructuredAnswer(t *testing.T) {
	a, model := answeringWith(totalSchema, `{"total":3}`)
	a.Tools, model.turns = tool.List{with(add, tool.Options{ShowResult: true})}, []turn{{addCall}}
	same(t, run(t, a).Content, `{"total":3}`)

	a.Tools = tool.List{with(add, tool.Options{StopAfterToolCall: true})}
	result := run(t, a)
	same(t, result.Content, "3")
	mentions(t, notices(result.Log), "does not fit output_schema")
}

func TestTheLastAssignmentGivesTheLeadersAnswer(t *testing.T) {
	a, model := answeringWith(totalSchema, `{}`, `{"total":5}`)
	member := &agent.Agent{}
	a.Assignments = []agent.Assignment{{Member: member}, {Member: member}}
	same(t, []string{run(t, a).Content, model.requests[0].OutputSchema, model.requests[1].OutputSchema}, []string{`{"total":5}`, "", totalSchema})
}

func TestABadOutputSchemaStartsNoRun(t *testing.T) {
	for _, schema := range []string{`{"type":"whole"}`, `{`, `true`} {
		a, model := answeringWith(schema, "")
		_, err := a.Run(t.Context(), agent.Input{Prompt: "Go."})
		mentions(t, err, "output_schema is not a valid JSON Schema")
		same(t, len(model.requests), 0)
	}
}

type outline struct {
	Title string    `json:"title"`
	Parts []outline `json:"parts,omitempty"`
}

func TestOutputSchemaOfAType(t *testing.T) {
	schema, err := agent.OutputSchemaOf[outline]()
	if err != nil {
		t.Fatal(err)
	}
	a, model := answeringWith(schema, `{"title":"A","parts":[{}]}`, `{"title":"A"}`)
	same(t, run(t, a).Content, `{"title":"A"}`)
	mentions(t, model.last().Messages[2].Text, "parts.0: missing property 'title'")
	if sent := model.last().OutputSchema; !strings.HasPrefix(sent, `{"title":"outline"`) || strings.Contains(sent, `"answer"`) {
		t.Errorf("a type that contains itself is sent as %s", sent)
	}
	_, err = agent.OutputSchemaOf[chan int]()
	mentions(t, err, "JSON cannot carry")
}

func TestAGuardedMembersFactoryRunsOnce(t *testing.T) {
	made := 0
	factory := &tool.Factory{Make: func(context.Context, *tool.RunContext) (tool.Provider, error) { made++; return remove, nil }}
	member, _ := scripted(tool.List{add, factory})
	member.Name, member.ExcludeTools = "clerk", []string{"remove"}
	leader, _ := scripted(nil, turn{`delegate_task_to_member {"member_id":"clerk","task":"Go."}`})
	leader.Members = []*agent.Agent{member}
	run(t, leader)
	same(t, made, 1)

	member.ExcludeTools = []string{"addd"}
	_, err := leader.Run(t.Context(), agent.Input{Prompt: "Go."})
	mentions(t, err, `"addd"`)
}
