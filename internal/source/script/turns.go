package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

// Take makes one turn of a run that the script's own client drives: the model replies,
// the agent makes the calls that it can, and the script gets the reply before the next
// request. So whatever the script decides between two requests still holds.
func (s *Session) Take(ctx context.Context, caller string, call protocol.RunCall) (protocol.Taken, error) {
	if caller != "" {
		return s.takeInTool(ctx, caller, call)
	}
	release := s.clock.hold()
	defer func() {
		if call.Turn.Closes || call.Turn.Waits() { // otherwise a tool took the script down, however soon the run has ended
			release()
		}
	}()
	s.running.Lock()
	defer s.running.Unlock()
	r := &turn{segment{call: call, runID: call.Continue, first: call.Main && (s.first == nil || !s.first.Main)}, 0}
	s.mu.Lock()
	if r.log = slices.Clip(s.logs[cmp.Or(call.Continue, call.Previous)]); r.first && r.log == nil {
		r.log = slices.Clip(s.trace.history)
	}
	s.mu.Unlock()
	r.from = len(r.log)

	step := s.journal.next(runStep)
	end := s.journal.ends[step]
	if end != nil {
		r.takeIn(s.journal.segments[step])
		s.journal.pass(step)
	} else {
		var err error
		if end, err = s.turnLive(r); err != nil {
			failure, _ := errors.AsType[runFailure](err)
			s.cancel(runFailure{cmp.Or(failure.event, &agent.RunError{Message: err.Error()})})
			return protocol.Taken{}, err
		}
		s.trace.own(&Recorded{Step: step, Answer: string(jsonutil.Must(agent.Log{stamped(r.runID, end)}))})
	}
	s.mu.Lock()
	s.logs[r.runID] = r.log
	s.mu.Unlock()

	if r.first || s.first == nil {
		s.first = &call
	}
	if call.Main || s.ending == nil {
		s.firstID = r.runID
	}
	if r.runID == s.firstID {
		completed, _ := end.(*agent.RunCompleted)
		s.ending = cmp.Or(completed, &agent.RunCompleted{})
	}
	return r.taken(end), nil
}

// takeInTool leaves all tools to the caller, so the run returns by pausing for their results.
func (s *Session) takeInTool(ctx context.Context, caller string, call protocol.RunCall) (protocol.Taken, error) {
	decisions := map[string]agent.Decision{}
	for id, text := range call.Turn.Results {
		decisions[id] = agent.Decision{Result: &text}
	}
	call.Decisions = jsonutil.Must(decisions)
	if given, open := transcribe(call.Turn.Given); given != nil {
		call.Previous, call.Continue = given[len(given)-1].Head().RunID, open
		s.mu.Lock()
		s.logs[call.Previous] = given
		s.mu.Unlock()
	}
	r := &turn{segment{call: call, runID: call.Continue}, 0}
	result, err := s.Run(ctx, caller, call, func(told protocol.RunEvent) {
		event, _ := told.Event.(agent.Event)
		r.log, r.runID = append(r.log, event), cmp.Or(r.runID, event.Head().RunID)
	})
	end, _ := result.End.(agent.Event)
	return r.taken(end), err
}

// turn is a segment whose events begin at from in its log.
type turn struct {
	segment
	from int
}

// takeIn keeps the run's events, and those of the conversation that it was given.
func (r *turn) takeIn(events agent.Log) {
	for _, event := range events {
		head := event.Head()
		if head.Type == "RunStarted" && head.ParentRunID == "" && r.call.Continue == "" {
			r.runID = head.RunID
		}
		if head.RunID == r.runID || head.ParentRunID != "" {
			r.log = append(r.log, event)
		}
		if head.Type == "RunCompleted" && head.RunID == r.runID && strings.HasPrefix(r.runID, givenPrefix) && r.call.Prompt != "" {
			r.runID = "" // the prompt's own run is yet to start
		}
	}
}

// turnLive returns the run's RunCompleted, or else a RunPaused for a run that waits for the script.
func (s *Session) turnLive(r *turn) (agent.Event, error) {
	logged := s.journal.catchUp()
	r.takeIn(logged)
	show := func(events ...agent.Event) {
		for _, event := range events {
			s.trace.relay(event)
		}
		r.takeIn(events)
	}
	if given, _ := transcribe(r.call.Turn.Given); given != nil && len(r.log) == r.from {
		s.trace.proceed() // so that none of these is taken for the outermost run
		show(given...)
	}
	if end := r.completion(); end != nil { // the log may end between a run's answer and its record
		return end, nil
	}
	show(r.results()...)
	if r.call.Turn.Closes {
		closing := r.closing()
		if r.runID != "" {
			show(closing...)
		}
		return closing[len(closing)-1], nil
	}
	for {
		end, err := s.advance(r, show)
		paused, isPaused := end.(*agent.RunPaused)
		if err != nil || !isPaused || len(paused.Pending) == 0 {
			return end, err
		}
		if err := s.pause(paused.Pending); err != nil {
			return nil, err
		}
	}
}

