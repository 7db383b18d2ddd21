package service

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner/protocol"
	"loupe/internal/suggest"
	"loupe/tools/calculator"
)

// builtInCatalog holds the built-in toolkits with their default options.
var builtInCatalog = sync.OnceValue(func() tool.Catalog {
	catalog := tool.Catalog{}
	for _, name := range protocol.BuiltInNames {
		catalog[name] = builtIn{name: name}
	}
	catalog["CalculatorTools"] = calculator.New() // small enough to need no download
	return catalog
})

// builtIn is a toolkit of the toolkits' runner.
type builtIn struct {
	name    string
	options map[string]json.RawMessage
}

func (b builtIn) Provide(ctx context.Context, scope tool.Scope) ([]tool.Tool, error) {
	use := toolkitsOf(ctx)
	toolkit := protocol.Toolkit{Name: b.name, Options: b.options, Access: use.access}
	key, _ := json.Marshal(toolkit) // each value came from valid JSON
	found, known := use.recall(string(key))
	if !known {
		if found = use.list(ctx, toolkit); found.err != nil {
			return nil, found.err
		}
		use.remember(string(key), found)
	}
	return found.toolkit(ctx, toolkit).Provide(ctx, scope)
}

// providerOf stands for a name in agent.tools, with any options given to it.
func providerOf(ref project.ToolRef, diagnostics *diag.List) tool.Provider {
	if len(ref.Options) == 0 {
		return tool.Name(ref.Toolkit)
	}
	configured := configuredToolkit{name: ref.Toolkit, own: maps.Clone(ref.Options)}
	common := map[string]json.RawMessage{}
	for key := range project.Keys(reflect.TypeFor[tool.ToolkitOptions]()) {
		if value := ref.Options[key]; value != nil {
			common[key] = value
			delete(configured.own, key)
		}
	}
	encoded, _ := json.Marshal(common) // each value came from valid JSON
	project.Decode(encoded, &configured.common, ref.Toolkit, diagnostics)
	return configured
}

// configuredToolkit applies the options that every toolkit has to whatever a
// name resolves to, and gives a built-in toolkit the rest.
type configuredToolkit struct {
	name   string
	common tool.ToolkitOptions
	own    map[string]json.RawMessage
}

func (c configuredToolkit) Provide(ctx context.Context, scope tool.Scope) ([]tool.Tool, error) {
	var faults []error
	var provider tool.Provider = builtIn{c.name, c.own}
	if _, takesOptions := scope.Resolver.BuiltIn[c.name].(builtIn); !takesOptions || scope.Resolver.Registry[c.name] != nil {
		provider = tool.Name(c.name)
		known := slices.Collect(maps.Keys(project.Keys(reflect.TypeFor[tool.ToolkitOptions]())))
		for _, key := range slices.Sorted(maps.Keys(c.own)) {
			faults = append(faults, suggest.Unknown(key, known, "%s.%s is not a setting.", c.name, key))
		}
	}
	tools, err := provider.Provide(ctx, scope)
	if faults = append(faults, err); tools != nil {
		tools, err = tool.Toolkit{Name: c.name, Tools: tools, ToolkitOptions: c.common}.Provide(ctx, scope)
		faults = append(faults, err)
	}
	return tools, errors.Join(faults...)
}
