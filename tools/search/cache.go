package search

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"loupe/internal/retrieval"
	"loupe/tools/search/internal/format"
)

const (
	// freshFor is how long what came from the web is searched without asking again.
	freshFor = 10 * time.Minute
	// untilChanged is the lifetime of what is kept under a key that changes when it does.
	untilChanged = 365 * 24 * time.Hour
	maxLoaded    = 32
)

// Cache keeps indexes between searches: a file's until the file changes, and
// those of the last few other sources. The zero value is ready. Toolkits over
// the same files may share one.
type Cache struct {
	mu sync.Mutex
	// files are kept by the format they were read in, since a tool may read a
	// file in another than its extension says.
	files map[format.Format]*retrieval.Cache
	// loaded ends with the most recently used.
	loaded []*cachedSource
}

// content is the text of a source that is not a file.
type content struct {
	passages []retrieval.Passage
	notes    []string
}

func (c *content) add(more content) {
	c.passages, c.notes = append(c.passages, more.passages...), append(c.notes, more.notes...)
}

func (c *content) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

type cachedSource struct {
	key string
	// mu makes searches of one source share a load.
	mu      sync.Mutex
	content content
	expires time.Time
	index   retrieval.Cache
}

func (c *Cache) filesIn(f format.Format) *retrieval.Cache {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		c.files = map[format.Format]*retrieval.Cache{}
	}
	if c.files[f] == nil {
		c.files[f] = &retrieval.Cache{}
	}
	return c.files[f]
}

func (c *Cache) source(key string) *cachedSource {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := &cachedSource{key: key}
	if at := slices.IndexFunc(c.loaded, func(s *cachedSource) bool { return s.key == key }); at >= 0 {
		found = c.loaded[at]
		c.loaded = slices.Delete(c.loaded, at, at+1)
	} else if len(c.loaded) == maxLoaded {
		c.loaded = slices.Delete(c.loaded, 0, 1)
	}
	c.loaded = append(c.loaded, found)
	return found
}

// corpus returns what load gave for the same key within its lifetime, or calls
// it. Text that comes back unchanged keeps its index and embeddings.
func (c *Cache) corpus(key []any, lifetime time.Duration, load func() (content, error)) (corpus, error) {
	source := c.source(fmt.Sprintf("%#v", key))
	source.mu.Lock()
	defer source.mu.Unlock()
	if !time.Now().Before(source.expires) {
		loaded, err := load()
		if err != nil {
			return corpus{}, err
		}
		if loaded.passages == nil { // to a corpus, nil means that none were meant
			loaded.passages = []retrieval.Passage{}
		}
		source.content, source.expires = loaded, time.Now().Add(lifetime)
	}
	return corpus{retrieval.Corpus{Passages: source.content.passages, Cache: &source.index}, source.content.notes}, nil
}
