package runner

import (
	"cmp"
	"context"
	"errors"

	"loupe/internal/runner/protocol"
)

// ScriptHandler serves a script's own code, which stands outside any run.
type ScriptHandler interface {
	Print(text string)
	// Fetch answers with send's response, or with one that it has on record.
	Fetch(request protocol.Request, send func() (*protocol.Response, error)) (*protocol.Response, error)
	// MayWrite reports whether a change to a file is to reach the workspace.
	MayWrite() bool
	// Again returns the one for executing the script once more, in a new
	// runner, only so that its functions exist. Nothing that it has done is repeated.
	Again() ScriptHandler
}

// RunHandler serves what both a script and its functions may ask for. Caller names the
// tool call or function that asks, and is "" for the script itself.
type RunHandler interface {
	Run(ctx context.Context, caller string, call protocol.RunCall, tell func(protocol.RunEvent)) (protocol.RunResult, error)
	// Take makes a call that has a [protocol.Turn].
	Take(ctx context.Context, caller string, call protocol.RunCall) (protocol.Taken, error)
	Input(ctx context.Context, caller, prompt string) (string, error)
}

type runHandlerKey struct{}

// WithRunHandler returns a context in which the user's code can run agents and ask for input.
func WithRunHandler(ctx context.Context, runs RunHandler) context.Context {
	return context.WithValue(ctx, runHandlerKey{}, runs)
}

func (p *Process) runHandlerOf(id int) (t *task, runs RunHandler, caller string, err error) {
	if t, err = p.task(id); err != nil {
		return nil, nil, "", err
	}
	runs, ok := t.ctx.Value(runHandlerKey{}).(RunHandler)
	if !ok {
		return nil, nil, "", errors.New("this works only in a run")
	}
	if t.script == nil {
		caller = cmp.Or(t.callID, t.label)
	}
	return t, runs, caller, nil
}

func (p *Process) run(call protocol.RunCall) (protocol.RunResult, error) {
	t, runs, caller, err := p.runHandlerOf(call.Task)
	if err != nil {
		return protocol.RunResult{}, err
	}
	return runs.Run(t.ctx, caller, call, func(event protocol.RunEvent) { p.peer.Notify("event", event) })
}

func (p *Process) ask(call protocol.RunCall) (protocol.Answer, error) {
	t, runs, caller, err := p.runHandlerOf(call.Task)
	if err != nil || call.Request == nil {
		return protocol.Answer{}, cmp.Or(err, errors.New("there is no request"))
	}
	call.Turn = &protocol.Turn{Waits: p.alive}
	return p.endpoint.Answer(call, caller != "", func(call protocol.RunCall) (protocol.Taken, error) {
		return runs.Take(t.ctx, caller, call)
	})
}

// hangUp ends the runs that a script's client has left open. A framework's agent
// that asked no model, as when its guard tripped, must not be run for it either.
func (p *Process) hangUp(ctx context.Context, runs RunHandler, hadAgent bool) error {
	take := func(call protocol.RunCall) (protocol.Taken, error) { return runs.Take(ctx, "", call) }
	err := p.endpoint.Close(take)
	if err == nil && hadAgent {
		_, err = take(protocol.RunCall{Turn: &protocol.Turn{Closes: true}})
	}
	return err
}

func (p *Process) input(question protocol.Question) (string, error) {
	t, runs, caller, err := p.runHandlerOf(question.Task)
	if err != nil {
		return "", err
	}
	return runs.Input(t.ctx, caller, question.Prompt)
}
