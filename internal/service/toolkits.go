package service

import (
	"context"
	"encoding/json"
	"sync"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/host"
	"loupe/internal/project"
	"loupe/internal/runner/protocol"
)

const maxListings = 256

// listings keeps what toolkits have listed, so that describe waits neither for a
// busy runner nor for a network.
type listings struct {
	mu       sync.Mutex
	listings map[string]listing
}

// listing is a toolkit's tools, or why they could not be listed.
type listing struct {
	protocol.Provided
	err error
}

func (use *toolkitUse) list(ctx context.Context, toolkit protocol.Toolkit) (found listing) {
	found.err = use.service.runners.AskToolkit(ctx, protocol.Invocation{Role: protocol.Provide, Toolkit: &toolkit}, &found.Provided)
	if found.err == nil {
		found.err = found.Diagnostics.Err()
	}
	return found
}

func (k *listings) recall(key string) (listing, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	found, known := k.listings[key]
	return found, known
}

func (k *listings) remember(key string, found listing) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.listings == nil || len(k.listings) >= maxListings {
		k.listings = map[string]listing{}
	}
	k.listings[key] = found
}

// toolkit logs the listing's warnings, and returns its tools ready to run.
func (l listing) toolkit(ctx context.Context, of protocol.Toolkit) tool.Toolkit {
	for _, warning := range l.Diagnostics {
		agent.Noticef(ctx, "%s", warning.Message)
	}
	public := of
	public.Secrets, public.Scope = nil, ""
	revision, _ := json.Marshal(public) // so that a cached sample is never taken for the real thing
	made := tool.Toolkit{Name: of.Name}
	for _, provided := range l.Tools {
		t := provided.Tool
		t.Parameters, t.Revision = provided.Schema, string(revision)
		t.Reads, t.OpenParameters = toolkitsOf(ctx).service.digests.ofWorkspace, of.URL != ""
		t.Run = func(ctx context.Context, call *tool.Call) (any, error) {
			return toolkitsOf(ctx).service.runners.CallToolkit(ctx, of, provided.Name, call)
		}
		made.Tools = append(made.Tools, t)
	}
	return made
}

// toolkitUse is one request's use of the toolkits. It travels in the context,
// because a factory keeps its providers for later requests, with other keys.
type toolkitUse struct {
	*listings
	service *Service
	access  protocol.Access
	servers []project.MCPServer
	// fresh says that MCP servers are asked for their tools even if they have been before.
	fresh bool

	listOnce sync.Once
	external tool.Catalog
}

type toolkitsKey struct{}

func toolkitsOf(ctx context.Context) *toolkitUse {
	use, _ := ctx.Value(toolkitsKey{}).(*toolkitUse)
	return use
}

func (b *blueprint) withToolkits(ctx context.Context) context.Context {
	if b.project.SampleData {
		ctx = host.With(ctx, sampleHost{host.From(ctx)})
	}
	return context.WithValue(ctx, toolkitsKey{}, &toolkitUse{
		listings: &b.service.listings, service: b.service, servers: b.project.MCPServers, fresh: b.purpose == running || b.options.Restart,
		access: protocol.Access{Secrets: b.options.Secrets, Scope: b.options.Scope, Relay: b.options.Relay, Sample: b.project.SampleData},
	})
}
