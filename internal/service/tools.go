package service

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// maxDeclaredTools leaves room for filters and teams, which offer each agent only some.
const maxDeclaredTools = 4 * 512

// declaredEntry is a tool or toolkit of the source.
type declaredEntry struct {
	name string
	tool.Provider
}

// declare builds the source's tools, and registers them and their toolkits by name.
func (b *blueprint) declare(declaration protocol.Declaration) (entries []declaredEntry) {
	if count := len(declaration.Tools); count > maxDeclaredTools {
		b.diagnostics.Add(diag.Error, 0, "The source has %d tools, and an agent's limit is 512.", count)
		return nil
	}
	var revision string // only the cache of results reads it
	if b.purpose == running {
		revision = fmt.Sprintf("%x", sha256.Sum256([]byte(b.project.Source.Code)))
	}
	toolkits := map[string]*tool.Toolkit{}
	for _, declared := range declaration.Toolkits {
		toolkits[declared.Name] = &tool.Toolkit{Name: declared.Name}
		project.Decode(declared.Options, &toolkits[declared.Name].ToolkitOptions, declared.Name, &b.diagnostics)
	}
	register := func(name string, provider tool.Provider) {
		if b.registry[name] == nil {
			b.registry[name] = provider
		}
	}
	for _, declared := range declaration.Tools {
		if declared.Reference != nil {
			var ref project.ToolRef
			project.Decode(declared.Reference, &ref, "tools", &b.diagnostics)
			entries = append(entries, declaredEntry{Provider: providerOf(ref, &b.diagnostics)})
			continue
		}
		b.checkOptions(declared)
		function, err := functionOf(declared)
		if err != nil {
			b.diagnostics.AddErr(diag.Error, 0, err)
			continue
		}
		t := tool.Tool{Hidden: declared.Hidden, Revision: revision, Reads: b.service.digests.ofWorkspace, Run: runner.Tool(declared)}
		define(&t, function)
		if t.OpenParameters = declared.Definition != nil; t.OpenParameters && declared.Function == "" {
			t.ExternalExecution, t.Run = true, nil
		}
		if declared.Options != nil {
			applyOptions(&t, declared.Options)
		}
		if b.lines[t.Name] == 0 {
			b.lines[t.Name] = declared.Signature.Line
		}
		toolkit := toolkits[declared.Toolkit]
		if toolkit == nil {
			register(t.Name, t)
			entries = append(entries, declaredEntry{t.Name, t})
			continue
		}
		if toolkit.Tools = append(toolkit.Tools, t); len(toolkit.Tools) == 1 {
			register(toolkit.Name, toolkit)
			entries = append(entries, declaredEntry{toolkit.Name, toolkit})
		}
	}
	return entries
}

// checkOptions reports, at the tool's line, an option that is unknown or of the wrong type.
func (b *blueprint) checkOptions(declared protocol.DeclaredTool) {
	var faults diag.List
	if declared.Options != nil {
		project.Decode(declared.Options, &project.ToolOptions{}, declared.Signature.Name, &faults)
	}
	for _, fault := range faults {
		fault.Line = declared.Signature.Line
		b.diagnostics.Put(fault)
	}
}

func providersIn(entries []declaredEntry) tool.List {
	var providers tool.List
	for _, entry := range entries {
		providers = append(providers, entry.Provider)
	}
	return providers
}

// sourceTools are the source's tools that the agent offers unasked: all of
// them, except those that a member names or a factory chooses among.
func (b *blueprint) sourceTools(spec project.Agent) tool.List {
	if spec.ToolsFactory != "" && b.purpose == running {
		return nil
	}
	var tools tool.List
	for _, entry := range b.declared {
		if !spec.MemberNames(entry.name) {
			tools = append(tools, entry.Provider)
		}
	}
	return tools
}

func (b *blueprint) providersOf(refs []project.ToolRef) tool.List {
	var providers tool.List
	for _, ref := range refs {
		providers = append(providers, providerOf(ref, &b.diagnostics))
	}
	return providers
}

func (b *blueprint) adjustments(overrides map[string]project.Overrides) map[string]func(*tool.Tool) {
	adjustments := map[string]func(*tool.Tool){}
	for key, options := range overrides {
		encoded, _ := json.Marshal(options) // each value came from valid JSON
		var changed tool.Tool
		if applyOptions(&changed, encoded); changed.Name != "" {
			b.renamed[changed.Name] = key
		}
		if gjson.GetBytes(encoded, "definition").Str != "" && changed.Parameters == nil {
			b.diagnostics.Add(diag.Error, 0, "The definition of %s must be the JSON of a function, with its name and parameters.", key)
		}
		adjustments[key] = func(t *tool.Tool) { applyOptions(t, encoded) }
	}
	return adjustments
}

// applyOptions changes the options that encoded holds, whose types have been checked.
func applyOptions(t *tool.Tool, encoded json.RawMessage) {
	var function schema.Function
	if json.Unmarshal([]byte(gjson.GetBytes(encoded, "definition").Str), &function) == nil {
		define(t, function)
	}
	if gjson.GetBytes(encoded, "strict").Exists() && isMarkedStrict(*t) {
		t.DynamicSchema = nil
	}
	options := project.ToolOptions{Tool: *t}
	options.UserInputFields = slices.Clone(t.UserInputFields) // decoding would write into the shared list
	if json.Unmarshal(encoded, &options) != nil {
		return
	}
	*t = options.Tool
	setByName(&t.PreHook, options.PreHook, runner.PreHook)
	setByName(&t.PostHook, options.PostHook, runner.PostHook)
	setByName(&t.DynamicSchema, options.DynamicSchema, runner.DynamicSchema)
	if options.ToolHooks != nil {
		t.ToolHooks = wrappersOf(*options.ToolHooks)
	}
}

// setByName sets a hook to the source's function of that name, or clears it for "".
func setByName[Hook any](hook *Hook, name *string, of func(string) Hook) {
	switch {
	case name == nil:
	case *name == "":
		*hook = *new(Hook)
	default:
		*hook = of(*name)
	}
}

func wrappersOf(functions []string) []tool.Wrapper {
	var wrappers []tool.Wrapper
	for _, function := range functions {
		wrappers = append(wrappers, runner.ToolHook(function))
	}
	return wrappers
}
