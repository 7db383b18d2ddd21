package web

import (
	"context"
	"errors"

	"loupe/core/fetch"
)

func (publicOnly) get(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return fetch.Default(ctx, request)
}

// CheckPublic fails: a browser does not tell where a name leads.
func CheckPublic(context.Context, string, ...string) error {
	return errors.New("WebAssembly cannot tell whether it is on a private network")
}
