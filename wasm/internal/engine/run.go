package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"loupe/core/agent"
	"loupe/wasm/internal/rpc"
	"loupe/wasm/internal/runner"
)

// launch prepares a request's agent to run its source's functions in the
// returned context, until release is called.
func (e *Engine) launch(ctx context.Context, r request) (_ context.Context, b *blueprint, release func(), err error) {
	b = e.read(r, running)
	if err := b.diagnostics.Err(); err != nil {
		return nil, nil, nil, err
	}
	program, release := e.golang.Program(b.project.Source.Code, r.Options.Restart)
	return b.withKnowledge(runner.With(ctx, program)), b, release, nil
}

func (e *Engine) run(ctx context.Context, r request, emit func([]byte)) error {
	ctx, b, release, err := e.launch(ctx, r)
	if err != nil {
		return err
	}
	defer release()
	in, err := b.input()
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(in.Prompt) == "" && len(in.Media) == 0:
		return errors.New("the project has no prompt")
	}
	return forward(b.agent.Stream(ctx, in), emit)
}

func (e *Engine) resume(ctx context.Context, r request, emit func([]byte)) error {
	log, err := parseLog(r.Options.History, r.Events)
	if err != nil {
		return err
	}
	var decisions map[string]agent.Decision
	if r.Decisions != nil {
		if err := json.Unmarshal(r.Decisions, &decisions); err != nil {
			return fmt.Errorf("the decisions cannot be read: %w", err)
		}
	}
	ctx, b, release, err := e.launch(ctx, r)
	if err != nil {
		return err
	}
	defer release()
	return forward(b.agent.Resume(ctx, log, decisions), emit)
}

func forward(events iter.Seq2[agent.Event, error], emit func([]byte)) error {
	for event := range events { // a run's own error is in its last event
		encoded, err := rpc.Marshal(event)
		if err != nil {
			return err
		}
		emit(encoded)
	}
	return nil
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
	ctx, b, release, err := e.launch(ctx, r)
	if err != nil {
		return nil, err
	}
	defer release()
	in, err := b.input()
	if err != nil {
		return nil, err
	}
	b.offerEverything()
	outcome, log, err := b.agent.Call(ctx, in, r.Name, r.Arguments)
	if err != nil {
		return &CallResult{Error: err.Error(), Events: log}, nil
	}
	return &CallResult{outcome.Result, outcome.Error, log}, nil
}
