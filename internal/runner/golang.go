package runner

import (
	"context"
	"errors"
	"regexp"
	"sync"
	"time"

	"loupe/core/agent"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
)

const compileTimeout = time.Minute

// mayRunInBackground errs on the side of yes, which costs only a message a call.
var mayRunInBackground = regexp.MustCompile(`\b(go|Go|AfterFunc|SetFinalizer|AddCleanup)\b`)

// Go manages the runners of typed-in Go. Each program gets a runner of its own,
// because the interpreter never frees the types that it has made and cannot
// stop goroutines that old code left behind. To hide the cost, the runner that
// checks the source while it is typed becomes that of the next program.
type Go struct {
	spare spare

	mu      sync.Mutex
	current *goProgram
}

// Check compiles the source and runs nothing.
func (g *Go) Check(ctx context.Context, code string) (diagnostics diag.List, err error) {
	err = g.spare.with(ctx, "go", func(p *process) (err error) {
		diagnostics, err = compile(ctx, p, "check", code)
		return err
	})
	return diagnostics, err
}

func compile(ctx context.Context, p *process, method, code string) (diag.List, error) {
	tooSlow := errors.New("the source did not compile within a minute")
	ctx, cancel := context.WithTimeoutCause(ctx, compileTimeout, tooSlow)
	defer cancel()
	var diagnostics diag.List
	err := p.peer.Call(ctx, method, protocol.Source{Code: code}, &diagnostics)
	if errors.Is(err, tooSlow) {
		p.kill(err)
	}
	return diagnostics, err
}

// Program returns the program of a source, for use until release is called. Its
// variables last until another source is asked for, or fresh is set.
func (g *Go) Program(code string, fresh bool) (program *Program, release func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if old := g.current; old == nil || old.code != code || fresh {
		g.current = &goProgram{owner: g, code: code}
		g.retire(old)
	}
	held := g.current
	held.users++
	return &Program{ready: held.ready}, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		held.users--
		g.retire(held)
	}
}

// Close stops the current program's runner, once that has been released.
func (g *Go) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	old := g.current
	g.current = nil
	g.retire(old)
}

func (g *Go) retire(program *goProgram) {
	if program != nil && program != g.current && program.users == 0 && program.process != nil {
		program.process.kill(errors.New("the source has changed"))
	}
}

type goProgram struct {
	owner *Go
	code  string
	users int

	loading lock
	process *process
}

// ready returns a runner in which the program's top-level code has run. After
// a crash or a timeout, that is a new one.
func (g *goProgram) ready(ctx context.Context) (*process, error) {
	resume := agent.Untimed(ctx)
	defer resume()
	if err := g.loading.acquire(ctx); err != nil {
		return nil, err
	}
	defer g.loading.release()
	if g.process.alive() {
		return g.process, nil
	}
	p, err := g.owner.spare.take(ctx, "go")
	if err != nil {
		return nil, err
	}
	p.idleBetweenTasks = !mayRunInBackground.MatchString(g.code)
	diagnostics, err := compile(ctx, p, "compile", g.code)
	if err = errors.Join(err, diagnostics.Err()); err == nil {
		resume()
		var outcome protocol.Outcome
		outcome, err = p.invoke(&task{ctx: ctx, label: topLevelLabel}, protocol.Invocation{Role: protocol.TopLevel})
		err = errors.Join(err, outcome.Failure.Err())
	}
	if err != nil {
		p.kill(err)
		return nil, err
	}
	g.process = p
	return p, nil
}
