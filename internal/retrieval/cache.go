package retrieval

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Cache keeps each file's index, and its embeddings by model, until the file's
// size or modification time changes or a search finds it gone. The zero value
// is ready. Corpora over the same files may share one; their searches take turns.
type Cache struct {
	mu    sync.Mutex
	files map[string]cachedFile
	// passages are those that a corpus last gave directly, and index is theirs.
	passages []Passage
	index    *document
}

type cachedFile struct {
	size     int64
	modified time.Time
	document *document
}

func (c *Cache) get(path string, info fs.FileInfo) *document {
	kept := c.files[path]
	if kept.size != info.Size() || !kept.modified.Equal(info.ModTime()) {
		delete(c.files, path)
		return nil
	}
	return kept.document
}

func (c *Cache) put(path string, info fs.FileInfo, d *document) {
	if c.files == nil {
		c.files = map[string]cachedFile{}
	}
	c.files[path] = cachedFile{info.Size(), info.ModTime(), d}
}

// given returns the index of passages that come from no file.
func (c *Cache) given(ctx context.Context, passages []Passage, progress func(string, int, int)) (*document, error) {
	if !slices.Equal(passages, c.passages) {
		index, err := newDocument(ctx, passages, progress)
		if err != nil {
			return nil, err
		}
		c.passages, c.index = slices.Clone(passages), index
	}
	return c.index, nil
}

// forgetMissing drops the files at or under root that a search did not meet.
func (c *Cache) forgetMissing(root string, met map[string]bool) {
	maps.DeleteFunc(c.files, func(path string, _ cachedFile) bool {
		return !met[path] && (root == "." || path == root || strings.HasPrefix(path, root+"/"))
	})
}
