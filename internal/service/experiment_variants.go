package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/experiment"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// declarations lets the variants that have one source share what it declares, and its
// program, which gets a runner only if a factory or a dynamic schema needs one.
type declarations map[string]*declaration

type declaration struct {
	call      protocol.RunCall
	program   *runner.Program
	factories factories
}

func (d declarations) close() {
	for _, declared := range d {
		declared.program.Close()
	}
}

// chooser builds an agent that has no part in any session, for use in the returned context.
func (s *Service) chooser(ctx context.Context, r request, shared declarations) (_ context.Context, b *blueprint, in agent.Input, err error) {
	if ctx, b, err = s.launch(ctx, r); err != nil {
		return nil, nil, in, err
	}
	if kind, _ := provider.KindOf(b.project.Model); kind.Manual {
		return nil, nil, in, errors.New("a model that you play yourself cannot be experimented on")
	}
	toolkitsOf(ctx).fresh = b.options.Restart // or each variant would list the MCP servers' tools
	key := b.code.Name + string(jsonutil.Must(b.code.Execution))
	if shared[key] == nil {
		shared[key] = &declaration{call: b.code.Declare(ctx), program: b.code.Program()}
	}
	b.factories = &shared[key].factories
	if b.build(shared[key].call); len(b.agent.Assignments) > 0 {
		return nil, nil, in, errors.New("a team with tasks asks no model itself, so it makes no choice to test")
	}
	return runner.With(ctx, shared[key].program), b, b.input(shared[key].call), b.diagnostics.Err()
}

// choose emits a run as far as the model's first reply. Leaving it there cancels it, so no tool runs.
func (s *Service) choose(ctx context.Context, r request) (any, error) {
	shared := declarations{}
	defer shared.close()
	ctx, b, in, err := s.chooser(ctx, r, shared)
	if err = cmp.Or(err, needPrompt(in)); err != nil {
		return nil, err
	}
	for event := range b.agent.Stream(ctx, in) {
		r.emit(event)
		if reply, ok := event.(*agent.ModelRequestCompleted); ok && reply.ParentRunID == "" {
			header := agent.Header{Type: "RunCompleted", RunID: reply.RunID, Time: reply.Time}
			r.emit(&agent.RunCompleted{Header: header, Content: reply.Message.Text, Usage: reply.Usage})
			break
		}
	}
	return nil, nil
}

func variantsOf(p project.Project) []project.Variant {
	return append([]project.Variant{{Name: "Baseline"}}, cmp.Or(p.Experiment, &project.Experiment{}).Variants...)
}

// prepare returns the baseline and then the variants, each with the request that its agent would compose.
func (s *Service) prepare(ctx context.Context, given options, p project.Project) (all []*experiment.Prepared) {
	shared := declarations{}
	defer shared.close()
	given.APIKey, given.Headers = "", nil // they are not for a variant's endpoint
	for _, variant := range variantsOf(p) {
		prepared := &experiment.Prepared{Name: variant.Name, Endpoint: cmp.Or(variant.Model, p.Model)}
		if variant.SkipExcludedCases {
			prepared.Skips = variant.ExcludeTools
		}
		var opening agent.Opening
		ctx, b, in, err := s.chooser(ctx, request{Project: p.With(variant), Options: given}, shared)
		if err == nil {
			b.agent.Tools = tool.List{orderedTools{b.agent.Tools, variant.ToolOrder}}
			opening, err = b.agent.Open(ctx, in)
		}
		if all = append(all, prepared); err != nil {
			prepared.Fault = err.Error()
		} else {
			prepared.Frame(b.model.Info(), opening, b.renamed)
		}
	}
	return all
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
