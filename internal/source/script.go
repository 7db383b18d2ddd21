package source

import (
	"context"
	"errors"

	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// Script is one execution of code that drives its own run. Its functions can be
// invoked until it is closed.
type Script struct {
	code    Code
	program *runner.Program
	// handler is set once the script has begun.
	handler runner.ScriptHandler
}

// Script returns a script that has not begun.
func (c Code) Script() *Script {
	s := &Script{code: c}
	s.program = c.Runners.New(c.Runner, func(ctx context.Context, p *runner.Process) error {
		if err := c.prepare(ctx, p); err != nil || s.handler == nil {
			return err
		}
		call, err := c.declareIn(ctx, p, s.handler.Again())
		return errors.Join(err, call.Declaration.Diagnostics.Err())
	})
	return s
}

// Start gets the script a runner.
func (s *Script) Start(ctx context.Context) error {
	_, err := s.program.Ready(ctx)
	return err
}

// Execute runs a started script to its end, under a handler. It returns the run
// call that remains to be made if the script made none, and the script's diagnostics.
func (s *Script) Execute(ctx context.Context, handler runner.ScriptHandler) (protocol.RunCall, error) {
	p, err := s.program.Ready(ctx)
	if err != nil {
		return protocol.RunCall{}, err
	}
	s.handler = handler
	return p.Execute(ctx, &s.code.Execution, handler)
}

// Program returns the script's functions. After a crash or a timeout they are those
// of a new runner, in which the script has been executed up to its first run call.
func (s *Script) Program() *runner.Program { return s.program }

// Close stops the script's runner.
func (s *Script) Close() { s.program.Close() }
