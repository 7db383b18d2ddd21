package retrieval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"loupe/internal/userfiles"
)

// read returns the files, each once, and says why it skipped any.
func (c Corpus) read(ctx context.Context, cache *Cache) (documents []*document, skipped []string, err error) {
	if c.Files == nil {
		if c.Passages == nil {
			err = errors.New("the knowledge base has no files")
		}
		return nil, nil, err
	}
	roots := c.Paths
	if len(roots) == 0 {
		roots = []string{"."}
	}
	met := map[string]bool{}
	for _, given := range roots {
		root := path.Clean(strings.TrimLeft(given, "/"))
		err := fs.WalkDir(c.Files, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && (entry.IsDir() || met[name]) {
				return ctx.Err()
			}
			var d *document
			if err == nil {
				met[name] = true
				d, err = c.document(ctx, name, cache)
			}
			switch {
			case err == nil:
				documents = append(documents, d)
			case name == root:
				return fmt.Errorf("%s cannot be searched: %w", given, userfiles.Cause(err))
			default:
				skipped = append(skipped, fmt.Sprintf("%s: %v", name, userfiles.Cause(err)))
			}
			return ctx.Err()
		})
		if ctx.Err() == nil {
			cache.forgetMissing(root, met)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	skipped = userfiles.Few(skipped)
	if documents == nil && c.Passages == nil && skipped != nil {
		return nil, nil, fmt.Errorf("no file can be searched: %s", strings.Join(skipped, "; "))
	}
	return documents, skipped, nil
}

func (c Corpus) document(ctx context.Context, name string, cache *Cache) (*document, error) {
	info, err := fs.Stat(c.Files, name)
	if err != nil {
		return nil, err
	}
	if d := cache.get(name, info); d != nil {
		return d, nil
	}
	data, err := userfiles.Read(c.Files, name)
	if err != nil {
		return nil, err
	}
	read := c.Read
	if read == nil {
		read = readText
	}
	passages, err := read(ctx, name, data)
	if err != nil {
		return nil, err
	}
	for i := range passages {
		passages[i].Source = name
	}
	d, err := newDocument(ctx, passages, c.Progress)
	if err != nil {
		return nil, err
	}
	cache.put(name, info, d)
	return d, nil
}

func readText(_ context.Context, _ string, data []byte) ([]Passage, error) {
	text, err := userfiles.Text(data)
	return []Passage{{Line: 1, Text: text}}, err
}
