package tool

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"loupe/internal/suggest"
)

// Catalog holds tools and toolkits by name.
type Catalog map[string]Provider

// Step is a place where a [Resolver] looks.
type Step string

// The steps, in the order in which they are tried.
const (
	FromRegistry Step = "registry"
	FromBuiltIn  Step = "built-in"
	FromExternal Step = "external"
)

// Resolver finds tools by name. The first step that knows a name wins.
type Resolver struct {
	// Registry holds the program's own tools.
	Registry Catalog
	BuiltIn  Catalog
	// External is asked only for a name that the other two lack.
	External func(ctx context.Context) (Catalog, error)
}

// Resolve returns what a name stands for and the step that knew it. The error
// for an unknown name suggests the nearest ones.
func (r Resolver) Resolve(ctx context.Context, name string) (Provider, Step, error) {
	if found := r.Registry[name]; found != nil {
		return found, FromRegistry, nil
	}
	if found := r.BuiltIn[name]; found != nil {
		return found, FromBuiltIn, nil
	}
	var external Catalog
	if r.External != nil {
		var err error
		if external, err = r.External(ctx); err != nil {
			return nil, "", fmt.Errorf("%q is not in the registry or built in, and the external tools could not be listed: %w", name, err)
		}
	}
	if found := external[name]; found != nil {
		return found, FromExternal, nil
	}
	var known []string
	for _, catalog := range []Catalog{r.Registry, r.BuiltIn, external} {
		known = slices.AppendSeq(known, maps.Keys(catalog))
	}
	return nil, "", fmt.Errorf("%q is not in the registry, built in or external.%s", name, suggest.Nearest(name, known))
}

// Name stands for whatever the agent's [Resolver] finds under it.
type Name string

// Provide resolves the name. One that does not resolve is skipped with a warning.
func (n Name) Provide(ctx context.Context, scope Scope) ([]Tool, error) {
	provider, _, err := scope.Resolver.Resolve(ctx, string(n))
	if err != nil {
		scope.incomplete()
		scope.warn("Skipped a tool: %v", err)
		return nil, nil
	}
	return provider.Provide(ctx, scope)
}
