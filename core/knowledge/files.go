package knowledge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 50 << 20
	// A folder of images must not crowd the passages out of a result.
	maxSkippedNamed = 20
)

// read returns the base's files, each once, and says why it skipped any.
func (b Base) read(ctx context.Context, cache *Cache) (documents []*document, skipped []string, err error) {
	if b.Files == nil {
		return nil, nil, errors.New("the knowledge base has no files")
	}
	roots := b.Paths
	if len(roots) == 0 {
		roots = []string{"."}
	}
	met := map[string]bool{}
	for _, given := range roots {
		root := path.Clean(strings.TrimLeft(given, "/"))
		err := fs.WalkDir(b.Files, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && (entry.IsDir() || met[name]) {
				return ctx.Err()
			}
			var d *document
			if err == nil {
				met[name] = true
				d, err = b.document(name, cache)
			}
			switch {
			case err == nil:
				documents = append(documents, d)
			case name == root:
				return fmt.Errorf("%s cannot be searched: %w", given, withoutPath(err))
			default:
				skipped = append(skipped, fmt.Sprintf("%s: %v", name, withoutPath(err)))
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
	if more := len(skipped) - maxSkippedNamed; more > 0 {
		skipped = append(skipped[:maxSkippedNamed], fmt.Sprintf("and %d more", more))
	}
	if documents == nil && skipped != nil {
		return nil, nil, fmt.Errorf("no file can be searched: %s", strings.Join(skipped, "; "))
	}
	return documents, skipped, nil
}

func (b Base) document(name string, cache *Cache) (*document, error) {
	info, err := fs.Stat(b.Files, name)
	if err != nil {
		return nil, err
	}
	if d := cache.get(name, info); d != nil {
		return d, nil
	}
	switch {
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is 50 MB", info.Size())
	}
	data, err := fs.ReadFile(b.Files, name)
	if err != nil {
		return nil, err
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	d := newDocument(name, text)
	cache.put(name, info, d)
	return d, nil
}

// decode reads UTF-8, or the UTF-16 that a byte order mark announces.
func decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("it is binary, not text")
	case err != nil || !utf8.Valid(data):
		return "", errors.New("it is not UTF-8 text")
	}
	return string(data), nil
}

// withoutPath is the cause alone, for a message that names the file already.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
