package search

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/search/internal/format"
)

// document loads one file or URL in a format, whatever its name says.
func document(f format.Format) loader {
	return func(s *searcher, ctx context.Context, r request) (corpus, error) {
		if isURL(r.source) {
			return s.download(ctx, r.source, f)
		}
		name, info, err := s.stat(r.source)
		switch {
		case err != nil:
			return corpus{}, err
		case info.IsDir():
			return corpus{}, fmt.Errorf("%s is a folder, not a file", r.source)
		case format.Of(name) == f: // so it shares its index with a search of its folder
			return s.local(format.ByExtension, name), nil
		}
		return s.local(f, name), nil
	}
}

func (s *searcher) directory(_ context.Context, r request) (corpus, error) {
	name, _, err := s.stat(r.source)
	return s.local(format.ByExtension, name), err
}

// sources loads files, folders and URLs, to be ranked together.
func (s *searcher) sources(ctx context.Context, _ request) (corpus, error) {
	all := s.local(format.ByExtension)
	for _, source := range s.Sources {
		if isURL(source) {
			page, err := s.download(ctx, source, format.ByExtension)
			if err != nil {
				return corpus{}, err
			}
			all.base.Passages = append(all.base.Passages, page.base.Passages...)
			continue
		}
		name, _, err := s.stat(source)
		if err != nil {
			return corpus{}, err
		}
		all.base.Paths = append(all.base.Paths, name)
	}
	if len(s.Sources) > 0 && all.base.Paths == nil {
		all.base.Files = nil // or no paths would mean every file
	}
	return all, nil
}

func (s *searcher) local(f format.Format, names ...string) corpus {
	return corpus{base: retrieval.Corpus{Files: s.Files, Paths: names, Read: reader(f, s.PDFReader), Cache: s.Cache.filesIn(f)}}
}

// stat finds a path. If it is missing, the error lists what is there instead,
// since a model with only a search tool has no other way to look.
func (s *searcher) stat(given string) (string, fs.FileInfo, error) {
	name, err := userfiles.Clean(given)
	if err != nil {
		return "", nil, err
	}
	info, err := fs.Stat(s.Files, name)
	if err == nil {
		return name, info, nil
	}
	var present []string
	entries, _ := fs.ReadDir(s.Files, path.Dir(name)) // the first error is the one to tell
	for _, entry := range entries {
		present = append(present, path.Join(path.Dir(name), entry.Name()))
	}
	if err = userfiles.Cause(err); present == nil {
		return "", nil, fmt.Errorf("%s cannot be searched: %w", given, err)
	}
	return "", nil, fmt.Errorf("%s cannot be searched: %w. Its folder has %s", given, err, strings.Join(userfiles.Few(present), ", "))
}
