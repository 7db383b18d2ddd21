package script

import (
	"context"
	"errors"
	"maps"
	"strings"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
)

// Stdin is the kind of pause that a script's input() makes. Its decision is a result.
const Stdin agent.PauseKind = "stdin"

// pause ends the present request, and waits for the one that brings decisions.
func (s *Session) pause(pending []agent.Pending) error {
	s.asking.Lock()
	defer s.asking.Unlock()
	defer s.clock.hold()()
	if err := s.ctx.Err(); err != nil {
		return err
	}
	s.trace.end(&agent.RunPaused{Pending: pending})
	select {
	case <-s.decided:
		return nil
	case <-s.ctx.Done():
		return s.ctx.Err()
	}
}

func (s *Session) decide(decisions map[string]agent.Decision) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.decisions = answersIn(s.decisions) // for a tool that has yet to run again
	maps.Copy(s.decisions, decisions)
	s.trace.answered(answersIn(decisions))
}

// takeDecisions returns the page's decisions. Only the answers to input() can be used again.
func (s *Session) takeDecisions() map[string]agent.Decision {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := map[string]agent.Decision{}
	maps.Copy(taken, s.decisions)
	s.decisions = answersIn(taken)
	return taken
}

// answersIn picks the decisions that settle an input().
func answersIn(decisions map[string]agent.Decision) map[string]agent.Decision {
	answers := map[string]agent.Decision{}
	for id, decision := range decisions {
		declined := decision.Approve != nil && !*decision.Approve
		if strings.HasPrefix(id, string(Stdin)) && (decision.Result != nil || declined) {
			answers[id] = decision
		}
	}
	return answers
}

// Input asks the page for a line of text.
func (s *Session) Input(ctx context.Context, caller, prompt string) (string, error) {
	if !s.trace.watched {
		return "", errors.New("input() works in a run, not in a call by hand")
	}
	defer agent.Untimed(ctx)()
	// Numbered by caller, because a replay does not run the tools that have finished.
	id := s.journal.next(strings.TrimSuffix(string(Stdin)+"_"+caller, "_"))
	arguments := jsonutil.Must(map[string]string{"prompt": prompt})
	answer, answered := s.journal.inputs[id]
	s.journal.pass(id)
	for !answered {
		s.journal.catchUp()
		s.mu.Lock()
		answer, answered = answersIn(s.decisions)[id]
		s.mu.Unlock()
		if answered {
			s.trace.proceed()
		} else if err := s.pause([]agent.Pending{{CallID: id, Name: "input", Kind: Stdin, Arguments: arguments, ArgumentsJSON: string(arguments)}}); err != nil {
			return "", err
		}
	}
	if answer.Result == nil {
		return "", errors.New("the user gave no answer")
	}
	return *answer.Result, nil
}
