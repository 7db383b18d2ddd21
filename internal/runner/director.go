package runner

import (
	"cmp"
	"context"
	"errors"

	"loupe/internal/runner/protocol"
)

// Director serves a script's own code, which stands outside any run.
type Director interface {
	Print(text string)
	// Fetch answers with send's response, or with one that it has on record.
	Fetch(request protocol.Request, send func() (*protocol.Response, error)) (*protocol.Response, error)
	// MayWrite reports whether a change to a file is to reach the workspace.
	MayWrite() bool
	// Again returns the director for executing the script once more, in a new
	// runner, only so that its functions exist. Nothing that it has done is repeated.
	Again() Director
}

// Stage serves what both a script and its functions may ask for. Caller names the
// tool call or function that asks, and is "" for the script itself.
type Stage interface {
	Run(ctx context.Context, caller string, call protocol.RunCall, tell func(protocol.RunEvent)) (protocol.RunResult, error)
	// Take makes a call that has a [protocol.Turn].
	Take(ctx context.Context, caller string, call protocol.RunCall) (protocol.Taken, error)
	Input(ctx context.Context, caller, prompt string) (string, error)
}

type stageKey struct{}

// WithStage returns a context in which the user's code can run agents and ask for input.
func WithStage(ctx context.Context, stage Stage) context.Context {
	return context.WithValue(ctx, stageKey{}, stage)
}

func (p *Process) staged(id int) (t *task, stage Stage, caller string, err error) {
	if t, err = p.task(id); err != nil {
		return nil, nil, "", err
	}
	stage, ok := t.ctx.Value(stageKey{}).(Stage)
	if !ok {
		return nil, nil, "", errors.New("this works only in a run")
	}
	if t.director == nil {
		caller = cmp.Or(t.callID, t.label)
	}
	return t, stage, caller, nil
}

func (p *Process) run(call protocol.RunCall) (protocol.RunResult, error) {
	t, stage, caller, err := p.staged(call.Task)
	if err != nil {
		return protocol.RunResult{}, err
	}
	return stage.Run(t.ctx, caller, call, func(event protocol.RunEvent) { p.peer.Notify("event", event) })
}

func (p *Process) ask(call protocol.RunCall) (protocol.Answer, error) {
	t, stage, caller, err := p.staged(call.Task)
	if err != nil || call.Request == nil {
		return protocol.Answer{}, cmp.Or(err, errors.New("there is no request"))
	}
	call.Turn = &protocol.Turn{Waits: p.alive}
	return p.endpoint.Answer(call, caller != "", func(call protocol.RunCall) (protocol.Taken, error) {
		return stage.Take(t.ctx, caller, call)
	})
}

// hangUp ends the runs that a script's client has left open. A framework's agent
// that asked no model, as when its guard tripped, must not be run for it either.
func (p *Process) hangUp(ctx context.Context, stage Stage, hadAgent bool) error {
	take := func(call protocol.RunCall) (protocol.Taken, error) { return stage.Take(ctx, "", call) }
	err := p.endpoint.Close(take)
	if err == nil && hadAgent {
		_, err = take(protocol.RunCall{Turn: &protocol.Turn{Closes: true}})
	}
	return err
}

func (p *Process) input(question protocol.Question) (string, error) {
	t, stage, caller, err := p.staged(question.Task)
	if err != nil {
		return "", err
	}
	return stage.Input(t.ctx, caller, question.Prompt)
}
