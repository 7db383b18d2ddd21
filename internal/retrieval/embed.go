package retrieval

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// batchSize is within what endpoints accept in one request.
const batchSize = 32

// scoreByMeaning scores every passage by its similarity to the query.
func scoreByMeaning(ctx context.Context, embedder Embedder, documents []*document, query string) (hits []hit, err error) {
	if err := embedMissing(ctx, embedder, documents); err != nil {
		return nil, err
	}
	vectors, err := embed(ctx, embedder, []string{query})
	if err != nil {
		return nil, err
	}
	model, wanted := embedder.Info(), vectors[0]
	for _, d := range documents {
		for i, passage := range d.passages {
			vector := d.vectors[model][i]
			if len(vector) != len(wanted) {
				delete(d.vectors, model) // another model may have taken the name, so start afresh next time
				return nil, fmt.Errorf("the embedding model %s gave %d dimensions for the query and %d for %s", model.ID, len(wanted), len(vector), passage.Source)
			}
			hits = append(hits, hit{&d.passages[i], cosine(wanted, vector)})
		}
	}
	return hits, nil
}

// embedMissing keeps each batch as it arrives, so that a search which fails or
// runs out of time leaves less for the next.
func embedMissing(ctx context.Context, embedder Embedder, documents []*document) error {
	model := embedder.Info()
	var texts []string
	var owners []*document
	for _, d := range documents {
		for _, passage := range d.passages[len(d.vectors[model]):] {
			texts, owners = append(texts, passage.Text), append(owners, d)
		}
	}
	for batch := range slices.Chunk(texts, batchSize) {
		vectors, err := embed(ctx, embedder, batch)
		if err != nil {
			return err
		}
		for i, vector := range vectors {
			owners[i].vectors[model] = append(owners[i].vectors[model], vector)
		}
		owners = owners[len(batch):]
	}
	return nil
}

func embed(ctx context.Context, embedder Embedder, texts []string) ([][]float32, error) {
	vectors, err := embedder.Embed(ctx, texts)
	if err == nil && len(vectors) != len(texts) {
		err = fmt.Errorf("it gave %d vectors for %d texts", len(vectors), len(texts))
	}
	if err != nil {
		return nil, fmt.Errorf("the embedding model %s failed: %w", embedder.Info().ID, err)
	}
	return vectors, nil
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if ab == 0 {
		return 0
	}
	return ab / math.Sqrt(aa*bb)
}
