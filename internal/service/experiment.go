package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner"
)

func experimentMethods() Methods { return Methods{"choose": (*Service).choose} }

// choose emits a run as far as the model's first reply, and then one closing event.
func (s *Service) choose(ctx context.Context, r request) (any, error) {
	ctx, b, err := s.launch(ctx, r)
	if err != nil {
		return nil, err
	}
	if kind, _ := provider.KindOf(b.project.Model); kind.Manual {
		return nil, errors.New("a model that you play yourself cannot be experimented on")
	}
	toolkitsOf(ctx).fresh = b.options.Restart // or each of many choices would list the MCP servers' tools
	settings := cmp.Or(b.project.Experiment, &project.Experiment{}).Choose
	model := &withholdingModel{Model: b.model, dryRun: settings.DryRun}
	b.model, b.factories = model, &factories{}
	call, program := b.code.Declare(ctx), b.code.Program() // which gets a runner only if a factory or a dynamic schema needs one
	defer program.Close()
	b.build(call)
	in := b.input(call)
	if err := cmp.Or(b.diagnostics.Err(), needPrompt(in)); err != nil {
		return nil, err
	}
	if len(b.agent.Assignments) > 0 {
		return nil, errors.New("a team with tasks asks no model itself, so it makes no choice to test")
	}
	b.agent.Tools = tool.List{orderedTools{b.agent.Tools, settings.ToolOrder}}
	b.agent.DebugMode = false // it would describe the reply without its calls

	for event := range b.agent.Stream(runner.With(ctx, program), in) {
		if reply, ok := event.(*agent.ModelRequestCompleted); ok {
			if settings.DryRun {
				continue
			}
			whole := *reply
			whole.Message.Calls = model.calls
			event = &whole
		}
		r.emit(event)
	}
	return nil, nil
}

// withholdingModel keeps a reply's calls from the loop, which therefore ends
// there and has nothing to execute. It serves one run.
type withholdingModel struct {
	chat.Model
	dryRun bool
	calls  []chat.Call
}

func (m *withholdingModel) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	if m.dryRun {
		return chat.Reply{}, nil
	}
	reply, err := m.Model.Complete(ctx, request, progress)
	m.calls, reply.Message.Calls = reply.Message.Calls, nil
	return reply, err
}

// orderedTools offers the tools named in first ahead of the others, which keep their order.
type orderedTools struct {
	tools tool.List
	first []string
}

func (o orderedTools) Provide(ctx context.Context, scope tool.Scope) ([]tool.Tool, error) {
	tools, err := o.tools.Provide(ctx, scope)
	rank := func(t tool.Tool) int {
		if i := slices.Index(o.first, t.Name); i >= 0 {
			return i
		}
		return len(o.first)
	}
	slices.SortStableFunc(tools, func(a, b tool.Tool) int { return rank(a) - rank(b) })
	return tools, err
}
