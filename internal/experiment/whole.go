package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
)

// Environment is where a variant's whole runs are made.
type Environment struct {
	// Revision changes with whatever may change what the variant's tools do.
	Revision string
	// Lend gives use an agent whose session no other trial shares, and the context for its run.
	Lend func(ctx context.Context, use func(context.Context, *agent.Agent, agent.Input)) error
}

// SetEnvironments takes an environment for each variant. Whole runs need them, both to be made and to be found among kept trials.
func (e *Experiment) SetEnvironments(environmentOf func(variant int) Environment) {
	if slices.ContainsFunc(e.cases, func(c ReviewedCase) bool { return c.wholeRun && c.Fault == "" }) {
		for i := range e.environments {
			e.environments[i] = environmentOf(i)
			e.environments[i].Revision = fingerprint(e.environments[i].Revision)
		}
	}
}

// continuing is a model whose conversation opens with a case, in place of the run's prompt.
type continuing struct {
	chat.Model
	of      *ReviewedCase
	opening chat.Request
	variant *Prepared
	trial   *Trial
	onWait  func(time.Duration)
}

func (m continuing) Complete(ctx context.Context, request chat.Request, _ func(chat.Progress)) (chat.Reply, error) {
	request.System, request.Messages = m.of.systemAfter(request.System), slices.Concat(m.opening.Messages, request.Messages[1:])
	return m.trial.ask(ctx, m.Model, request, m.onWait)
}

// runWhole lets the agent run until it answers, pauses, is cut off, or asks for a forbidden tool, which does not run.
func (env Environment) runWhole(ctx context.Context, m continuing) {
	trial := m.trial
	isForbidden := func(call chat.Call) bool { return slices.Contains(m.of.forbidden, m.variant.keyOf(m.of, call.Name)) }
	err := env.Lend(ctx, func(ctx context.Context, a *agent.Agent, in agent.Input) {
		a.Model, in.Prompt = m, cmp.Or(m.of.Prompt, "Go on.")
		for event := range a.Stream(ctx, in) {
			own := event.Head().ParentRunID == ""
			switch event := event.(type) {
			case *agent.ModelRequestCompleted:
				at := slices.IndexFunc(event.Message.Calls, isForbidden)
				if at >= 0 && !own {
					trial.Calls = append(trial.Calls, TrialCall{Name: event.Message.Calls[at].Name, Arguments: event.Message.Calls[at].Arguments, Turn: trial.turns})
				}
				if at >= 0 || trial.CutOff {
					return
				}
			case *agent.ToolCallCompleted:
				if event.Error != "" {
					trial.note(fmt.Sprintf("%s failed: %.300s", event.Name, event.Error))
				}
			case *agent.RunPaused:
				if own {
					trial.note(fmt.Sprintf("The run ended at %s, which waits for a person.", event.Pending[0].Name))
				}
			case *agent.RunError:
				if own && trial.Failure == nil && trial.turns > 0 {
					trial.RunError = event.Message
				} else if own || event.ModelFailed {
					trial.Failure = cmp.Or(trial.Failure, &TrialFailure{event.Message, event.Status})
					trial.CutOff = trial.Failure.isCutOff()
					return
				}
			}
		}
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		trial.Failure = &TrialFailure{Message: err.Error()}
	}
}
