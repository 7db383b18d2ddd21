package agent_test

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/internal/seeded"
	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

// plan is a team three deep, each level with its own script.
type plan struct {
	turns    [3][]turn
	limits   [3]*int
	followUp bool
}

func drawPlan(t *rapid.T) (p plan) {
	calls := rapid.SampledFrom([]string{
		delegateCall, `note {"text":"<a>"}`, addCall, `note {"text":"b"}`, `echo {"text":"e"}`, `add {"a":"1"}`, `gone`, `stop`,
	})
	for level := range p.turns {
		for _, calls := range rapid.SliceOfN(rapid.SliceOfN(calls, 1, 3), 1, 3).Draw(t, "turns") {
			p.turns[level] = append(p.turns[level], calls)
		}
		p.limits[level] = rapid.Ptr(rapid.IntRange(2, 6), true).Draw(t, "limit")
	}
	p.followUp = rapid.Bool().Draw(t, "follow-up")
	return p
}

// world makes new agents for a plan, and keeps the requests of them all.
type world struct {
	plan
	confirm  []string
	requests []chat.Request
}

func (w *world) agent(level int) *agent.Agent {
	a, model := scripted(tool.List{
		add, note, with(fn("stop", func() {}), tool.Options{StopAfterToolCall: true}),
		with(echo, tool.Options{ShowResult: true, DynamicSchema: func(_ context.Context, run *tool.RunContext, base schema.Function) (schema.Function, error) {
			base.Description, _ = run.SessionState["notes"].(string)
			return base, nil
		}}),
	}, w.turns[level]...)
	model.before = func(_ context.Context, request chat.Request, _ func(chat.Progress)) error {
		w.requests = append(w.requests, request)
		return nil
	}
	a.Name, a.ToolCallLimit, a.Instructions = "Fact Finder", w.limits[level], []string{"{notes} {list}"}
	a.SessionState, a.ToolOptions = map[string]any{"list": []string{"<x>"}}, map[string]func(*tool.Tool){}
	if level+1 < len(w.turns) {
		a.Members = []*agent.Agent{w.agent(level + 1)}
	}
	for _, name := range w.confirm {
		if name != "delegate_task_to_member" || a.Members != nil {
			a.ToolOptions[name] = func(t *tool.Tool) { t.RequiresConfirmation = true }
		}
	}
	return a
}

// start returns the conversation's log, and where in it the last run begins.
func (w *world) start() (log agent.Log, begins int) {
	if w.followUp {
		earlier, _ := scripted(tool.List{note}, turn{`note {"text":"0"}`})
		result, _ := earlier.Run(context.Background(), agent.Input{Prompt: "Earlier."})
		log = result.Log
	}
	result, _ := w.agent(0).Run(context.Background(), agent.Input{Prompt: "Go.", History: log})
	return slices.Concat(log, result.Log), len(log)
}

func (w *world) resume(t *rapid.T, log agent.Log, decisions map[string]agent.Decision) agent.Log {
	result, _ := agent.Collect(w.agent(0).Resume(context.Background(), stored(t, log), decisions))
	return slices.Concat(log, result.Log)
}

// outcome is what two logs of the same run must agree on.
func outcome(t *rapid.T, log agent.Log) []any {
	var settled []string
	for _, result := range eventsOf[*agent.ToolCallCompleted](log) {
		settled = append(settled, result.Name+" "+result.Text())
	}
	slices.Sort(settled)
	last := stored(t, log[len(log)-1:])[0]
	*last.Head() = agent.Header{}
	session, _ := jsonutil.Decode(jsonutil.Must(sessionOf(t, log))) // storing may respell it
	return []any{last, session, settled}
}

// withoutRaces keeps, of each turn's calls that share the session, only the first.
// A call that waits is overtaken by the others of its turn, which would show.
func (p plan) withoutRaces() plan {
	for _, turns := range p.turns {
		for i, calls := range turns {
			seen := 0
			turns[i] = slices.DeleteFunc(calls, func(call string) bool {
				if call != delegateCall && call[:4] != "note" {
					return false
				}
				seen++
				return seen > 1
			})
		}
	}
	return p
}

func TestCuttingTheLogAnywhereChangesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		unbroken := &world{plan: drawPlan(t).withoutRaces()}
		whole, begins := unbroken.start()
		log := whole
		for range 3 { // a resumed run may be cut again
			const spread = 7 // rapid favours small numbers
			cut := log[:begins+1+spread*rapid.IntRange(0, 999).Draw(t, "cut")%(len(log)-begins-1)]
			answered := len(eventsOf[*agent.ModelRequestCompleted](cut[begins:]))
			resumed := &world{plan: unbroken.plan, requests: slices.Clone(unbroken.requests[:answered])}
			for log = resumed.resume(t, cut, nil); len(rerunning(log)) > 0; {
				log = resumed.resume(t, log, rerunning(log))
			}
			same(t, resumed.requests, unbroken.requests)
			same(t, outcome(t, log), outcome(t, whole))
			for _, start := range eventsOf[*agent.ToolCallStarted](log[len(cut):]) {
				if slices.ContainsFunc(eventsOf[*agent.ToolCallCompleted](cut), func(done *agent.ToolCallCompleted) bool { return done.CallID == start.CallID }) {
					t.Errorf("%s ran again", start.CallID)
				}
			}
		}
	})
}

func TestPausingAnywhereChangesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		p := drawPlan(t).withoutRaces()
		unbroken := &world{plan: p}
		whole, _ := unbroken.start()

		names := rapid.SampledFrom([]string{"add", "note", "echo", "stop", "delegate_task_to_member"})
		paused := &world{plan: p, confirm: rapid.SliceOfN(names, 1, 5).Draw(t, "confirm")}
		log, _ := paused.start()
		for {
			pause, ok := log[len(log)-1].(*agent.RunPaused)
			if !ok {
				break
			}
			log = paused.resume(t, log, map[string]agent.Decision{rapid.SampledFrom(pause.Pending).Draw(t, "approved").CallID: approve})
		}
		same(t, paused.requests, unbroken.requests)
		same(t, outcome(t, log), outcome(t, whole))
		same(t, len(started(log)), len(started(whole)))
	})
}

func TestEveryRequestCanBeRebuiltFromTheLog(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		w := &world{plan: drawPlan(t)}
		log, begins := w.start()
		log = stored(t, log)
		var rebuilt []chat.Request
		for i := begins; i < len(log); i++ {
			if _, ok := log[i].(*agent.ModelRequestStarted); ok {
				request, _, err := log[:i+1].Request()
				if err != nil {
					t.Fatal(err)
				}
				rebuilt = append(rebuilt, request)
			}
		}
		same(t, rebuilt, w.requests)
	})
}
