package tool

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"loupe/core/internal/recent"
)

// Provider is an entry in an agent's list of tools: a [Tool], a [Toolkit], a
// [Name], a *[Factory], or a knowledge base.
type Provider interface {
	// Provide returns the entry's tools. It is called when a run starts or resumes.
	// Any that come with an error can be shown, but no run starts.
	Provide(ctx context.Context, scope Scope) ([]Tool, error)
}

// Scope is what a [Provider] may consult.
type Scope struct {
	// Run is the run as it started. Changes to it are not kept.
	Run      *RunContext
	Resolver Resolver
	// Warn reports something that was skipped.
	Warn func(message string)
	// Withhold reports tools that exist but are not provided to this run, so that a
	// setting may name them.
	Withhold func(names ...string)
	// Incomplete reports that other runs may have tools whose names are not known.
	Incomplete func()
	// SkipFactories asks only for the tools that are fixed.
	SkipFactories bool
}

func (s Scope) incomplete() {
	if s.Incomplete != nil {
		s.Incomplete()
	}
}

func (s Scope) withhold(names ...string) {
	if s.Withhold != nil {
		s.Withhold(names...)
	}
}

func (s Scope) warn(format string, args ...any) {
	if s.Warn != nil {
		s.Warn(fmt.Sprintf(format, args...))
	}
}

// Provide returns the tool itself.
func (t Tool) Provide(context.Context, Scope) ([]Tool, error) { return []Tool{t}, nil }

// List is several providers in order.
type List []Provider

// Provide returns the tools of every entry.
func (l List) Provide(ctx context.Context, scope Scope) ([]Tool, error) {
	var all []Tool
	var faults []error
	for _, provider := range l {
		tools, err := provider.Provide(ctx, scope)
		all, faults = append(all, tools...), append(faults, err)
	}
	return all, errors.Join(faults...)
}

// Factory chooses tools or knowledge when a run starts.
//
// What it makes is kept under a key: that of CacheKey, else the user id, else
// the session id. With none of them, or with NoCache, it runs every time. The
// 1024 keys that were used last are kept.
type Factory struct {
	Make     func(ctx context.Context, run *RunContext) (Provider, error)
	CacheKey func(ctx context.Context, run *RunContext) (string, error)
	NoCache  bool

	keeping sync.Mutex
	made    recent.Cache[Provider]
}

const maxFactoryKeys = 1024

// Provide returns the tools of what the factory makes, or made before.
func (f *Factory) Provide(ctx context.Context, scope Scope) ([]Tool, error) {
	if scope.incomplete(); scope.SkipFactories {
		return nil, nil
	}
	key, err := f.key(ctx, scope.Run)
	if err != nil {
		return nil, fmt.Errorf("the factory's cache key function failed: %w", err)
	}
	provider, ok := f.made.Get(key)
	if !ok {
		if provider, err = f.Make(ctx, scope.Run); err != nil {
			return nil, fmt.Errorf("the factory failed: %w", err)
		}
		provider = madeTools{provider, scope.Run.Fingerprint()}
		if key != "" {
			provider = f.keep(key, provider)
		}
	}
	return provider.Provide(ctx, scope)
}

// madeTools keeps the cached results of a factory's tools apart by the run that
// they were made for, of which they may hold anything.
type madeTools struct {
	Provider
	madeFor string
}

func (m madeTools) Provide(ctx context.Context, scope Scope) ([]Tool, error) {
	if m.Provider == nil {
		return nil, nil
	}
	tools, err := List{m.Provider}.Provide(ctx, scope)
	for i := range tools {
		tools[i].Revision += m.madeFor
	}
	return tools, err
}

// keep returns what is now kept under the key, so that runs which began together share one too.
func (f *Factory) keep(key string, provider Provider) Provider {
	f.keeping.Lock()
	defer f.keeping.Unlock()
	if first, ok := f.made.Get(key); ok {
		return first
	}
	f.made.Put(key, provider, 1.0/maxFactoryKeys)
	return provider
}

func (f *Factory) key(ctx context.Context, run *RunContext) (string, error) {
	if f.NoCache {
		return "", nil
	}
	if f.CacheKey != nil {
		if custom, err := f.CacheKey(ctx, run); err != nil || custom != "" {
			return "custom " + custom, err
		}
	}
	switch {
	case run.UserID != "":
		return "user " + run.UserID, nil
	case run.SessionID != "":
		return "session " + run.SessionID, nil
	}
	return "", nil
}
