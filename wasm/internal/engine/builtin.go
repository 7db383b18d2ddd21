package engine

import (
	"context"
	"encoding/json"
	"sync"

	"loupe/core/tool"
	"loupe/tools/calculator"
	"loupe/wasm/internal/project"
	"loupe/wasm/internal/protocol"
)

// builtInCatalog holds the built-in toolkits with their default options.
var builtInCatalog = sync.OnceValue(func() tool.Catalog {
	return tool.Catalog{"CalculatorTools": calculator.New()}
})

// providerOf stands for a name in agent.tools, with any options given to it.
func providerOf(ref project.ToolRef, diagnostics *protocol.Diagnostics) tool.Provider {
	if len(ref.Options) == 0 {
		return tool.Name(ref.Toolkit)
	}
	configured := configuredToolkit{name: ref.Toolkit}
	encoded, _ := json.Marshal(ref.Options) // each value came from valid JSON
	project.Decode(encoded, &configured.options, ref.Toolkit, diagnostics)
	return configured
}

// configuredToolkit applies the options that every toolkit has to whatever a name resolves to.
type configuredToolkit struct {
	name    string
	options tool.ToolkitOptions
}

func (c configuredToolkit) Provide(ctx context.Context, scope tool.Scope) ([]tool.Tool, error) {
	tools, err := tool.Name(c.name).Provide(ctx, scope)
	if err != nil || tools == nil {
		return nil, err
	}
	return tool.Toolkit{Name: c.name, Tools: tools, ToolkitOptions: c.options}.Provide(ctx, scope)
}
