package goexport

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"loupe/core/tool"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

// recipe is how compiled code makes a built-in toolkit. The recipes are generated from package toolkits.
type recipe struct {
	// defaults is an expression for its options, if it has any, and construct a call that takes them.
	defaults, construct string
	// keyField is the option that takes the service key.
	key, keyField string
	hasSample     bool
	note          string
}

// providerOf returns the expression for an entry of agent.tools.
func (e *exporter) providerOf(ref project.ToolRef) string {
	var common tool.ToolkitOptions
	encoded, _ := json.Marshal(ref.Options) // each value came from valid JSON
	_ = json.Unmarshal(encoded, &common)    // the engine has reported any fault
	e.noteCacheDir(common.CacheDir)
	r, builtIn := recipes[ref.Toolkit]
	own := maps.Clone(ref.Options)
	maps.DeleteFunc(own, func(key string, value json.RawMessage) bool {
		return project.Keys(reflect.TypeOf(common))[key] != nil || slices.Contains(serviceKeys, key) || string(value) == "null"
	})

	provider := e.ownNamed(ref.Toolkit)
	switch {
	case provider != "":
	case builtIn:
		provider = e.writeBuiltIn(ref.Toolkit, r, own)
	default:
		if provider = fmt.Sprintf("tool.Name(%q)", ref.Toolkit); len(e.project.MCPServers) == 0 {
			e.note("%q is not the name of a tool, and is skipped, as in the page.", ref.Toolkit)
		}
	}
	if set := fields(common); set != "" {
		return fmt.Sprintf("configured(%q, %s, tool.ToolkitOptions{%s})", ref.Toolkit, provider, set)
	}
	return provider
}

func (e *exporter) writeBuiltIn(toolkit string, r recipe, options map[string]json.RawMessage) (call string) {
	if r.defaults == "" {
		return r.construct
	}
	encoded, _ := jsonutil.Marshal(options) // each value came from valid JSON
	key := toolkit + string(encoded)
	if e.builtIn[key] != "" {
		return e.builtIn[key]
	}
	name, b := e.function(identifier(toolkit, "Kit"), "", "() tool.Toolkit")
	if len(options) > 0 {
		r.defaults = fmt.Sprintf("withJSON(%s, %s)", r.defaults, jsonLiteral(encoded, 0))
	}
	b.line("options := %s", r.defaults)
	sampled := r.hasSample && e.project.SampleData
	b.set("options.Sample", sampled)
	if r.keyField != "" {
		b.line("options.%s = os.Getenv(%q)", r.keyField, variableName(r.key))
	}
	if toolkit == "SerperDevTool" && options["save_file"] != nil {
		b.line("options.Save = func(_ context.Context, name string, content []byte) error {")
		b.end(`files.Dir(".").WriteFile(name, content)`)
	}
	b.end("must(" + r.construct + ")")
	switch {
	case sampled:
		e.note("%s answers from invented sample data until options.Sample is removed.", toolkit)
	case r.note != "":
		e.note("%s", r.note)
	}
	if r.keyField != "" && !sampled {
		e.note("The service key of %s is read from %s in the environment.", toolkit, variableName(r.key))
	}
	e.builtIn[key] = name + "()"
	return e.builtIn[key]
}

const serversFunction = "externalTools"

// writeServers writes, once, the function that lists the MCP servers' tools.
func (e *exporter) writeServers() {
	if e.taken[serversFunction] {
		return
	}
	_, b := e.function(serversFunction, "asks the MCP servers for their tools.", "(ctx context.Context) (tool.Catalog, error)")
	b.line("catalog := tool.Catalog{}")
	for _, server := range e.project.MCPServers {
		variable := variableName("MCP_" + server.Name + "_TOKEN")
		address, _, hadQuery := strings.Cut(server.URL, "?")
		b.line("mcpCatalog(ctx, catalog, %q, mcp.Options{URL: %q, Token: os.Getenv(%q)})", server.Name, address, variable)
		e.note("The headers of the MCP server %s are not included. A bearer token is read from %s in the environment.", server.Name, variable)
		if hadQuery {
			e.note("The query of the MCP server %s is left out of its URL, since it may hold a key.", server.Name)
		}
	}
	b.end("catalog, nil")
}