// advance runs until the script or the page is needed. What a pause holds is for the page.
func (s *Session) advance(r *turn, show func(...agent.Event)) (agent.Event, error) {
	a, _, _ := s.request.Load().BuildAgent(r.call, false)
	isDue := func() bool { return a.ToolCallLimit == nil && r.isAllLeft() }
	if isDue() {
		return &agent.RunPaused{}, nil
	}
	events, err := s.events(s.ctx, &r.segment, s.takeDecisions())
	if err != nil {
		return nil, err
	}
	for event := range events {
		if event.Head().ParentRunID != "" {
			show(event)
			continue
		}
		switch event := event.(type) {
		case *agent.RunContinued:
			if len(event.Decisions) == 0 {
				continue
			}
		case *agent.ModelRequestStarted:
			if len(r.taken(nil).Message.Calls) > 0 && r.call.Turn.Waits() {
				return &agent.RunPaused{}, nil
			}
		case *agent.RunPaused:
			pending := slices.DeleteFunc(slices.Clone(event.Pending), func(p agent.Pending) bool { return r.leaves(p.Name) })
			if len(pending) > 0 {
				show(event)
			}
			return &agent.RunPaused{Pending: pending}, nil
		case *agent.RunError:
			show(event)
			return nil, runFailure{event}
		case *agent.RunCancelled:
			return nil, context.Canceled
		}
		if show(event); event.Head().Type == "ModelRequestCompleted" && isDue() {
			return &agent.RunPaused{}, nil
		}
	}
	return r.completion(), nil
}

// isAllLeft reports whether the model has called tools, and was offered just those that the
// script executes. The script then gets the calls unchecked, as its own endpoint would give them.
func (r *turn) isAllLeft() bool {
	if reply, _ := r.reply(r.from); reply == nil || len(reply.Message.Calls) == 0 {
		return false
	}
	request, _, _ := r.log.Request() // one that cannot be rebuilt has no tools
	return slices.EqualFunc(request.Tools, r.call.Declaration.Tools, func(sent schema.Function, declared protocol.DeclaredTool) bool {
		return sent.Name == declared.Signature.Name && declared.Function == ""
	})
}

// leaves reports whether a tool is one that the script executes.
func (r *turn) leaves(name string) bool {
	t := r.tool(name)
	return t != nil && t.Function == ""
}

func (r *turn) tool(name string) *protocol.DeclaredTool {
	for i, t := range r.call.Declaration.Tools {
		if t.Signature.Name == name {
			return &r.call.Declaration.Tools[i]
		}
	}
	return nil
}

func (r *turn) completion() agent.Event {
	if run := r.log[r.from:].Outline().Run(r.runID); run.Completed() {
		return run.End
	}
	return nil
}

// progress is what has become of the calls of a reply.
type progress struct {
	started  map[string]bool
	outcomes map[string]*agent.ToolCallCompleted
}

// reply returns the model's last reply in the run, if that is at from or later in the log.
func (r *turn) reply(from int) (*agent.ModelRequestCompleted, progress) {
	calls := progress{map[string]bool{}, map[string]*agent.ToolCallCompleted{}}
	for _, event := range slices.Backward(r.log[from:]) {
		if event.Head().RunID != r.runID {
			continue
		}
		switch event := event.(type) {
		case *agent.ToolCallStarted:
			calls.started[event.CallID] = true
		case *agent.ToolCallCompleted:
			calls.outcomes[event.CallID] = event
		case *agent.ModelRequestCompleted:
			if event.FinishReason == givenReason {
				return nil, calls
			}
			return event, calls
		}
	}
	return nil, calls
}

// taken keeps from the script the calls that the agent refused, and those of tools that are not the script's.
func (r *turn) taken(end agent.Event) protocol.Taken {
	taken := protocol.Taken{RunID: r.runID, Settled: map[string]protocol.Settled{}}
	taken.Message.Role = chat.Assistant
	reply, calls := r.reply(r.from)
	if reply == nil {
		return taken
	}
	taken.FinishReason, taken.Usage, taken.Message.Text = reply.FinishReason, reply.Usage, reply.Message.Text
	if completed, ok := end.(*agent.RunCompleted); ok {
		taken.Message.Text = completed.Content
		return taken
	}
	for _, call := range reply.Message.Calls {
		switch outcome := calls.outcomes[call.ID]; {
		case outcome == nil, r.leaves(call.Name) && outcome.Result != nil:
		case r.tool(call.Name) != nil && (calls.started[call.ID] || outcome.Result != nil):
			taken.Settled[call.ID] = protocol.Settled{Text: outcome.Text(), Failed: outcome.Result == nil}
		default:
			continue
		}
		taken.Message.Calls = append(taken.Message.Calls, call)
	}
	return taken
}

// results are the outcomes of the calls that the script made. One that the log has, as after a fork, stands.
func (r *turn) results() (events agent.Log) {
	reply, calls := r.reply(0)
	if reply == nil {
		return nil
	}
	for _, call := range reply.Message.Calls {
		if text, given := r.call.Turn.Results[call.ID]; given && calls.outcomes[call.ID] == nil {
			events = append(events, stamped(r.runID, &agent.ToolCallCompleted{CallID: call.ID, Name: call.Name, Result: &text}))
		}
	}
	return events
}

// closing ends a run that the script does not go on with. Its answer is the reply's text, or else what its calls gave.
func (r *turn) closing() (events agent.Log) {
	var answers []string
	if reply, calls := r.reply(0); reply != nil {
		for _, call := range reply.Message.Calls {
			if outcome := calls.outcomes[call.ID]; outcome != nil {
				answers = append(answers, outcome.Text())
				continue
			}
			message := fmt.Sprintf("The script took the call of %s, and sent the model no result.", call.Name)
			events = append(events, stamped(r.runID, &agent.Notice{CallID: call.ID, Message: message}))
		}
		if reply.Message.Text != "" {
			answers = []string{reply.Message.Text}
		}
	}
	return append(events, stamped(r.runID, &agent.RunCompleted{Content: strings.Join(answers, "\n\n")}))
}
