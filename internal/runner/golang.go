package runner

import (
	"context"
	"errors"
	"regexp"
	"slices"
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

	mu sync.Mutex
	// kept holds a program for each session, the one used last at the end.
	kept []*goProgram
}

// maxSessions is how many sessions keep their variables while they are not running.
const maxSessions = 3

// Session is whose variables a program holds.
type Session struct{ Scope, UserID, ID string }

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

// Program returns a session's program of a source, for use until release is called.
// Its variables last until the session asks for another source, or fresh is set.
func (g *Go) Program(code string, session Session, fresh bool) (program *Program, release func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	held := &goProgram{owner: g, code: code, session: session}
	if at := slices.IndexFunc(g.kept, func(p *goProgram) bool { return p.session == session }); at >= 0 {
		old := g.kept[at]
		if g.kept = slices.Delete(g.kept, at, at+1); old.code == code && !fresh {
			held = old
		} else {
			g.retire(old)
		}
	}
	held.users++
	g.kept = append(g.kept, held)
	g.keepAtMost(maxSessions)
	return &Program{ready: held.ready}, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		held.users--
		g.retire(held)
	}
}

// Close stops the programs' runners, each once it has been released.
func (g *Go) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.keepAtMost(0)
}

func (g *Go) keepAtMost(count int) {
	for len(g.kept) > count {
		oldest := g.kept[0]
		g.kept = g.kept[1:]
		g.retire(oldest)
	}
}

func (g *Go) retire(program *goProgram) {
	if !slices.Contains(g.kept, program) && program.users == 0 && program.process != nil {
		program.process.kill(errors.New("its session has ended"))
	}
}

type goProgram struct {
	owner   *Go
	code    string
	session Session
	users   int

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
