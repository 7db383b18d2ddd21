package service

import (
	"context"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/host"
	"loupe/internal/runner/protocol"
)

// externalCatalog is the resolver's last step: the project's MCP servers by
// name, and each of their tools. A server that fails is skipped with a warning.
func externalCatalog(ctx context.Context) (tool.Catalog, error) {
	use := toolkitsOf(ctx)
	use.listOnce.Do(func() {
		use.external = tool.Catalog{}
		add := func(name string, provider tool.Provider) {
			if use.external[name] == nil {
				use.external[name] = provider
			}
		}
		for _, server := range use.servers {
			of := protocol.Toolkit{Name: server.Name, URL: server.URL, Access: use.access}
			found := use.listServer(ctx, of)
			if found.err != nil {
				agent.Noticef(ctx, "The tools of the MCP server %s are not listed: %v.", server.Name, found.err)
				add(server.Name, unknownTools)
				continue
			}
			toolkit := found.toolkit(ctx, of)
			add(server.Name, toolkit)
			for _, t := range toolkit.Tools {
				add(t.Name, t)
			}
		}
	})
	return use.external, nil
}

// listServer keeps a failure too, or a server that is down would be asked at every keystroke.
func (use *toolkitUse) listServer(ctx context.Context, server protocol.Toolkit) listing {
	if found, known := use.recall(server.URL); known && !use.fresh {
		return found
	}
	resume := agent.Untimed(ctx)
	err := host.From(ctx).Permit(ctx, server.URL)
	if resume(); err != nil {
		return listing{err: err}
	}
	found := use.list(ctx, server)
	if ctx.Err() == nil {
		use.remember(server.URL, found)
	}
	return found
}
