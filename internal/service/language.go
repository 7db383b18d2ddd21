package service

import (
	"context"

	"loupe/core/agent"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
)

// language is what differs between the source languages.
type language interface {
	// declare says what the source offers. It reaches no network and changes no file.
	declare(ctx context.Context, b *blueprint) protocol.RunCall
	// check returns the errors that only a compiler finds.
	check(ctx context.Context, code string) (diag.List, error)
	// load builds b.agent, whose tools can run in the returned context until release is called.
	load(ctx context.Context, b *blueprint) (_ context.Context, release func(), err error)
	run(ctx context.Context, b *blueprint, emit func(agent.Event)) error
	// resume continues the run whose events follow b.history.
	resume(ctx context.Context, b *blueprint, events agent.Log, decisions map[string]agent.Decision, emit func(agent.Event)) error
}

// languageNamed returns nil for a language that Loupe does not have.
func (e *Engine) languageNamed(name string) language {
	return map[string]language{"go": &e.golang, "python": &e.python}[name]
}
