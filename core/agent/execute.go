package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"loupe/core/chat"
	"loupe/core/tool"
)

// execute deals with each call of the turn that has no result yet, and returns
// those that wait for a decision.
func (r *run) execute(turn *turn) ([]Pending, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	waiting := make([][]Pending, len(turn.calls))
	var jobs []*job
	for i, call := range turn.calls {
		if turn.results[call.ID] != nil {
			continue
		}
		switch admitted := r.admit(turn, call, r.state.callCount+i+1); {
		case admitted.settled != nil:
			report(r.emit, admitted.settled)
		case admitted.pending != nil:
			waiting[i] = []Pending{*admitted.pending}
		default:
			admitted.job.waiting = &waiting[i]
			jobs = append(jobs, admitted.job)
		}
	}
	r.runJobs(jobs)

	var pending []Pending
	for _, calls := range waiting {
		pending = append(pending, calls...)
	}
	return pending, r.ctx.Err()
}

// runJobs starts the jobs in order and lets them run side by side. The session
// passes down the line: each job hands it to the next when it is done.
func (r *run) runJobs(jobs []*job) {
	session := settledSession(r.state.session)
	r.during(func() {
		var all sync.WaitGroup
		for _, j := range jobs {
			j.before, j.begun = session, make(chan struct{})
			after := &futureSession{ready: make(chan struct{})}
			session = after
			all.Go(func() {
				changes := j.perform()
				<-j.before.ready
				after.Session = j.before.with(changes)
				close(after.ready)
			})
			<-j.begun
		}
		all.Wait()
	})
}

type futureSession struct {
	Session
	ready chan struct{}
}

func settledSession(session Session) *futureSession {
	settled := &futureSession{Session: session, ready: make(chan struct{})}
	close(settled.ready)
	return settled
}

// report logs a call's outcome, and shows a result that belongs in the answer.
func report(emit func(Event), outcome *ToolCallCompleted) {
	emit(outcome)
	if outcome.Shown || outcome.Stop {
		emit(&RunContent{Text: outcome.Text(), CallID: outcome.CallID})
	}
}

// outcomeOf turns what a call returned into what the model is told.
func outcomeOf(call chat.Call, t tool.Tool, value any, err error) *ToolCallCompleted {
	outcome := &ToolCallCompleted{CallID: call.ID, Name: call.Name, Shown: t.ShowResult, Stop: t.StopAfterToolCall}
	if stop, ok := errors.AsType[tool.Stop](err); ok {
		value, err, outcome.Stop = string(stop), nil, true
	}
	var text string
	if err == nil {
		text, err = recovering(func() (string, error) { return tool.Text(value) })
	}
	if err != nil {
		return failed(call, err)
	}
	outcome.Result = &text
	return outcome
}

func failed(call chat.Call, err error) *ToolCallCompleted {
	message := "Error: " + err.Error()
	if retry, ok := errors.AsType[tool.Retry](err); ok {
		message = "Try again: " + string(retry)
	}
	text, _ := tool.Text(message) // a string always has a text
	return &ToolCallCompleted{CallID: call.ID, Name: call.Name, Error: text}
}

// Call runs one tool by hand, as the model would but without pausing, and
// returns its outcome with the events before it. Excluded tools can be called
// too, and arguments must hold any user_input_fields.
func (a *Agent) Call(ctx context.Context, in Input, name, arguments string) (*ToolCallCompleted, Log, error) {
	var log Log
	const callID = "by_hand"
	r := newRun(ctx, a, in.History, func(event Event, _ error) bool {
		log = append(log, event)
		return true
	})
	defer r.cancel()
	if err := r.open(in); err != nil {
		return nil, log, err
	}
	resolved, err := r.resolveTools()
	if err != nil {
		return nil, log, err
	}
	for _, o := range resolved {
		o.Tool.RequiresConfirmation, o.Tool.RequiresUserInput, o.Tool.UserInputFields = false, false, nil
		o.Tool.ExternalExecution = o.Tool.Run == nil
		o.Function.Parameters, o.Function.Strict = parametersOf(o.Tool), false
		r.tools = append(r.tools, &activeTool{ResolvedTool: o, sent: o.Function})
	}
	r.state.apply(&ModelRequestCompleted{
		Header:  Header{RunID: r.state.runID},
		Message: chat.Message{Calls: []chat.Call{{ID: callID, Name: name, Arguments: arguments}}},
	})
	r.state.callCount = -1 // a call by hand is outside any limit
	_, err = r.execute(r.state.turn)
	outcome := r.state.turn.results[callID]
	if err == nil && outcome == nil {
		err = fmt.Errorf("%s waits for a person, so it can be called only in a run", name)
	}
	return outcome, log, err
}
