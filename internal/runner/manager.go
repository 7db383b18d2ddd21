package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"loupe/core/agent"
	"loupe/internal/host"
)

// maxKept is how many programs keep their runners, and so their variables, while nothing uses them.
const maxKept = 3

// Kind is a runner that the host can start.
type Kind struct {
	Name string
	// Preheat starts the next one as soon as one is taken, which hides a slow start.
	Preheat bool
}

// Manager starts the runners of every kind, and keeps those that hold something.
// Its zero value is ready.
//
// Each program gets a runner of its own: an interpreter cannot forget what it has
// loaded, and stopping a runner must not hurt another program.
type Manager struct {
	mu sync.Mutex
	// spares have run none of the user's code, and residents stay for as long as they work.
	spares, residents map[string]*Program
	// kept is in the order of last use.
	kept []*Program
}

// Load makes a program's functions invocable in a runner that has just started.
type Load func(ctx context.Context, p *Process) error

// Program is code in a runner, which starts on first use. After a crash or a
// timeout, the next use loads it into a new one.
type Program struct {
	start func(ctx context.Context) (*Process, error)
	load  Load

	using   lock
	process atomic.Pointer[Process]

	// These are the manager's, for a program that it keeps.
	owner, version any
	users          int
}

// New returns a program that the caller must close.
func (m *Manager) New(kind Kind, load Load) *Program {
	return &Program{load: load, start: func(ctx context.Context) (taken *Process, err error) {
		spare := m.Spare(kind)
		err = spare.With(ctx, func(*Process) error {
			taken = spare.process.Swap(nil)
			return nil
		})
		if err == nil && kind.Preheat {
			// A spare that fails to start is tried again, and reported, by its next use.
			go func() { _, _ = spare.Ready(context.WithoutCancel(ctx)) }()
		}
		return taken, err
	}}
}

// Spare is the runner that the next program of its kind will take. Until then it
// can serve for work that leaves nothing behind.
func (m *Manager) Spare(kind Kind) *Program {
	return m.one(&m.spares, kind.Name, func() *Program {
		return &Program{start: func(ctx context.Context) (*Process, error) { return m.start(ctx, kind.Name) }}
	})
}

// Warm prepares the spare in the background. If that fails, its next use tries again.
func (m *Manager) Warm(ctx context.Context, kind Kind, imports []string) {
	if len(imports) == 0 {
		return
	}
	ctx = host.With(context.Background(), host.From(ctx)) // without the caller's clock
	go func() { _ = m.Spare(kind).With(ctx, func(p *Process) error { return p.Prepare(ctx, imports) }) }()
}

// Resident is the one runner of its kind that all requests share for a purpose.
func (m *Manager) Resident(kind Kind, purpose string) *Program {
	return m.one(&m.residents, kind.Name+" "+purpose, func() *Program { return m.New(kind, nil) })
}

func (m *Manager) one(programs *map[string]*Program, key string, create func() *Program) *Program {
	m.mu.Lock()
	defer m.mu.Unlock()
	if *programs == nil {
		*programs = map[string]*Program{}
	}
	if (*programs)[key] == nil {
		(*programs)[key] = create()
	}
	return (*programs)[key]
}

// Keep returns an owner's program for use until release is called. That is the one
// from the last time if its version is the same and fresh is not set, and otherwise
// the candidate. Owner and version must be comparable.
func (m *Manager) Keep(owner, version any, fresh bool, candidate *Program) (held *Program, release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	held, candidate.owner, candidate.version = candidate, owner, version
	before := slices.Clone(m.kept)
	if at := slices.IndexFunc(m.kept, func(p *Program) bool { return p.owner == owner }); at >= 0 {
		if m.kept[at].version == version && !fresh {
			held = m.kept[at]
		}
		m.kept = slices.Delete(m.kept, at, at+1)
	}
	held.users++
	m.kept = append(m.kept[max(0, len(m.kept)+1-maxKept):], held)
	m.retire(before...)
	return held, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		held.users--
		m.retire(held)
	}
}

func (m *Manager) retire(programs ...*Program) {
	for _, program := range programs {
		if program.users == 0 && !slices.Contains(m.kept, program) {
			program.Close()
		}
	}
}

// With lends the program's runner to use, and to nothing else that waits for it meanwhile.
func (g *Program) With(ctx context.Context, use func(*Process) error) error {
	resume := agent.Untimed(ctx)
	defer resume()
	if err := g.using.acquire(ctx); err != nil {
		return err
	}
	defer g.using.release()
	if !g.process.Load().alive() {
		if err := ctx.Err(); err != nil { // or a closed program would get a runner that nobody stops
			return context.Cause(ctx)
		}
		p, err := g.start(ctx)
		if err != nil {
			return err
		}
		if resume(); g.load != nil {
			if err := g.load(ctx, p); err != nil {
				p.kill(err)
				return err
			}
		}
		g.process.Store(p)
	}
	return use(g.process.Load())
}

// Ready returns a runner in which the program is loaded.
func (g *Program) Ready(ctx context.Context) (ready *Process, err error) {
	err = g.With(ctx, func(p *Process) error {
		ready = p
		return nil
	})
	return ready, err
}

// Close stops the program's runner.
func (g *Program) Close() {
	if p := g.process.Load(); p.alive() {
		p.kill(errors.New("its program has ended"))
	}
}

// lock is a mutex whose waiters can be cancelled, and are served in order.
type lock struct {
	once sync.Once
	held chan struct{}
}

func (l *lock) acquire(ctx context.Context) error {
	l.once.Do(func() { l.held = make(chan struct{}, 1) })
	select {
	case l.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (l *lock) release() { <-l.held }
