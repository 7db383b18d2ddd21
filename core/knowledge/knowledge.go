// Package knowledge searches text files for the passages that best match a
// query, and offers that search to an agent as a tool.
package knowledge

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/tool"
)

const defaultLimit = 5

// Base is a set of text files to search. Put it in an agent's list of tools.
// Files are read when a search needs them, so it sees them as they are then.
type Base struct {
	Files fs.FS
	// Paths are files or folders of Files, and may start with "./" or "/". None
	// means all. A file named here must be readable text; in a folder, one that
	// is not is skipped, and the tool's result names it.
	Paths []string
	// AllowHidden also searches names that start with a dot, such as .env, and
	// follows links that lead out of Files.
	AllowHidden bool
	// Read, unless nil, reads the files, which then need not be text.
	Read Reader
	// Passages are searched too, and with them Files may be nil. Long ones are cut up.
	Passages []Passage
	// Embedder, unless nil, ranks by meaning. Otherwise BM25 ranks by words.
	Embedder Embedder
	// Limit is the most passages that a search returns, 5 if unset.
	Limit int
	// Cache, unless nil, saves each search from reading and embedding again.
	Cache *Cache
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

// Search returns the passages that match the query, best first.
func (b Base) Search(ctx context.Context, query string) ([]Passage, error) {
	found, err := b.Find(ctx, query)
	return found.Passages, err
}

// Provide offers search_knowledge_base. It reads no file.
func (b Base) Provide(context.Context, tool.Scope) ([]tool.Tool, error) {
	search, err := tool.New("search_knowledge_base", `Find the passages of the knowledge base that best match a query.

		Args:
			query: What to look for, in words that the documents are likely to use.`, b.Find, "query")
	if err != nil {
		return nil, err
	}
	search.Instructions = "You have a knowledge base. Search it first, with search_knowledge_base, and answer from what it returns."
	return []tool.Tool{search}, nil
}

// Findings is the tool's result.
type Findings struct {
	Passages []Passage `json:"passages"`
	// Skipped names the files that could not be read, each with the cause.
	Skipped []string `json:"skipped,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Find is [Base.Search] that also reports the files it skipped.
func (b Base) Find(ctx context.Context, query string) (Findings, error) {
	if strings.TrimSpace(query) == "" {
		return Findings{}, errors.New("the query is empty")
	}
	cache := cmp.Or(b.Cache, &Cache{})
	cache.mu.Lock()
	defer cache.mu.Unlock()
	documents, skipped, err := b.read(ctx, cache)
	if err != nil {
		return Findings{}, err
	}
	if len(b.Passages) > 0 {
		given, err := cache.given(ctx, b.Passages, b.Progress)
		if err != nil {
			return Findings{}, err
		}
		documents = append(documents, given)
	}
	best := ranking{limit: cmp.Or(max(b.Limit, 0), defaultLimit), passages: []Passage{}}
	if b.Embedder == nil {
		rankByWords(&best, documents, query)
	} else if err := rankByMeaning(ctx, &best, b.Embedder, documents, query); err != nil {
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
