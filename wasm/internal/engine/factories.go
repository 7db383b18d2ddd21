package engine

import (
	"context"
	"errors"
	"sync"

	"loupe/core/tool"
	"loupe/wasm/internal/project"
	"loupe/wasm/internal/protocol"
	"loupe/wasm/internal/runner"
)

// factories keeps the factories of the latest source, and with them what they have made.
type factories struct {
	mu   sync.Mutex
	code string
	kept map[factoryKey]*tool.Factory
}

type factoryKey struct {
	function, keyFunction string
	knowledge, noCache    bool
}

func (f *factories) get(code string, key factoryKey) *tool.Factory {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.kept == nil || f.code != code {
		f.code, f.kept = code, map[factoryKey]*tool.Factory{}
	}
	if f.kept[key] == nil {
		f.kept[key] = &tool.Factory{NoCache: key.noCache, Make: key.make}
		if key.keyFunction != "" {
			f.kept[key].CacheKey = runner.CacheKey(key.keyFunction)
		}
	}
	return f.kept[key]
}

// make runs the factory, which returns the workspace's paths or the names of tools.
func (k factoryKey) make(ctx context.Context, run *tool.RunContext) (tool.Provider, error) {
	if k.knowledge {
		paths, err := runner.Factory[project.Strings](ctx, run, k.function)
		if len(paths) == 0 {
			return nil, err
		}
		return workspaceKnowledge(paths), err
	}
	refs, err := runner.Factory[[]project.ToolRef](ctx, run, k.function)
	var diagnostics protocol.Diagnostics
	var made tool.List
	for _, ref := range refs {
		made = append(made, providerOf(ref, &diagnostics))
	}
	return made, errors.Join(err, diagnostics.Err())
}

func (b *blueprint) factoriesOf(spec project.Agent) tool.List {
	noCache := spec.CacheCallables != nil && !*spec.CacheCallables
	var providers tool.List
	for _, key := range []factoryKey{
		{spec.ToolsFactory, spec.CallableToolsCacheKey, false, noCache},
		{spec.KnowledgeFactory, spec.CallableKnowledgeCacheKey, true, noCache},
	} {
		switch {
		case key.function == "":
		case b.purpose == running:
			providers = append(providers, b.engine.factories.get(b.project.Source.Code, key))
		case key.knowledge:
			providers = append(providers, workspaceKnowledge{"."}) // its tool is the same whatever the paths
		default:
			b.diagnostics.Add(protocol.Hint, 0, "%s chooses the tools when a run starts. The source's tools are shown here, and each turn's request shows its choice.", key.function)
		}
	}
	return providers
}
