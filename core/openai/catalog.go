package openai

import (
	"context"

	"github.com/tidwall/gjson"

	"loupe/core/internal/wire"
)

// Models lists the ids of the endpoint's models, sorted. It makes no retry.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	return c.wire().Models(ctx, wire.DataListing)
}

// Embed returns a vector for each text, from the client's Model. It makes no retry.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return wire.Embed(texts, "embedding", func(batch []string) (gjson.Result, error) {
		answer, err := c.wire().Exchange(ctx, "/embeddings", wire.Object("model", c.Model, "input", batch).JSON())
		return answer.Get("data"), err
	})
}
