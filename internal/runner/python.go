package runner

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"loupe/core/agent"
	"loupe/internal/host"
	"loupe/internal/runner/protocol"
)

// patience is how long a script may keep a newer source from being declared.
const patience = 2 * time.Second

// Python manages the runners of scripts. One declares the source while it is
// typed. Each execution gets one of its own, so that nothing of an earlier one is
// left in the interpreter; a spare that starts ahead hides the cost.
type Python struct {
	declaring lock
	declarer  *process
	newest    atomic.Pointer[string]

	spare spare
}

// Declare executes a script up to its first run call, with no network and no
// effect on the workspace.
func (p *Python) Declare(ctx context.Context, execution protocol.Execution, limit time.Duration) (protocol.RunCall, error) {
	p.newest.Store(&execution.Code)
	if err := p.declaring.acquire(ctx); err != nil {
		return protocol.RunCall{}, err
	}
	defer p.declaring.release()
	if !p.declarer.alive() {
		var err error
		if p.declarer, err = p.take(ctx); err != nil {
			return protocol.RunCall{}, err
		}
	}
	ctx, cancel := context.WithCancelCause(host.With(ctx, sealedHost{host.From(ctx)}))
	defer cancel(nil)
	go p.watch(ctx, cancel, execution.Code, limit)
	execution.Stop = true
	return p.declarer.execute(&task{ctx: ctx}, execution)
}

// watch cancels a declaration that runs out of time, or that holds up a newer one.
func (p *Python) watch(ctx context.Context, cancel context.CancelCauseFunc, code string, limit time.Duration) {
	expired := time.After(limit)
	for {
		select {
		case <-ctx.Done():
			return
		case <-expired:
			cancel(Timeout(limit))
		case <-time.After(patience):
			if *p.newest.Load() != code {
				cancel(fmt.Errorf("%w: it was still running when the source changed", agent.ErrTimeout))
			}
		}
	}
}

// Timeout is the cause with which to cancel a script whose time is up.
func Timeout(limit time.Duration) error {
	return fmt.Errorf("%w after %v (tool_timeout_seconds)", agent.ErrTimeout, limit)
}

func (p *Python) take(ctx context.Context) (*process, error) {
	taken, err := p.spare.take(ctx, "python")
	if err == nil {
		// A spare that fails to start is tried again, and reported, by the next take.
		go func() { _ = p.spare.with(context.WithoutCancel(ctx), "python", func(*process) error { return nil }) }()
	}
	return taken, err
}

// sealedHost lets a script read the workspace and do nothing else.
type sealedHost struct{ host.Host }

var errSealed = errors.New("this is refused while the schema is being read, and works in a run")

func (sealedHost) Permit(context.Context, string) error            { return errSealed }
func (sealedHost) WriteFile(context.Context, string, []byte) error { return errSealed }
func (sealedHost) RemoveFile(context.Context, string) error        { return errSealed }

// Script is one execution of a source, whose functions can be invoked until it is closed.
type Script struct {
	owner     *Python
	execution protocol.Execution

	loading lock
	process *process
}

// Script returns a script that has not begun.
func (p *Python) Script(execution protocol.Execution) *Script {
	return &Script{owner: p, execution: execution}
}

// Start gets the script a runner.
func (s *Script) Start(ctx context.Context) (err error) {
	s.process, err = s.owner.take(ctx)
	return err
}

// Execute runs a started script to its end, under a director. It returns the run
// call that remains to be made if the script made none, and the script's diagnostics.
func (s *Script) Execute(ctx context.Context, director Director) (protocol.RunCall, error) {
	return s.process.execute(&task{ctx: ctx, director: director}, s.execution)
}

// Declare runs a started script up to its first run call, so that its functions exist.
func (s *Script) Declare(ctx context.Context) (protocol.RunCall, error) {
	execution := s.execution
	execution.Stop = true
	return s.process.execute(&task{ctx: ctx, silent: true}, execution)
}

// Program returns the script's functions. After a crash or a timeout they are
// those of a new runner, in which the script has been declared.
func (s *Script) Program() *Program { return &Program{ready: s.ready} }

func (s *Script) ready(ctx context.Context) (*process, error) {
	resume := agent.Untimed(ctx)
	defer resume()
	if err := s.loading.acquire(ctx); err != nil {
		return nil, err
	}
	defer s.loading.release()
	if s.process.alive() {
		return s.process, nil
	}
	if err := ctx.Err(); err != nil { // or a closed script would get a runner that nobody stops
		return nil, err
	}
	if err := s.Start(ctx); err != nil {
		return nil, err
	}
	resume()
	call, err := s.Declare(ctx)
	if err = errors.Join(err, call.Declaration.Diagnostics.Err()); err != nil {
		s.process.kill(err)
	}
	return s.process, err
}

// Close stops the script's runner.
func (s *Script) Close() {
	if s.process.alive() {
		s.process.kill(errors.New("the script has ended"))
	}
}

func (p *process) execute(t *task, execution protocol.Execution) (protocol.RunCall, error) {
	t.label = topLevelLabel
	outcome, err := p.invoke(t, protocol.Invocation{Role: protocol.TopLevel, Execution: &execution})
	if err = errors.Join(err, outcome.Failure.Err()); err != nil || outcome.Declared == nil {
		return protocol.RunCall{}, err
	}
	return *outcome.Declared, nil
}
