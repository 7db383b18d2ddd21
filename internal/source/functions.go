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
	if f.isEmpty = strings.TrimSpace(c.Execution.Code) == ""; !c.Executes() {
		f.Program, f.Release = c.keep(session, restart, c.Program())
		f.Declared = c.Declare(ctx)
		return f, nil
	}
	fresh := c.Program()
	if f.Program, f.Release = fresh, fresh.Close; use != Aside {
		f.Program, f.Release = c.keep(session, restart || use == NewRun, fresh)
	}
	f.lost = use == SameRun && f.Program == fresh
	p, err := f.Program.Ready(ctx)
	if err != nil {
		f.Release()
		return f, err
	}
	f.Declared = p.Declared
	return f, nil
}

// keep returns the session's program, which is fresh unless the session has one of this code.
func (c Code) keep(session Session, restart bool, fresh *runner.Program) (_ *runner.Program, release func()) {
	return c.Runners.Keep(session, [...]string{c.Name, c.Execution.Code}, restart, fresh)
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
