package toolkits

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/suggest"
	"loupe/tools/mcp"
)

// instance is a toolkit with its options set. While it is being made, it is
// also where the toolkit gets the parts that the page supplies.
type instance struct {
	protocol.Toolkit
	server      *Server
	diagnostics diag.List
	// workspace is nil for a toolkit that uses no files.
	workspace *workspace
	provider  tool.Provider

	mu sync.Mutex
	// tools are those of the latest listing, which for an MCP server takes a request.
	tools []tool.Tool
}

func (s *Server) newInstance(toolkit protocol.Toolkit) *instance {
	made := &instance{Toolkit: toolkit, server: s}
	var err error
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.Name == toolkit.Name }); toolkit.URL == "" && at >= 0 {
		made.provider, err = entries[at].make(made.encodedOptions(entries[at].Options), made)
	} else {
		made.provider, err = mcp.New(mcp.Options{URL: toolkit.URL, Fetch: brokered, Headers: headersFor(toolkit.URL, toolkit.Secrets)})
	}
	if err != nil && made.diagnostics.Err() == nil {
		made.diagnostics.Add(diag.Error, 0, "%s: %v", toolkit.Name, err)
	}
	return made
}

func (i *instance) files() *workspace {
	if i.workspace == nil {
		i.workspace = newWorkspace()
	}
	return i.workspace
}

func (i *instance) key(name string) string { return strings.TrimSpace(i.Secrets[name]) }

// lacks warns of a missing setting. The toolkit is offered all the same, and a call names the setting again.
func (i *instance) lacks(missing bool, what string) {
	if missing {
		i.diagnostics.Add(diag.Warning, 0, "%s needs %s.", i.Name, what)
	}
}

// needsKey returns a key without which the toolkit cannot work.
func (i *instance) needsKey(name string) string {
	i.lacks(i.key(name) == "", "the service key "+name)
	return i.key(name)
}

// showIndexing shows progress under one label, which the end of the call takes down if indexing does not.
func (i *instance) showIndexing(_ string, done, total int) {
	i.server.progress("Indexing", done, total)
}

func (i *instance) list(ctx context.Context) (protocol.Provided, error) {
	provided := protocol.Provided{Diagnostics: i.diagnostics}
	if i.diagnostics.Err() != nil {
		return provided, nil
	}
	tools, err := i.provider.Provide(ctx, tool.Scope{})
	if err != nil {
		return provided, err
	}
	for _, t := range tools {
		provided.Tools = append(provided.Tools, protocol.ProvidedTool{Tool: t, Schema: t.Parameters})
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.tools = tools
	return provided, nil
}

func (i *instance) toolNamed(name string) *tool.Tool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if at := slices.IndexFunc(i.tools, func(t tool.Tool) bool { return t.Name == name }); at >= 0 {
		return &i.tools[at]
	}
	return nil
}

func (i *instance) call(ctx context.Context, call *tool.Call) (any, error) {
	if i.toolNamed(call.Name) == nil { // the engine may have its listing from before a restart
		if _, err := i.list(ctx); err != nil {
			return nil, err
		}
	}
	t := i.toolNamed(call.Name)
	if t == nil {
		return nil, fmt.Errorf("%s no longer has the tool %s", i.Name, call.Name)
	}
	if i.workspace != nil {
		leave, err := i.workspace.enter(ctx)
		if err != nil {
			return nil, err
		}
		defer leave()
		defer i.showIndexing("", 0, 0)
	}
	return t.Run(ctx, call)
}

// encodedOptions returns, as one object, those of the options that the toolkit
// takes. Any other is an error, since it may be a guard that is misspelt.
func (i *instance) encodedOptions(own []protocol.CatalogOption) []byte {
	var known []string
	for _, option := range slices.Concat(own, optionsOf(tool.ToolkitOptions{})) {
		known = append(known, option.Name)
	}
	taken := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(i.Options)) {
		switch value := i.Options[name]; {
		case slices.ContainsFunc(serviceKeys, func(key protocol.ServiceKey) bool { return key.Name == name }):
			i.diagnostics.Add(diag.Warning, 0, "%s.%s is ignored, since a project holds no secret. Supply it as a service key.", i.Name, name)
		case !slices.Contains(known, name):
			i.diagnostics.AddErr(diag.Error, 0, suggest.Unknown(name, known, "%s.%s is not a setting.", i.Name, name))
		case string(value) != "null": // a script's None
			taken[name] = value
		}
	}
	return jsonutil.Must(taken)
}
