package engine

import "context"

func (e *Engine) choose(context.Context, request, func([]byte)) error { return nil }
