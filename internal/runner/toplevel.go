package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
)

const (
	compileTimeout = time.Minute
	prepareTimeout = 2 * time.Minute
)

// Prepare has the runner download and import the packages that a source's import
// statements name. That is no part of the source's time.
func (p *Process) Prepare(ctx context.Context, imports []string) error {
	if len(imports) == 0 || slices.Equal(imports, p.prepared) {
		return nil
	}
	defer agent.Untimed(ctx)()
	tooSlow := errors.New("the source's packages did not load within two minutes; check the connection and try again")
	ctx, cancel := context.WithTimeoutCause(ctx, prepareTimeout, tooSlow)
	defer cancel()
	err := p.peer.Call(ctx, "prepare", protocol.Imports{Imports: imports}, new(any))
	if errors.Is(err, tooSlow) {
		p.kill(err)
	} else if err == nil {
		p.prepared = imports
	}
	return err
}

// Check compiles code, runs nothing, and keeps nothing.
func (p *Process) Check(ctx context.Context, code string) (diag.List, error) {
	return p.compile(ctx, "check", code)
}

// Compile compiles code for the invocations to come. Quiet promises that it leaves
// nothing running between them, which spares each a message.
func (p *Process) Compile(ctx context.Context, code string, quiet bool) error {
	defer agent.Untimed(ctx)()
	p.idleBetweenTasks = quiet
	diagnostics, err := p.compile(ctx, "compile", code)
	return errors.Join(err, diagnostics.Err())
}

func (p *Process) compile(ctx context.Context, method, code string) (diagnostics diag.List, err error) {
	tooSlow := errors.New("the source did not compile within a minute")
	ctx, cancel := context.WithTimeoutCause(ctx, compileTimeout, tooSlow)
	defer cancel()
	if err = p.peer.Call(ctx, method, protocol.Source{Code: code}, &diagnostics); errors.Is(err, tooSlow) {
		p.kill(err)
	}
	return diagnostics, err
}

// Execute runs top-level code: that of the execution, or with none what was compiled.
// It returns what an execution declares. The handler may be nil.
func (p *Process) Execute(ctx context.Context, execution *protocol.Execution, handler ScriptHandler) (protocol.RunCall, error) {
	t := &task{ctx: ctx, label: "the source's top-level code", script: handler}
	p.Executions++
	if execution != nil {
		p.endpoint.Model = chat.ModelInfo{ID: execution.ModelID, API: execution.API}
	}
	outcome, err := p.invoke(t, protocol.Invocation{Role: protocol.TopLevel, Execution: execution})
	if err = errors.Join(err, outcome.Failure.Err()); err != nil || outcome.Declared == nil {
		return protocol.RunCall{}, err
	}
	call := *outcome.Declared
	if call.Request != nil {
		_, err = p.endpoint.Declare(&call)
	}
	if runs, makesRuns := handler.(RunHandler); makesRuns && !execution.Stop && call.Declaration.Diagnostics.Err() == nil {
		err = errors.Join(err, p.hangUp(ctx, runs, call.Framework != ""))
	}
	return call, err
}

// Timeout is the cause with which to cancel top-level code whose time is up.
func Timeout(limit time.Duration) error {
	return fmt.Errorf("%w after %v (tool_timeout_seconds)", agent.ErrTimeout, limit)
}
