// Package retrieval finds the passages that best match a query. It is the one
// ranked search behind knowledge bases and the search toolkits.
package retrieval

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"loupe/core/chat"
)

const defaultLimit = 5

// Corpus is what to search. The fields that it shares with knowledge.Base mean what they do there.
type Corpus struct {
	Files    fs.FS
	Paths    []string
	Read     Reader
	Embedder Embedder
	Limit    int
	Cache    *Cache
	// Passages are searched too, and with them Files may be nil. Long ones are cut up.
	Passages []Passage
	// Progress, unless nil, is told now and then how many bytes of a source's
	// text have been indexed, and last of all that done is total.
	Progress func(source string, done, total int)
}

// Reader turns a file into passages. It need not name their source or keep them short.
type Reader func(ctx context.Context, name string, data []byte) ([]Passage, error)

// Embedder turns texts into vectors, one for each and in the same order.
type Embedder interface {
	Info() chat.ModelInfo
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Passage is a piece of a file.
type Passage struct {
	// Source is the file's path, and Line is where the passage starts, from 1.
	// Where lines mean nothing it is 0, and Place may say "page 3" or the like.
	Source string `json:"source"`
	Line   int    `json:"line,omitempty"`
	Place  string `json:"place,omitempty"`
	Text   string `json:"text"`
	// Score is the BM25 score or, with an Embedder, the cosine similarity.
	Score float64 `json:"score"`
	// Note is what a [Reader] had to assume. The tool's result says it once, for all the passages that have it.
	Note string `json:"-"`
}

// Findings are the result of a search, as a model gets it.
type Findings struct {
	Passages []Passage `json:"passages"`
	// Skipped names the files that could not be read, each with the cause.
	Skipped []string `json:"skipped,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Find returns the passages that match the query, best first.
func (c Corpus) Find(ctx context.Context, query string) (Findings, error) {
	if strings.TrimSpace(query) == "" {
		return Findings{}, errors.New("the query is empty")
	}
	cache := cmp.Or(c.Cache, &Cache{})
	cache.mu.Lock()
	defer cache.mu.Unlock()
	documents, skipped, err := c.read(ctx, cache)
	if err != nil {
		return Findings{}, err
	}
	if len(c.Passages) > 0 {
		given, err := cache.given(ctx, c.Passages, c.Progress)
		if err != nil {
			return Findings{}, err
		}
		documents = append(documents, given)
	}
	best := ranking{limit: cmp.Or(max(c.Limit, 0), defaultLimit), passages: []Passage{}}
	if c.Embedder == nil {
		rankByWords(&best, documents, query)
	} else if err := rankByMeaning(ctx, &best, c.Embedder, documents, query); err != nil {
		return Findings{}, err
	}
	found := Findings{Passages: best.passages, Skipped: skipped}
	for _, passage := range found.Passages {
		if note := passage.Source + ": " + passage.Note; passage.Note != "" && !slices.Contains(found.Notes, note) {
			found.Notes = append(found.Notes, note)
		}
	}
	return found, nil
}
