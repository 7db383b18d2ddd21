package service

import (
	"context"
	"encoding/json"
	"fmt"

	"loupe/core/agent"
	"loupe/internal/runner/protocol"
)

// launch reads a request whose source is to run, in the returned context.
func (e *Engine) launch(ctx context.Context, r request) (_ context.Context, b *blueprint, err error) {
	b = e.read(r, running)
	if err := b.diagnostics.Err(); err != nil {
		return nil, nil, err
	}
	b.history, err = parseLog(r.Options.History)
	return b.withToolkits(b.withKnowledge(ctx)), b, err
}

func (e *Engine) run(ctx context.Context, r request, emit func(agent.Event)) error {
	ctx, b, err := e.launch(ctx, r)
	if err != nil {
		return err
	}
	return b.language.run(ctx, b, emit)
}

func (e *Engine) resume(ctx context.Context, r request, emit func(agent.Event)) error {
	events, err := parseLog(r.Events)
	if err != nil {
		return err
	}
	var decisions map[string]agent.Decision
	if r.Decisions != nil {
		if err := json.Unmarshal(r.Decisions, &decisions); err != nil {
			return fmt.Errorf("the decisions cannot be read: %w", err)
		}
	}
	ctx, b, err := e.launch(ctx, r)
	if err != nil {
		return err
	}
	return b.language.resume(ctx, b, events, decisions, emit)
}

// CallResult is the outcome of a call by hand.
type CallResult struct {
	// Either Result or Error is set, to the text that the model would get.
	Result *string `json:"result,omitempty"`
	Error  string  `json:"error,omitempty"`
	// Events hold what the call printed and changed.
	Events agent.Log `json:"events"`
}

func (e *Engine) call(ctx context.Context, r request) (*CallResult, error) {
	ctx, b, err := e.launch(ctx, r)
	if err != nil {
		return nil, err
	}
	ctx, release, err := b.language.load(ctx, b)
	if err != nil {
		return nil, err
	}
	defer release()
	b.offerEverything()
	outcome, log, err := b.agent.Call(ctx, b.input(protocol.RunCall{}), r.Name, r.Arguments)
	if err != nil {
		return &CallResult{Error: err.Error(), Events: log}, nil
	}
	return &CallResult{outcome.Result, outcome.Error, log}, nil
}
