// Package knowledge searches text files for the passages that best match a
// query, and offers that search to an agent as a tool.
package knowledge

import (
	"context"
	"fmt"
	"io/fs"

	"loupe/core/tool"
	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
)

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
	// Embedder, unless nil, ranks by meaning. Otherwise BM25 ranks by words.
	Embedder Embedder
	// Limit is the most passages that a search returns, 5 if unset.
	Limit int
	// Cache, unless nil, saves each search from reading and embedding again.
	Cache *Cache
}

type (
	// Passage is a piece of a file: its Source, its Line or Place, its Text and its Score.
	Passage = retrieval.Passage
	// Reader turns a file's name and content into passages.
	Reader = retrieval.Reader
	// Embedder turns texts into vectors, as an *openai.Client for an embedding model does.
	Embedder = retrieval.Embedder
	// Cache keeps each file's index and embeddings until the file changes. The
	// zero value is ready, and bases over the same files may share one.
	Cache = retrieval.Cache
)

// Search returns the passages that match the query, best first.
func (b Base) Search(ctx context.Context, query string) ([]Passage, error) {
	found, err := b.corpus().Find(ctx, query)
	return found.Passages, err
}

// Provide offers search_knowledge_base. It reads no file.
func (b Base) Provide(context.Context, tool.Scope) ([]tool.Tool, error) {
	search, err := tool.New("search_knowledge_base", `Find the passages of the knowledge base that best match a query.

		Args:
			query: What to look for, in words that the documents are likely to use.`, b.corpus().Find, "query")
	if err != nil {
		return nil, err
	}
	search.Revision, search.Reads = search.Revision+fmt.Sprint(b.Paths), userfiles.Versions(b.corpus().Files)
	search.Instructions = "You have a knowledge base. Search it first, with search_knowledge_base, and answer from what it returns."
	return []tool.Tool{search}, nil
}

func (b Base) corpus() retrieval.Corpus {
	if b.Files != nil && !b.AllowHidden {
		b.Files = userfiles.Guard{Files: b.Files}
	}
	return retrieval.Corpus{Files: b.Files, Paths: b.Paths, Read: b.Read, Embedder: b.Embedder, Limit: b.Limit, Cache: b.Cache}
}
