package service

import "context"

// opening composes the request that a run would send first, so that a local model can read it ahead. Like describe,
// it runs no tool, factory or dynamic schema of the source's, so a run that has those will send another.
func (s *Service) opening(ctx context.Context, r request) (any, error) {
	b := s.read(r, describing)
	if b.code.Language == nil {
		return nil, b.diagnostics.Err()
	}
	call := b.code.Declare(ctx)
	b.build(call)
	err := b.diagnostics.Err()
	if err == nil {
		b.history, err = parseLog(r.Options.History)
	}
	if err != nil {
		return nil, err
	}
	in := b.input(call)
	if needPrompt(in) != nil {
		in.Prompt = "?"
	}
	opening, err := b.agent.Open(b.withToolkits(ctx), in)
	if err != nil {
		return nil, err
	}
	return rebuild(b.model.Info(), opening.Request)
}
