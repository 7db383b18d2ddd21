// Package retrieval finds the passages that best match a query. It is the one
// ranked search behind knowledge bases and the search toolkits.
package retrieval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	// Cut says how many passages were left out, if any were.
	Cut      string    `json:"cut,omitempty"`
	Passages []Passage `json:"passages"`
	// Matches counts those too. By meaning, every passage matches.
	Matches int `json:"-"`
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
	found, err := c.rank(ctx, documents, query)
	if err != nil {
		return Findings{}, err
	}
	found.Skipped = skipped
	for _, passage := range found.Passages {
		if note := passage.Source + ": " + passage.Note; passage.Note != "" && !slices.Contains(found.Notes, note) {
			found.Notes = append(found.Notes, note)
		}
	}
	return found, nil
}

// hit is a passage of an index with its score for one query.
type hit struct {
	passage *Passage
	score   float64
}

// rank keeps the highest scoring passages. Equals keep their order.
func (c Corpus) rank(ctx context.Context, documents []*document, query string) (found Findings, err error) {
	var hits []hit
	matches, counted := func(Passage) bool { return true }, "passages"
	if c.Embedder == nil {
		hits, matches = scoreByWords(documents, query)
		counted = "matching passages"
	} else if hits, err = scoreByMeaning(ctx, c.Embedder, documents, query); err != nil {
		return found, err
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	found.Passages = []Passage{}
	for limit := cmp.Or(max(c.Limit, 0), defaultLimit); len(hits) > 0 && len(found.Passages) < limit; hits = hits[1:] {
		if passage := *hits[0].passage; matches(passage) {
			passage.Score = hits[0].score
			found.Passages = append(found.Passages, passage)
		}
	}
	found.Matches = len(found.Passages) + len(hits)
	switch {
	case found.Matches == 0:
		found.Notes = []string{"No passage matches. Try other words."}
	case len(hits) > 0:
		found.Cut = fmt.Sprintf("Only the best %d of %d %s are shown, which is the limit. A narrower query finds more of them.", len(found.Passages), found.Matches, counted)
	}
	return found, nil
}
