package server

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
)

// instance is a toolkit with its options set.
type instance struct {
	name        string
	provider    tool.Provider
	diagnostics diag.List

	mu sync.Mutex
	// tools are those of the latest listing, which for an MCP server takes a request.
	tools []tool.Tool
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
		return nil, fmt.Errorf("%s no longer has the tool %s", i.name, call.Name)
	}
	return t.Run(ctx, call)
}
