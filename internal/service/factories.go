package service

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// factories keeps the factories of the latest source and scope, and with them what they have made.
type factories struct {
	mu          sync.Mutex
	code, scope string
	kept        map[factoryKey]*tool.Factory
}

// unknownTools stands for tools that cannot be listed now, which a setting may name all the same.
var unknownTools = &tool.Factory{NoCache: true, Make: func(context.Context, *tool.RunContext) (tool.Provider, error) { return nil, nil }}

type factoryKey struct {
	function, keyFunction string
	knowledge, noCache    bool
}

func (f *factories) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kept = nil
}

func (f *factories) get(code, scope string, key factoryKey) *tool.Factory {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.kept == nil || f.code != code || f.scope != scope {
		f.code, f.scope, f.kept = code, scope, map[factoryKey]*tool.Factory{}
	}
	if f.kept[key] == nil {
		f.kept[key] = &tool.Factory{NoCache: key.noCache, Make: func(ctx context.Context, run *tool.RunContext) (tool.Provider, error) {
			return key.make(ctx, run, code)
		}}
		if key.keyFunction != "" {
			f.kept[key].CacheKey = runner.CacheKey(key.keyFunction)
		}
	}
	return f.kept[key]
}

// make runs the factory, which returns the workspace's paths, the names of
// tools or, in a script, the declaration of tools that it made.
func (k factoryKey) make(ctx context.Context, run *tool.RunContext, code string) (tool.Provider, error) {
	if k.knowledge {
		paths, err := runner.Factory[project.Strings](ctx, run, k.function)
		if len(paths) == 0 {
			return nil, err
		}
		return workspaceKnowledge(paths), err
	}
	choice, err := runner.Factory[toolChoice](ctx, run, k.function)
	b := blueprint{service: toolkitsOf(ctx).service, purpose: running, project: project.Project{Source: &project.Source{Code: code}}, registry: tool.Catalog{}, lines: map[string]int{}}
	made := append(providersIn(b.declare(choice.declared)), b.providersOf(choice.named)...)
	for _, diagnostic := range choice.declared.Diagnostics {
		agent.Noticef(ctx, "%s", diagnostic.Message)
	}
	return made, errors.Join(err, b.diagnostics.Err())
}

// toolChoice is what a factory of tools returns.
type toolChoice struct {
	named    []project.ToolRef
	declared protocol.Declaration
}

func (c *toolChoice) UnmarshalJSON(data []byte) error {
	if gjson.GetBytes(data, "tools").IsArray() {
		return json.Unmarshal(data, &c.declared)
	}
	return json.Unmarshal(data, &c.named)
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
			providers = append(providers, b.factories.get(b.project.Source.Code, b.options.Scope, key))
		case key.knowledge:
			providers = append(providers, workspaceKnowledge{"."}) // its tool is the same whatever the paths
		default:
			providers = append(providers, unknownTools)
			b.diagnostics.Add(diag.Hint, 0, "%s chooses the tools when a run starts. The source's tools are shown here, and each turn's request shows its choice.", key.function)
		}
	}
	return providers
}
