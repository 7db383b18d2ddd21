package knowledge

import (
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
		if b.Passages == nil {
			err = errors.New("the knowledge base has no files")
		}
		return nil, nil, err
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
				d, err = b.document(ctx, name, cache)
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
	if documents == nil && b.Passages == nil && skipped != nil {
		return nil, nil, fmt.Errorf("no file can be searched: %s", strings.Join(skipped, "; "))
	}
	return documents, skipped, nil
}

func (b Base) document(ctx context.Context, name string, cache *Cache) (*document, error) {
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
	read := b.Read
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
	d, err := newDocument(ctx, passages, b.Progress)
	if err != nil {
		return nil, err
	}
	cache.put(name, info, d)
	return d, nil
}

func readText(_ context.Context, _ string, data []byte) ([]Passage, error) {
	text, err := Decode(data)
	return []Passage{{Line: 1, Text: text}}, err
}

// Decode reads UTF-8, or the UTF-16 that a byte order mark announces. Every line
// end becomes "\n". The error speaks of the file as "it".
func Decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	switch {
	case strings.Contains(text, "\x00"):
		return "", errors.New("it is binary, not text, or is UTF-16 with no byte order mark")
	case err != nil || !utf8.ValidString(text):
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// withoutPath is the cause alone, for a message that names the file already.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
