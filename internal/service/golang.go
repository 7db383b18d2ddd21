package service

import (
	"context"
	"iter"
	"slices"
	"strings"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/golang/gosource"
)

// golang is typed-in Go: a list of functions, which is read without running it.
type golang struct{ runners runner.Go }

func (*golang) declare(_ context.Context, b *blueprint) protocol.RunCall {
	return protocol.RunCall{Main: true, Declaration: gosource.Read(b.project.Source.Code)}
}

func (g *golang) check(ctx context.Context, code string) (diag.List, error) {
	return g.runners.Check(ctx, code)
}

func (g *golang) load(ctx context.Context, b *blueprint) (context.Context, func(), error) {
	if b.options.Restart {
		b.factories.forget()
	}
	b.build(g.declare(ctx, b))
	if err := b.diagnostics.Err(); err != nil {
		return nil, nil, err
	}
	if strings.TrimSpace(b.project.Source.Code) != "" {
		b.agent.Tools = slices.Insert(b.agent.Tools, 0, tool.Provider(runner.Loader{}))
	}
	session := runner.Session{Scope: b.options.Scope, UserID: b.project.UserID, ID: b.project.SessionID}
	program, release := g.runners.Program(b.project.Source.Code, session, b.options.Restart)
	return runner.With(ctx, program), release, nil
}

func (g *golang) run(ctx context.Context, b *blueprint, emit func(agent.Event)) error {
	ctx, release, err := g.load(ctx, b)
	if err != nil {
		return err
	}
	defer release()
	in := b.input(protocol.RunCall{})
	if err := needPrompt(in); err != nil {
		return err
	}
	forward(b.agent.Stream(ctx, in), emit)
	return nil
}

func (g *golang) resume(ctx context.Context, b *blueprint, events agent.Log, decisions map[string]agent.Decision, emit func(agent.Event)) error {
	ctx, release, err := g.load(ctx, b)
	if err != nil {
		return err
	}
	defer release()
	forward(b.agent.Resume(ctx, slices.Concat(b.history, events), decisions), emit)
	return nil
}

func forward(events iter.Seq2[agent.Event, error], emit func(agent.Event)) {
	for event := range events {
		emit(event)
	}
}
