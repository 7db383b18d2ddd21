package engine

import "context"

// GoProgram is a project as a program on core/.
type GoProgram struct{}

func (e *Engine) exportGo(context.Context, request) (*GoProgram, error) { return &GoProgram{}, nil }
