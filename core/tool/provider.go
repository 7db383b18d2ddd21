package tool

import (
	"context"
	"fmt"
	"sync"

	"loupe/core/internal/recent"
)

// Provider is an entry in an agent's list of tools: a [Tool], a [Toolkit], a
// [Name], a *[Factory], or a knowledge base.
type Provider interface {
	// Provide returns the entry's tools. It is called when a run starts or resumes.
	Provide(ctx context.Context, scope Scope) ([]Tool, error)
}

// Scope is what a [Provider] may consult.
type Scope struct {
	// Run is the run as it started. Changes to it are not kept.
	Run      *RunContext
	Resolver Resolver
	// Warn reports something that was skipped.
	Warn func(message string)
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
	for _, provider := range l {
		tools, err := provider.Provide(ctx, scope)
		if err != nil {
			return nil, err
		}
		all = append(all, tools...)
	}
	return all, nil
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
	key, err := f.key(ctx, scope.Run)
	if err != nil {
		return nil, fmt.Errorf("the factory's cache key function failed: %w", err)
	}
	provider, ok := f.made.Get(key)
	if !ok {
		if provider, err = f.Make(ctx, scope.Run); err != nil {
			return nil, fmt.Errorf("the factory failed: %w", err)
		}
		if provider == nil {
			provider = List{}
		}
		if key != "" {
			provider = f.keep(key, provider)
		}
	}
	return provider.Provide(ctx, scope)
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
