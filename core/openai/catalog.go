package openai

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/internal/wire"
)

const (
	modelsRoute     = "/models"
	embeddingsRoute = "/embeddings"
	// embeddingBatch is the most texts that every known endpoint takes at once.
	embeddingBatch = 100
)

// Models lists the ids of the endpoint's models, sorted. It makes no retry.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	list, err := c.wire().Exchange(ctx, modelsRoute, nil)
	if err != nil {
		return nil, err
	}
	if !list.IsArray() {
		// Ollama with no models has null here.
		if list = list.Get("data"); !list.Exists() {
			return nil, &Error{Message: "the endpoint's answer is not a list of models; check the base URL"}
		}
	}
	ids := []string{}
	for _, model := range list.Array() {
		if id := cmp.Or(model.Get("id").Str, model.Str); id != "" {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Embed returns a vector for each text, from the client's Model. It makes no retry.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for batch := range slices.Chunk(texts, embeddingBatch) {
		answer, err := c.wire().Exchange(ctx, embeddingsRoute, wire.Object("model", c.Model, "input", batch).JSON())
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, readVectors(answer, len(batch))...)
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) == 0 || len(vector) != len(vectors[0]) }) {
		return nil, &Error{Message: fmt.Sprintf("the endpoint did not return an embedding of one size for each of the %d texts", len(texts))}
	}
	return vectors, nil
}

// readVectors leaves a vector empty if the answer has no list of numbers for it.
func readVectors(answer gjson.Result, count int) [][]float32 {
	vectors := make([][]float32, count)
	for position, item := range answer.Get("data").Array() {
		if index := item.Get("index"); index.Type == gjson.Number {
			position = int(index.Int())
		}
		if position < 0 || position >= count || vectors[position] != nil {
			continue
		}
		for _, number := range item.Get("embedding").ForEach {
			if number.Type != gjson.Number {
				vectors[position] = nil
				break
			}
			vectors[position] = append(vectors[position], float32(number.Num))
		}
	}
	return vectors
}
