package agent

import (
	"errors"
	"fmt"
	"slices"

	"loupe/core/chat"
)

// Rewind returns the first end events as a log that can be resumed. A call that has
// not completed by then is left out, with what it did, so that the branch makes it anew.
func (l Log) Rewind(end int) Log {
	end = min(max(end, 0), len(l))
	if end > 0 && l[end-1].Head().Type == "RunStarted" {
		for end < len(l) && precedesRun(l[end]) {
			end++
		}
	}
	return l[:end].withoutOpenCalls()
}

// precedesRun is true of what a script did before its first run, which is logged just after that run's start.
func precedesRun(event Event) bool {
	_, printed := event.(*Output)
	return printed || eventTypes[typeName(event)] == nil
}

func (l Log) withoutOpenCalls() Log {
	openSince := map[callRef]int{}
	for i := l.Outline().Last().At; i < len(l); i++ {
		switch event := l[i].(type) {
		case *ToolCallStarted:
			if _, again := openSince[callOf(event)]; !again {
				openSince[callOf(event)] = i
			}
		case *ToolCallCompleted:
			delete(openSince, callOf(event))
		case *RunStarted:
			if event.Member { // its run is resumed, and with it the call
				delete(openSince, callRef{event.ParentRunID, event.ParentCallID})
			}
		case *RunPaused:
			for _, pending := range event.Pending {
				if pending.Kind == Interrupted { // the pause speaks of that start
					delete(openSince, callRef{event.RunID, pending.CallID})
				}
			}
		}
	}
	_, rest := l.splitByCall(func(call callRef, at int) bool {
		since, open := openSince[call]
		return open && at >= since
	})
	return rest
}

// Edit changes one call of a reply.
type Edit struct {
	// Reply is the position of the [ModelRequestCompleted] in the log.
	Reply  int    `json:"reply"`
	CallID string `json:"call_id"`
	// Either Arguments or Result is set, to the new text.
	Arguments *string `json:"arguments,omitempty"`
	Result    *string `json:"result,omitempty"`
}

// Fork returns the log up to a reply, with one of its calls changed. The reply's other calls keep
// their results. Pauses and decisions are left out, since an approval must not pass to other arguments.
func (l Log) Fork(edit Edit) (Log, error) {
	reply, err := l.replyToEdit(edit)
	if err != nil {
		return nil, err
	}
	edited, after := callRef{reply.RunID, edit.CallID}, l[edit.Reply+1:]
	kept := map[callRef]bool{}
	for _, event := range after {
		if outcome, ok := event.(*ToolCallCompleted); ok && callIndex(reply, outcome.CallID) >= 0 {
			kept[callOf(outcome)] = outcome.RunID == reply.RunID
		}
	}
	if edit.Result != nil && !kept[edited] {
		return nil, fmt.Errorf("the call %q has no result to edit", edit.CallID)
	}
	kept[edited] = edit.Result != nil
	after, _ = after.splitByCall(func(call callRef, _ int) bool { return kept[call] })

	mark := &Notice{Header: reply.Header, CallID: edit.CallID, Message: "The result was edited by hand."}
	mark.Type = typeName(mark)
	if edit.Result != nil {
		after = after.withResult(edited, *edit.Result, mark)
	} else {
		changed := *reply
		changed.Raw, changed.Message.Calls = "", slices.Clone(reply.Message.Calls)
		changed.Message.Calls[callIndex(reply, edit.CallID)].Arguments = *edit.Arguments
		mark.Message = "The arguments were edited by hand."
		reply, after = &changed, append(after, mark)
	}
	return slices.Concat(l[:edit.Reply], Log{reply}, after).withoutOpenCalls(), nil
}

func (l Log) replyToEdit(edit Edit) (reply *ModelRequestCompleted, err error) {
	if edit.Reply >= 0 && edit.Reply < len(l) {
		reply, _ = l[edit.Reply].(*ModelRequestCompleted)
	}
	switch {
	case (edit.Arguments == nil) == (edit.Result == nil):
		return nil, errors.New("an edit gives either arguments or a result")
	case reply == nil || callIndex(reply, edit.CallID) < 0:
		return nil, fmt.Errorf("the event at %d is not a reply that has the call %q", edit.Reply, edit.CallID)
	}
	for run := l.Outline().Run(reply.RunID); run != nil && run.ID != ""; run = run.parent {
		if start, ok := run.Events[0].(*RunStarted); ok && start.ParentCallID != "" && !start.Member {
			return nil, errors.New("a tool's own code made this run, and would make it anew in a fork. Edit that tool's arguments or result instead")
		}
	}
	return reply, nil
}

func callIndex(reply *ModelRequestCompleted, callID string) int {
	return slices.IndexFunc(reply.Message.Calls, func(call chat.Call) bool { return call.ID == callID })
}

func (l Log) withResult(call callRef, result string, mark *Notice) (changed Log) {
	for _, event := range l {
		if outcome, ok := event.(*ToolCallCompleted); ok && callOf(event) == call {
			given := *outcome
			given.Result, given.Error, given.Cached = &result, "", false
			changed, event = append(changed, mark), &given
		} else if shown, ok := event.(*RunContent); ok && callOf(event) == call {
			event = &RunContent{shown.Header, result, shown.CallID}
		}
		changed = append(changed, event)
	}
	return changed
}

// splitByCall parts the events of the chosen calls, and of the runs nested in those, from the rest.
func (l Log) splitByCall(chosen func(call callRef, at int) bool) (theirs, rest Log) {
	nested := map[string]bool{}
	for i, event := range l {
		head := event.Head()
		if nested[head.ParentRunID] || chosen(callRef{head.ParentRunID, head.ParentCallID}, i) {
			nested[head.RunID] = true
		}
		if nested[head.RunID] || chosen(callOf(event), i) {
			theirs = append(theirs, event)
		} else {
			rest = append(rest, event)
		}
	}
	return theirs, rest
}

// callOf returns the call that an event is about, or the zero value.
func callOf(event Event) callRef {
	switch event := event.(type) {
	case *ToolCallStarted:
		return callRef{event.RunID, event.CallID}
	case *ToolCallCompleted:
		return callRef{event.RunID, event.CallID}
	case *RunContent:
		return callRef{event.RunID, event.CallID}
	case *Output:
		return callRef{event.RunID, event.CallID}
	case *Notice:
		return callRef{event.RunID, event.CallID}
	}
	return callRef{}
}
