package source

import (
	"context"
	"errors"
	"strings"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// Session is whose variables a program holds.
type Session struct{ Scope, UserID, ID string }

// Use is what functions are wanted for. Code that is only read keeps its variables
// for the whole session. Code that is executed has them for one run.
type Use int

// The uses.
const (
	NewRun Use = iota
	SameRun
	// Aside is outside any run, such as a call by hand.
	Aside
)

// Functions is code as a list of functions, for use until Release is called.
type Functions struct {
	Declared protocol.RunCall
	Program  *runner.Program
	Release  func()

	isEmpty bool
	// lost says that a run goes on without the variables that it had.
	lost bool
}

// Functions returns a session's functions. With restart, their variables begin anew.
func (c Code) Functions(ctx context.Context, session Session, use Use, restart bool) (f Functions, err error) {
	f.isEmpty = strings.TrimSpace(c.Execution.Code) == ""
	candidate := c.Program()
	if f.Program, f.Release = candidate, candidate.Close; !c.Executes() || use != Aside {
		version := [...]string{c.Name, c.Execution.Code}
		f.Program, f.Release = c.Runners.Keep(session, version, restart || c.Executes() && use == NewRun, candidate)
	}
	if !c.Executes() {
		f.Declared = c.Declare(ctx)
		return f, nil
	}
	f.lost = use == SameRun && f.Program == candidate
	p, err := f.Program.Ready(ctx)
	if err != nil {
		f.Release()
		return f, err
	}
	f.Declared = p.Declared
	return f, nil
}

// Program returns the code's functions in a runner that no session shares. The caller must close it.
func (c Code) Program() *runner.Program { return c.Runners.New(c.Runner, c.load) }

func (c Code) load(ctx context.Context, p *runner.Process) (err error) {
	if !c.Executes() {
		return c.Load(ctx, p, c.Execution.Code)
	}
	if err := c.prepare(ctx, p); err != nil {
		return err
	}
	p.Declared, err = c.declareIn(ctx, p, nil)
	return errors.Join(err, p.Declared.Declaration.Diagnostics.Err())
}

// Provide gives no tools, but loads the code. First in an agent's list, it makes
// faulty code fail before the model is asked.
func (f Functions) Provide(ctx context.Context, _ tool.Scope) (_ []tool.Tool, err error) {
	if f.lost {
		agent.Noticef(ctx, "The source was executed anew to get here. What finished tools did to its variables is lost.")
	}
	for _, diagnostic := range f.Declared.Declaration.Diagnostics {
		if diagnostic.Severity == diag.Warning {
			agent.Noticef(ctx, "%s", diagnostic.Message)
		}
	}
	if !f.isEmpty {
		_, err = f.Program.Ready(ctx)
	}
	return nil, err
}
