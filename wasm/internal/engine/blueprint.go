package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/wasm/internal/gosource"
	"loupe/wasm/internal/project"
	"loupe/wasm/internal/protocol"
	"loupe/wasm/internal/runner"
)

// purpose says whether the agent may run the user's code.
type purpose int

const (
	describing purpose = iota
	running
)

// blueprint is a request's project on its way to being an agent.
type blueprint struct {
	engine      *Engine
	purpose     purpose
	options     options
	project     project.Project
	diagnostics protocol.Diagnostics
	// agent is nil if the project could not be read.
	agent *agent.Agent

	model chat.Model
	// declared are the source's tools and toolkits in order, and registry the same by name.
	declared []declaredEntry
	registry tool.Catalog
	lines    map[string]int
	// renamed gives, for a name that tool_options set, the name that it replaced.
	renamed map[string]string
}

func (e *Engine) read(r request, purpose purpose) *blueprint {
	b := &blueprint{engine: e, purpose: purpose, options: r.Options, registry: tool.Catalog{}, lines: map[string]int{}, renamed: map[string]string{}}
	if b.project, b.diagnostics = project.Parse(r.Project); b.diagnostics.Err() != nil {
		return b
	}
	if language := b.project.Source.Language; language != "go" {
		b.diagnostics.Add(protocol.Error, 0, `source.language must be "go", not %q.`, language)
		return b
	}
	declaration := gosource.Read(b.project.Source.Code)
	b.diagnostics = append(b.diagnostics, declaration.Diagnostics...)
	b.model = modelOf(b.project.Model, r.Options)
	b.declare(declaration)

	spec := b.project.AgentOver(declaration.Agent, &b.diagnostics)
	b.agent = b.agentOf(spec, b.sourceTools(spec))
	b.agent.SessionState = anyValues(b.project.SessionState)
	if purpose == running && strings.TrimSpace(b.project.Source.Code) != "" {
		b.agent.Tools = slices.Insert(b.agent.Tools, 0, tool.Provider(runner.Loader{}))
	}
	return b
}

// agentOf builds an agent that offers first and then what the spec names.
func (b *blueprint) agentOf(spec project.Agent, first tool.List) *agent.Agent {
	a := &agent.Agent{
		Name: spec.Name, Role: spec.Role, Model: b.model,
		Settings: chat.Settings{
			Temperature: spec.Temperature, MaxOutputTokens: spec.MaxTokens, ToolChoice: string(spec.ToolChoice), ExtraBody: spec.ExtraBody,
		},
		Description: spec.Description, Instructions: spec.Instructions, Markdown: spec.Markdown,

		Tools:        slices.Concat(first, b.providersOf(spec.Tools), b.factoriesOf(spec)),
		Resolver:     tool.Resolver{Registry: b.registry, BuiltIn: builtInCatalog()},
		IncludeTools: spec.IncludeTools, ExcludeTools: spec.ExcludeTools,
		ToolOptions: b.adjustments(spec.ToolOptions), ToolHooks: wrappersOf(spec.ToolHooks), Cache: hostCache{},

		ToolCallLimit: spec.ToolCallLimit, MaxTurns: spec.MaxTurns, ToolTimeout: seconds(spec.ToolTimeoutSeconds),
		HistoryRuns: spec.NumHistoryRuns, ReadChatHistory: spec.ReadChatHistory,
		Dependencies: spec.Dependencies, Metadata: spec.Metadata, DebugMode: spec.DebugMode,
	}
	if spec.AddHistoryToContext != nil && !*spec.AddHistoryToContext {
		a.HistoryRuns = new(0)
	}
	if len(spec.Knowledge) > 0 {
		a.Tools = append(a.Tools, workspaceKnowledge(spec.Knowledge))
	}
	for _, member := range spec.Members {
		if member.ToolTimeoutSeconds == 0 {
			member.ToolTimeoutSeconds = spec.ToolTimeoutSeconds
		}
		a.Members = append(a.Members, b.agentOf(member, nil))
	}
	return a
}

// offerEverything lets a call by hand reach the tools that only a member or a factory would offer.
func (b *blueprint) offerEverything() {
	var add func(members []*agent.Agent)
	add = func(members []*agent.Agent) {
		for _, member := range members {
			b.agent.Tools = append(b.agent.Tools, member.Tools...)
			add(member.Members)
		}
	}
	add(b.agent.Members)
	for _, entry := range b.declared {
		b.agent.Tools = append(b.agent.Tools, entry.Provider)
	}
}

func (b *blueprint) input() (agent.Input, error) {
	history, err := parseLog(b.options.History)
	return agent.Input{
		Prompt: b.project.Prompt, UserID: b.project.UserID, SessionID: b.project.SessionID, Media: b.options.Media,
		History: history, SessionState: anyValues(b.options.SessionState), Memories: b.options.Memories,
	}, err
}

func anyValues(encoded map[string]json.RawMessage) map[string]any {
	if encoded == nil {
		return nil
	}
	values := map[string]any{}
	for key, value := range encoded {
		values[key] = value
	}
	return values
}
