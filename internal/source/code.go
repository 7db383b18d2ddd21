package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"loupe/core/agent"
	"loupe/internal/diag"
	"loupe/internal/host"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// Code is a source, with all that its top-level code can learn of the project.
type Code struct {
	*Language
	Execution protocol.Execution
	// Limit is how long top-level code may take.
	Limit   time.Duration
	Runners *runner.Manager
}

// IsScript reports whether the code drives its own run.
func (c Code) IsScript() bool { return c.Drives != nil && c.Drives(c.Execution.Code) }

// Declare says what the code offers. It reaches no network and changes no file.
func (c Code) Declare(ctx context.Context) protocol.RunCall { return c.declare(ctx, "") }

// Own stands for Loupe where a framework is named.
const Own = "loupe"

// loadLimit is how long a framework that the code itself does not use may take to load.
const loadLimit = 2 * time.Minute

// Through declares the code's plain functions as a framework would. It has a runner
// of its own, so that loading one never holds up the schema of what is being typed.
func (c Code) Through(ctx context.Context, framework string) protocol.RunCall {
	if c.Execution.Through = framework; framework != Own {
		c.Limit += loadLimit
	}
	return c.declare(ctx, "comparing")
}

func (c Code) declare(ctx context.Context, purpose string) (call protocol.RunCall) {
	if !c.Executes() {
		return protocol.RunCall{Main: true, Declaration: c.Read(c.Execution.Code)}
	}
	c.newest.Store(&c.Execution.Code)
	resident := c.Runners.Resident(c.Runner, purpose)
	err := resident.With(ctx, func(p *runner.Process) (err error) {
		imports := c.imports()
		if err := p.Prepare(ctx, imports); err != nil {
			return err
		}
		defer c.Runners.Warm(ctx, c.Runner, imports) // not before, or the schema would come later
		ctx, cancel := context.WithCancelCause(host.With(ctx, sealedHost{host.From(ctx)}))
		defer cancel(nil)
		go c.yieldToNewer(ctx, cancel)
		call, err = c.declareIn(ctx, p, nil)
		if p.Executions == c.ExecutionsPerRunner {
			resident.Close()
		}
		return err
	})
	call.Declaration.Diagnostics.AddErr(diag.Error, 0, err)
	return call
}

// prepare loads the code's packages into a runner, and then into the spare that the next run will take.
func (c Code) prepare(ctx context.Context, p *runner.Process) error {
	imports := c.imports()
	err := p.Prepare(ctx, imports)
	if err == nil {
		c.Runners.Warm(ctx, c.Runner, imports)
	}
	return err
}

func (c Code) imports() []string {
	if c.Imports == nil {
		return nil
	}
	return c.Imports(c.Execution.Code)
}

// declareIn executes the code up to its first run call, which it returns.
func (c Code) declareIn(ctx context.Context, p *runner.Process, handler runner.ScriptHandler) (protocol.RunCall, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Limit, runner.Timeout(c.Limit))
	defer cancel()
	c.Execution.Stop, c.Execution.Prompt = true, ""
	call, err := p.Execute(ctx, &c.Execution, handler)
	call.Main = true
	return call, err
}

// patience is how long code may keep newer code from being declared.
const patience = 2 * time.Second

func (c Code) yieldToNewer(ctx context.Context, cancel context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience):
			if *c.newest.Load() != c.Execution.Code {
				cancel(fmt.Errorf("%w: it was still running when the source changed", agent.ErrTimeout))
			}
		}
	}
}

// sealedHost lets code read the workspace and do nothing else.
type sealedHost struct{ host.Host }

var errSealed = errors.New("this is refused while the schema is being read, and works in a run")

func (sealedHost) Permit(context.Context, string) error            { return errSealed }
func (sealedHost) WriteFile(context.Context, string, []byte) error { return errSealed }
func (sealedHost) RemoveFile(context.Context, string) error        { return errSealed }

// Check returns the errors that only a compiler finds. Executing code has found them already.
func (c Code) Check(ctx context.Context) (diagnostics diag.List, err error) {
	if c.Executes() {
		return nil, nil
	}
	err = c.Runners.Spare(c.Runner).With(ctx, func(p *runner.Process) (err error) {
		diagnostics, err = p.Check(ctx, c.Execution.Code)
		return err
	})
	return diagnostics, err
}
