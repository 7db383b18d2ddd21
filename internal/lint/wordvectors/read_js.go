package wordvectors

import (
	"context"
	"errors"

	"loupe/internal/host"
)

// read leaves the table out of the engine's download, and asks the host for it.
func read(ctx context.Context) ([]byte, error) {
	site, ok := host.From(ctx).(interface {
		WordVectors(context.Context) ([]byte, error)
	})
	if !ok {
		return nil, errors.New("this host has no word vectors")
	}
	return site.WordVectors(ctx)
}
