package service

import (
	"context"

	"loupe/core/agent"
	"loupe/core/knowledge"
	"loupe/core/tool"
	"loupe/internal/host"
	"loupe/internal/provider"
)

type knowledgeKey struct{}

// withKnowledge puts the request's search settings where [workspaceKnowledge]
// finds them: a factory keeps it for later requests, with other keys and files.
func (b *blueprint) withKnowledge(ctx context.Context) context.Context {
	base := knowledge.Base{Cache: &b.service.indexes, Embedder: provider.Embedder(b.project.Model, b.options.access())}
	return context.WithValue(ctx, knowledgeKey{}, base)
}

// workspaceKnowledge offers a search of these paths of the workspace.
type workspaceKnowledge []string

func (paths workspaceKnowledge) Provide(ctx context.Context, scope tool.Scope) ([]tool.Tool, error) {
	tools, err := knowledge.Base{}.Provide(ctx, scope)
	for i := range tools {
		tools[i].Reads = toolkitsOf(ctx).service.digests.ofWorkspace
		// The files are listed anew for each search, since tools may write them.
		tools[i].Run = func(ctx context.Context, call *tool.Call) (any, error) {
			defer agent.Untimed(ctx)() // a first search indexes, which takes as long as the files are large
			base, _ := ctx.Value(knowledgeKey{}).(knowledge.Base)
			var err error
			if base.Files, err = host.Workspace(ctx); err != nil {
				return nil, err
			}
			base.Paths = paths
			current, err := base.Provide(ctx, scope)
			if err != nil {
				return nil, err
			}
			return current[i].Run(ctx, call)
		}
	}
	return tools, err
}
