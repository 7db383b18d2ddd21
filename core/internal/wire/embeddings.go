package wire

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

// embeddingBatch is the most texts that every known endpoint takes at once.
const embeddingBatch = 100

// Embed returns a vector for each text. Ask returns the entries that the endpoint
// gives for a batch of them, each with its numbers under member.
func Embed(texts []string, member string, ask func(batch []string) (gjson.Result, error)) ([][]float32, error) {
	var vectors [][]float32
	for batch := range slices.Chunk(texts, embeddingBatch) {
		entries, err := ask(batch)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, readVectors(entries, member, len(batch))...)
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) == 0 || len(vector) != len(vectors[0]) }) {
		return nil, &chat.Error{Message: fmt.Sprintf("the endpoint did not return an embedding of one size for each of the %d texts", len(texts))}
	}
	return vectors, nil
}

// readVectors leaves a vector empty if the answer has no list of numbers for it.
func readVectors(entries gjson.Result, member string, count int) [][]float32 {
	vectors := make([][]float32, count)
	for position, entry := range entries.Array() {
		if index := entry.Get("index"); index.Type == gjson.Number {
			position = int(index.Int())
		}
		if position < 0 || position >= count || vectors[position] != nil {
			continue
		}
		for _, number := range entry.Get(member).ForEach {
			if number.Type != gjson.Number {
				vectors[position] = nil
				break
			}
			vectors[position] = append(vectors[position], float32(number.Num))
		}
	}
	return vectors
}
