package fetch

import (
	"context"
	"errors"
)

// Default fails: a WebAssembly program supplies its own [Func].
func Default(context.Context, Request) (*Response, error) {
	return nil, errors.New("fetch: there is no default transport in WebAssembly")
}
