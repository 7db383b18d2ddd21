package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/lint"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner/protocol"
	"loupe/internal/source"
	"loupe/internal/source/languages"
)

// purpose says whether the agent may run the user's code.
type purpose int

const (
	describing purpose = iota
	running
)

// blueprint is a request's project on its way to being an agent.
type blueprint struct {
	service     *Service
	purpose     purpose
	options     options
	project     project.Project
	diagnostics diag.List
	// code has no language if the project could not be read.
	code      source.Code
	model     chat.Model
	history   agent.Log
	factories *factories

	// The rest is set by build.
	agent *agent.Agent
	// declared are the source's tools and toolkits in order and then the imported
	// tools, and registry the same by name.
	declared []declaredEntry
	registry tool.Catalog
	lines    map[string]int
	messages []*chat.Message
	// renamed gives, for a name that tool_options set, the name that it replaced.
	renamed map[string]string
}

// read takes in the project, but not yet its source.
func (s *Service) read(r request, purpose purpose) *blueprint {
	b := &blueprint{service: s, purpose: purpose, options: r.Options, factories: &s.factories}
	b.project, b.diagnostics = project.Parse(r.Project)
	// With no worse than a misspelt key, the tools can still be shown.
	if slices.ContainsFunc(b.diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error && d.Fix.From == "" }) {
		return b
	}
	language, err := languages.Named(b.project.Source.Language)
	b.diagnostics.AddErr(diag.Error, 0, err)
	b.model, err = provider.New(b.project.Model, r.Options.access())
	if b.diagnostics.AddErr(diag.Error, 0, err); err == nil {
		if language != nil {
			language = language.For(b.project.Source.Code)
		}
		b.code = source.Code{
			Language: language, Runners: &s.runners,
			Limit: cmp.Or(project.Seconds(cmp.Or(b.project.Agent, &project.Agent{}).ToolTimeoutSeconds), agent.DefaultToolTimeout),
			Execution: protocol.Execution{
				Code: b.project.Source.Code, Prompt: b.project.Prompt, ModelID: b.model.Info().ID, API: b.model.Info().API,
				BuiltIn: slices.Sorted(maps.Keys(builtInCatalog())), OutputTypes: b.project.Agent.OutputTypes(),
			},
		}
	}
	return b
}

// build makes the agent that a source declares. The project's settings go over those of the main one.
func (b *blueprint) build(call protocol.RunCall) {
	b.registry, b.lines, b.renamed = tool.Catalog{}, map[string]int{}, map[string]string{}
	b.diagnostics = append(b.diagnostics, call.Declaration.Diagnostics...)
	b.declared = b.declare(call.Declaration)
	if !call.Main {
		b.agent = b.declaredAgent(call.Declaration, b.declared, b.code.Limit)
		return
	}
	b.declared = append(b.declared, b.declareImported()...)
	spec := b.project.AgentOver(call.Declaration.Agent, &b.diagnostics)
	if system := b.readMessages(); system != nil {
		spec.Description = strings.TrimSpace(strings.Join(append(system, spec.Description), "\n\n"))
	}
	b.agent = b.agentOf(spec, b.sourceTools(spec))
	b.setOutputs(b.agent, spec, call.Declaration)
	b.addMembers(b.agent, call.Declaration)
	if b.checkLeftToScript(call.Declaration, spec); call.Turn != nil && call.Turn.Later {
		b.agent.Tools = append(b.agent.Tools, absentTools(slices.AppendSeq(slices.Clone(spec.ExcludeTools), maps.Keys(spec.ToolOptions))))
	}
	state := map[string]json.RawMessage{}
	maps.Copy(state, call.SessionState)
	maps.Copy(state, b.project.SessionState)
	b.agent.SessionState = anyValues(state)
}

// declaredAgent builds an agent of a script's on which the project has no say but the timeout.
func (b *blueprint) declaredAgent(declaration protocol.Declaration, tools []declaredEntry, timeout time.Duration) *agent.Agent {
	spec := project.Project{}.AgentOver(declaration.Agent, &b.diagnostics)
	a := b.agentOf(spec, providersIn(tools))
	b.setOutputs(a, spec, declaration)
	a.ToolTimeout = cmp.Or(a.ToolTimeout, timeout)
	b.addMembers(a, declaration)
	return a
}

func (b *blueprint) addMembers(leader *agent.Agent, declaration protocol.Declaration) {
	for _, member := range declaration.Members {
		leader.Members = append(leader.Members, b.declaredAgent(member, b.declare(member), leader.ToolTimeout))
	}
}

// agentOf builds an agent that offers first and then what the spec names.
func (b *blueprint) agentOf(spec project.Agent, first tool.List) *agent.Agent {
	a := &agent.Agent{
		Name: spec.Name, Role: spec.Role, Model: lint.Blaming{Model: b.model},
		Settings: chat.Settings{
			Temperature: spec.Temperature, MaxOutputTokens: spec.MaxTokens, ToolChoice: string(spec.ToolChoice), ExtraBody: spec.ExtraBody,
		},
		Description: spec.Description, Instructions: spec.Instructions, Markdown: spec.Markdown,

		Tools:        slices.Concat(first, b.providersOf(spec.Tools), b.factoriesOf(spec)),
		Resolver:     tool.Resolver{Registry: b.registry, BuiltIn: builtInCatalog(), External: externalCatalog},
		IncludeTools: spec.IncludeTools, ExcludeTools: spec.ExcludeTools,
		ToolOptions: b.adjustments(spec.ToolOptions), ToolHooks: wrappersOf(spec.ToolHooks), Cache: hostCache{},

		ToolCallLimit: spec.ToolCallLimit, MaxTurns: spec.MaxTurns, ToolTimeout: project.Seconds(spec.ToolTimeoutSeconds),
		HistoryRuns: spec.NumHistoryRuns, ReadChatHistory: spec.ReadChatHistory,
		Dependencies: spec.Dependencies, Metadata: spec.Metadata, DebugMode: spec.DebugMode, Stepwise: b.options.Step,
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
	a.Assignments = b.assignments(spec.Tasks, a.Members)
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
	b.agent.Tools = tool.List{distinctTools{append(b.agent.Tools, providersIn(b.declared)...)}}
}

// distinctTools leaves out, with no warning, each tool whose name an earlier one has.
type distinctTools struct{ tool.List }

func (d distinctTools) Provide(ctx context.Context, scope tool.Scope) ([]tool.Tool, error) {
	tools, err := d.List.Provide(ctx, scope)
	seen := map[string]bool{}
	return slices.DeleteFunc(tools, func(t tool.Tool) (repeated bool) {
		repeated, seen[t.Name] = seen[t.Name], true
		return repeated
	}), err
}

// input is what the project gives a run, and where it is silent, what the script's call does.
func (b *blueprint) input(call protocol.RunCall) agent.Input {
	in := agent.Input{
		Prompt: b.project.Prompt, UserID: cmp.Or(b.project.UserID, call.UserID), SessionID: cmp.Or(b.project.SessionID, call.SessionID),
		Messages: b.messages, Media: slices.Concat(call.Media, b.options.Media),
		History: b.history, SessionState: anyValues(b.options.SessionState), Memories: b.options.Memories,
	}
	if strings.TrimSpace(in.Prompt) == "" || call.Framework != "" { // its guards may have changed the project's
		in.Prompt = call.Prompt
	}
	return in
}

func needPrompt(in agent.Input) error {
	if strings.TrimSpace(in.Prompt) == "" && len(in.Media) == 0 && (len(in.Messages) == 0 || len(in.History) > 0) {
		return errors.New("the project has no prompt")
	}
	return nil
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
