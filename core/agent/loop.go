package agent

import (
	"cmp"
	"errors"
	"fmt"
)

// loop takes turns with the model until the run has an answer or must wait for
// a person. It returns the event that says which.
func (r *run) loop() (Event, error) {
	for {
		// A resumed run may already hold a reply, and then starts at step 3.
		if r.state.turn == nil {
			if limit := cmp.Or(r.agent.MaxTurns, DefaultMaxTurns); r.state.turns-r.state.importedTurns >= limit {
				return nil, fmt.Errorf("the model gave no answer within max_turns (%d)", limit)
			}
			// 1. Send the conversation and the tools' schemas.
			r.emit(r.compose())
			if step := r.stepBeforeRequest(); step != nil {
				return &RunPaused{Pending: step}, nil
			}
			// 2. The model answers, or chooses tools.
			if err := r.ask(); err != nil {
				return nil, err
			}
		}
		turn := r.state.turn
		if len(turn.calls) == 0 {
			if end, err := r.conclude(turn.text); end != nil || err != nil {
				return end, err
			}
			continue // the answer did not fit the output schema, and goes back
		}
		if r.overLimit(r.state.callCount) {
			return nil, errors.New("the model went on calling tools after tool_call_limit was reached")
		}

		// 3. Check each call's arguments and execute it.
		pending, err := r.execute(turn)
		if err != nil {
			return nil, err
		}
		if len(pending) > 0 {
			return &RunPaused{Pending: pending}, nil
		}
		if answer, stop := turn.stopsWith(); stop {
			return r.stopped(answer), nil
		}

		// 4. Feed the results back into the conversation.
		r.state.feedBack()
		// 5. Go round again.
	}
}

// overLimit reports whether that many calls are more than the run may make.
func (r *run) overLimit(calls int) bool {
	return r.agent.ToolCallLimit != nil && calls > *r.agent.ToolCallLimit
}
