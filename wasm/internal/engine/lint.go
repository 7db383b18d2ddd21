package engine

import "context"

// Advice is what lint finds.
type Advice struct{}

func (e *Engine) lint(context.Context, request) (*Advice, error) { return &Advice{}, nil }
