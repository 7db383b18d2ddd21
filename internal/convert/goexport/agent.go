package goexport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/provider"
	sources "loupe/internal/source"
)

// offeredUnasked are the project's own tools, except those that a member names or a factory chooses among.
func (e *exporter) offeredUnasked(spec project.Agent) (calls []string) {
	for _, own := range e.own {
		if spec.ToolsFactory == "" && !spec.MemberNames(own.name) {
			calls = append(calls, own.call)
		}
	}
	return calls
}

// writeAgent writes the function that makes an agent, which offers tools and then what the spec names.
func (e *exporter) writeAgent(wanted string, spec project.Agent, tools []string, leads bool) (name string) {
	name, b := e.function(wanted, "", "(model chat.Model) *agent.Agent")
	b.line("a := &agent.Agent{Model: model}")
	writeSettings(b, spec)
	e.writeOutputSchema(b, spec.OutputSchema)
	if leads {
		b.rawMap("a.SessionState", "map[string]any", e.project.SessionState)
	}
	for _, ref := range spec.Tools {
		tools = append(tools, e.providerOf(ref))
	}
	b.list("a.Tools", "[]tool.Provider", tools)
	e.writeFactories(b, spec)
	if len(spec.Knowledge) > 0 {
		e.writeKnowledge()
		b.line("a.Tools = append(a.Tools, knowledgeIn(%s...))", literal([]string(spec.Knowledge)))
	}
	if len(e.project.MCPServers) > 0 && (len(spec.Tools) > 0 || spec.ToolsFactory != "") {
		e.writeServers()
		b.line("a.Resolver.External = %s", serversFunction)
	}
	b.set("a.IncludeTools", spec.IncludeTools)
	b.set("a.ExcludeTools", spec.ExcludeTools)
	e.writeToolOptions(b, spec.ToolOptions)
	if len(spec.ToolHooks) > 0 {
		e.setWrappers(b, "a.ToolHooks", spec.ToolHooks)
	}
	e.writeTeam(b, spec)
	b.end("a")
	return name
}

// writeOutputSchema writes a type's schema out, since reflection would miss its comments and constants.
func (e *exporter) writeOutputSchema(b *block, setting project.OutputSchema) {
	built, _, err := sources.OutputSchema(setting, e.declaration)
	if e.diagnostics.AddErr(diag.Error, 0, err); built == "" {
		return
	}
	if name := setting.TypeName(); name != "" {
		b.comment("The answer is JSON that json.Unmarshal reads into " + name + ".")
	}
	b.line("a.Settings.OutputSchema = %s", jsonLiteral([]byte(built), 0))
}

func writeSettings(b *block, spec project.Agent) {
	b.set("a.Name", spec.Name)
	b.set("a.Role", spec.Role)
	b.set("a.Description", spec.Description)
	var instructions []string
	for _, instruction := range spec.Instructions {
		instructions = append(instructions, quote(instruction))
	}
	b.list("a.Instructions", "[]string", instructions)
	b.set("a.Markdown", spec.Markdown)
	b.set("a.Settings.Temperature", spec.Temperature)
	b.set("a.Settings.MaxOutputTokens", spec.MaxTokens)
	b.set("a.Settings.ToolChoice", string(spec.ToolChoice))
	b.rawMap("a.Settings.ExtraBody", "map[string]json.RawMessage", spec.ExtraBody)
	b.set("a.ToolCallLimit", spec.ToolCallLimit)
	b.set("a.MaxTurns", spec.MaxTurns)
	b.set("a.ToolTimeout", project.Seconds(spec.ToolTimeoutSeconds))
	if spec.AddHistoryToContext != nil && !*spec.AddHistoryToContext {
		spec.NumHistoryRuns = new(0)
	}
	b.set("a.HistoryRuns", spec.NumHistoryRuns)
	b.set("a.ReadChatHistory", spec.ReadChatHistory)
	b.set("a.Dependencies", spec.Dependencies)
	b.set("a.Metadata", spec.Metadata)
	b.set("a.DebugMode", spec.DebugMode)
}

func (e *exporter) writeToolOptions(b *block, overrides map[string]project.Overrides) {
	if len(overrides) > 0 {
		b.line("a.ToolOptions = map[string]func(*tool.Tool){}")
	}
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		encoded, _ := json.Marshal(overrides[name]) // each value came from valid JSON
		b.line("a.ToolOptions[%q] = func(t *tool.Tool) {", name)
		e.writeOptions(b, encoded)
		b.line("}")
	}
}

func (e *exporter) writeFactories(b *block, spec project.Agent) {
	write := func(variable, function, keyFunction string, r role) {
		b.line("%s := &tool.Factory{}", variable)
		e.setHook(b, variable+".Make", &function, r)
		if keyFunction != "" {
			e.setHook(b, variable+".CacheKey", &keyFunction, cacheKey)
		}
		b.set(variable+".NoCache", spec.CacheCallables != nil && !*spec.CacheCallables)
		b.line("a.Tools = append(a.Tools, %s)", variable)
	}
	if spec.ToolsFactory != "" {
		write("toolsFactory", spec.ToolsFactory, spec.CallableToolsCacheKey, toolsFactory)
		e.writeResolver(b)
	}
	if spec.KnowledgeFactory != "" {
		e.writeKnowledge()
		write("knowledgeFactory", spec.KnowledgeFactory, spec.CallableKnowledgeCacheKey, knowledgeFactory)
	}
}

// writeResolver registers what a factory may name.
func (e *exporter) writeResolver(b *block) {
	b.line("a.Resolver.Registry = tool.Catalog{}")
	for _, own := range e.own {
		if e.ownNamed(own.name) == own.call {
			b.line("a.Resolver.Registry[%q] = %s", own.name, own.call)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.source.literals)) {
		if _, known := recipes[name]; known && e.ownNamed(name) == "" {
			b.line("a.Resolver.Registry[%q] = %s", name, e.providerOf(project.ToolRef{Toolkit: name}))
		}
	}
	e.note("A tools factory can choose only the built-in toolkits whose names are written in the source. Add any other to Resolver.Registry.")
}

func (e *exporter) writeKnowledge() {
	if e.taken["knowledgeIn"] {
		return
	}
	_, b := e.function("knowledgeIn", "offers a search of these paths of the working directory.", "(paths ...string) tool.Provider")
	b.line(`if len(paths) == 0 {`)
	b.end("nil")
	b.line(`base := knowledge.Base{Files: os.DirFS("."), Paths: paths, Cache: &knowledge.Cache{}}`)
	if model := e.project.Model; provider.Embedder(model, provider.Access{}) != nil {
		b.line("base.Embedder = newClient(%q)", model.EmbeddingModel)
	}
	b.end("base")
}

func (e *exporter) writeTeam(b *block, spec project.Agent) {
	var members, tasks []string
	for _, member := range spec.Members {
		member.ToolTimeoutSeconds = cmp.Or(member.ToolTimeoutSeconds, spec.ToolTimeoutSeconds)
		members = append(members, e.writeAgent(identifier(member.Name, "Member"), member, nil, false)+"(model)")
	}
	b.list("a.Members", "[]*agent.Agent", members)
	for _, task := range spec.Tasks {
		at := slices.IndexFunc(spec.Members, func(member project.Agent) bool { return member.Name == task.Member })
		task.Member = ""
		tasks = append(tasks, fmt.Sprintf("{Member: a.Members[%d], %s}", at, fields(task)))
	}
	b.list("a.Assignments", "[]agent.Assignment", tasks)
}
