package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

// runFailure is the cause with which a failed run ends its script.
type runFailure struct{ event *agent.RunError }

func (f runFailure) Error() string { return f.event.Message }

// segment is a run from one run call to its next return.
type segment struct {
	call  protocol.RunCall
	tell  func(protocol.RunEvent)
	first bool
	// inTool is set for a run that a tool makes.
	inTool bool
	// runID is "" until the run has started, and log holds its history and its events.
	runID string
	log   agent.Log
}

// Run serves a run call. One that a tool makes nests in the tool's call.
func (s *Session) Run(ctx context.Context, caller string, call protocol.RunCall, tell func(protocol.RunEvent)) (protocol.RunResult, error) {
	if caller == "" {
		defer s.clock.hold()()
		s.running.Lock()
		defer s.running.Unlock()
	}
	r := &segment{call: call, tell: tell, runID: call.Continue, first: caller == "" && s.first == nil, inTool: caller != ""}
	s.mu.Lock()
	switch {
	case r.runID != "":
		r.log = slices.Clip(s.logs[r.runID])
	case r.first:
		r.log = slices.Clip(s.trace.history)
	default:
		r.log = slices.Clip(s.logs[call.Previous])
	}
	s.mu.Unlock()

	var end agent.Event
	var err error
	if caller == "" {
		end, err = s.runForScript(r)
	} else {
		defer agent.Untimed(ctx)()
		end, err = s.runForTool(ctx, r)
	}
	if err != nil {
		return protocol.RunResult{}, err
	}
	s.mu.Lock()
	s.logs[r.runID] = r.log
	s.mu.Unlock()
	session, err := r.log.Session()
	return protocol.RunResult{End: end, Session: session}, err
}

func (s *Session) runForTool(ctx context.Context, r *segment) (agent.Event, error) {
	events, err := s.events(ctx, r, nil)
	if err != nil {
		return nil, err
	}
	var end agent.Event
	for end, err = range events {
		r.see(end, false)
	}
	if _, paused := end.(*agent.RunPaused); paused && r.call.Interactive {
		return nil, errors.New("a run inside a tool cannot pause for the user; call run() and decide with continue_run()")
	}
	return end, err
}

func (s *Session) runForScript(r *segment) (end agent.Event, err error) {
	step := s.journal.next(runStep)
	if end = s.journal.ends[step]; end != nil {
		r.replay(s.journal.segments[step])
		s.journal.pass(step)
	} else if end, err = s.runLive(r); err == nil {
		s.trace.own(&Recorded{Step: step, Answer: string(jsonutil.Must(agent.Log{end}))})
	} else {
		failure, ok := errors.AsType[runFailure](err)
		if !ok {
			failure.event = &agent.RunError{Message: err.Error()}
		}
		s.cancel(failure) // does nothing to a session that was cancelled
		return nil, err
	}
	if r.first {
		s.first, s.firstID = &r.call, r.runID
	}
	if r.runID == s.firstID {
		s.ending = end
	}
	return end, nil
}

// runLive runs until there is something to return to the script.
func (s *Session) runLive(r *segment) (agent.Event, error) {
	logged := s.journal.catchUp()
	r.replay(logged)
	if run := logged.Outline().Run(r.runID); run.Completed() { // the log may end between a run's answer and its record
		return run.End, nil
	}
	for {
		events, err := s.events(s.ctx, r, s.takeDecisions())
		if err != nil {
			return nil, err
		}
		var end agent.Event
		var shown bool
		for end = range events {
			shown = s.trace.relay(end)
			r.see(end, false)
		}
		switch end := end.(type) {
		case *agent.RunError:
			return nil, runFailure{end}
		case *agent.RunCancelled:
			return nil, context.Canceled
		case *agent.RunPaused:
			if steps := stepsOf(end); steps != nil {
				if err := s.pause(steps); err != nil {
					return nil, err
				}
				continue
			}
			if r.call.Interactive {
				r.call.Decisions = nil
				if err := s.pause(end.Pending); err != nil {
					return nil, err
				}
				continue
			}
			if !shown {
				s.trace.notice(fmt.Sprintf("The run paused at %s, and the script decides.", end.Pending[0].Name))
			}
		}
		return end, nil
	}
}

// stepsOf picks the stops that the page asked for, of which the script knows nothing.
func stepsOf(paused *agent.RunPaused) (steps []agent.Pending) {
	for _, pending := range paused.Pending {
		if pending.Kind == agent.Step {
			steps = append(steps, pending)
		}
	}
	return steps
}

// events starts the run, or resumes it with the page's decisions and the script's.
func (s *Session) events(ctx context.Context, r *segment, decisions map[string]agent.Decision) (iter.Seq2[agent.Event, error], error) {
	a, in, diagnostics := s.request.Load().BuildAgent(r.call, r.first && r.runID == "")
	if err := diagnostics.Err(); err != nil {
		return nil, err
	}
	s.trace.warn(diagnostics)
	a.Stepwise = a.Stepwise && !r.inTool // which cannot pause for the page
	if r.runID == "" {
		in.History = r.log
		return a.Stream(ctx, in), nil
	}
	all := map[string]agent.Decision{}
	if r.call.Decisions != nil {
		if err := json.Unmarshal(r.call.Decisions, &all); err != nil {
			return nil, fmt.Errorf("the script's decisions cannot be read: %w", err)
		}
	}
	for _, event := range r.log {
		if started, ok := event.(*agent.ToolCallStarted); ok {
			delete(all, started.CallID) // a replay must not spend an approval twice
		}
	}
	maps.Copy(all, decisions)
	return a.Resume(ctx, r.log, all), nil
}

// replay shows the script the logged events of this segment. The log has the
// script's own among them, which belong to the outermost run.
func (r *segment) replay(events agent.Log) {
	for _, event := range events {
		head := event.Head()
		if _, started := event.(*agent.RunStarted); started && r.runID == "" {
			r.runID = head.RunID
		}
		if head.RunID == r.runID || head.ParentRunID != "" {
			r.see(event, true)
		}
	}
}

// see keeps an event, and tells the script of it if the script has a use for it.
func (r *segment) see(event agent.Event, replayed bool) {
	if r.log = append(r.log, event); r.runID == "" {
		r.runID = event.Head().RunID
	}
	switch typed := event.(type) {
	case *agent.RunContent, *agent.ReasoningContent:
		if !r.call.Stream {
			return
		}
	case *agent.ModelRequestCompleted:
		light := *typed
		light.Raw = ""
		event = &light
	case *agent.RunPaused:
		if stepsOf(typed) != nil {
			return
		}
	case *agent.RunStarted, *agent.RunContinued, *agent.ToolCallStarted, *agent.ToolCallCompleted, *agent.RunCompleted:
	default:
		return
	}
	r.tell(protocol.RunEvent{Listener: r.call.Listener, Event: event, Replayed: replayed})
}
