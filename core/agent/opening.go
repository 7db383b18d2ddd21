package agent

import (
	"context"
	"errors"

	"loupe/core/chat"
	"loupe/core/tool"
)

// Opening is how a run would begin.
type Opening struct {
	Request chat.Request
	// Tools are those of the request, in its order.
	Tools []tool.Tool
	// Warnings are what the run would log before it asks.
	Warnings []string
}

// Open composes the first request of a run with this input, and does not send
// it. Factories and dynamic schemas run; no tool does.
func (a *Agent) Open(ctx context.Context, in Input) (Opening, error) {
	var opening Opening
	r := newRun(ctx, a, in.History, func(event Event, _ error) bool {
		if notice, ok := event.(*Notice); ok {
			opening.Warnings = append(opening.Warnings, notice.Message)
		}
		return true
	})
	defer r.cancel()
	if a.Model == nil || len(a.Assignments) > 0 {
		return opening, errors.New("the agent asks no model itself")
	}
	if err := r.open(in); err != nil {
		return opening, err
	}
	if err := errors.Join(r.checkMembers(a, 1), r.equip()); err != nil {
		return opening, err
	}
	r.emit(r.compose())
	opening.Request = r.state.request()
	for _, o := range r.tools {
		opening.Tools = append(opening.Tools, o.Tool)
	}
	return opening, nil
}
