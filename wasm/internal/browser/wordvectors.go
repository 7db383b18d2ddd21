//go:build js

package browser

import (
	"context"

	"loupe/wasm/internal/bridge"
)

// WordVectors downloads the table of package wordvectors.
func (b browser) WordVectors(ctx context.Context) ([]byte, error) {
	table, err := b.await(ctx, "wordVectors")
	if err != nil {
		return nil, err
	}
	return bridge.ToGo(table), nil
}
