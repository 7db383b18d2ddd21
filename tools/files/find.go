package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"loupe/internal/userfiles"

	"github.com/bmatcuk/doublestar/v4"
)

// excerptMargin is how many characters an excerpt has on each side of a match.
const excerptMargin = 200

// openFolder returns the file system's name for a path that must be a folder.
func openFolder(files fs.FS, given string) (string, error) {
	name, err := userfiles.Clean(given)
	if err != nil {
		return "", err
	}
	info, err := fs.Stat(files, name)
	if err != nil {
		return "", failure(given, "listed", err)
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a file, not a folder", given)
	}
	return name, nil
}

// walk visits what is below a folder. A folder that cannot
// be listed is visited a second time, with the error.
func walk(ctx context.Context, files fs.FS, root string, visit fs.WalkDirFunc) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case name == root && err != nil:
			return failure(name, "listed", err)
		case name == root:
			return nil
		}
		return visit(name, entry, err)
	})
}

func listed(name string, entry fs.DirEntry) string {
	if entry.IsDir() {
		return name + "/"
	}
	return name
}

type listArguments struct {
	Directory string `json:"directory" jsonschema:"default=." jsonschema_description:"The path of the folder."`
}

func (k *toolkit) list(in listArguments) ([]string, error) {
	name, err := openFolder(k.visible, in.Directory)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(k.visible, name)
	if err != nil {
		return nil, failure(in.Directory, "listed", err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, listed(path.Join(name, entry.Name()), entry))
	}
	return names, nil
}

type nameMatches struct {
	Pattern       string   `json:"pattern"`
	MatchesFound  int      `json:"matches_found"`
	BaseDirectory string   `json:"base_directory,omitempty"`
	Files         []string `json:"files"`
}

func (k *toolkit) searchNames(ctx context.Context, pattern string) (nameMatches, error) {
	found := nameMatches{Pattern: pattern, Files: []string{}}
	glob, err := userfiles.Clean(pattern)
	if err != nil {
		return found, err
	}
	if strings.TrimSpace(pattern) == "" || !doublestar.ValidatePattern(glob) {
		return found, fmt.Errorf("%q is not a valid pattern: try *.txt or **/*.txt", pattern)
	}
	if k.ExposeBaseDirectory {
		found.BaseDirectory = path.Clean(k.BaseDir)
	}
	err = walk(ctx, k.visible, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && doublestar.MatchUnvalidated(glob, name) {
			found.Files = append(found.Files, listed(name, entry))
		}
		return nil
	})
	found.MatchesFound = len(found.Files)
	return found, err
}

type searchArguments struct {
	Query     string  `json:"query" jsonschema_description:"The exact phrase to find."`
	Directory *string `json:"directory" jsonschema_description:"A folder to keep the search to."`
	Limit     int     `json:"limit" jsonschema:"default=10,minimum=1" jsonschema_description:"The most files to return."`
}

type contentMatches struct {
	Query        string         `json:"query"`
	MatchesFound int            `json:"matches_found"`
	Files        []contentMatch `json:"files"`
	// More says that the limit cut the list short.
	More    bool     `json:"more,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
}

type contentMatch struct {
	File string `json:"file"`
	// Line counts from 0, as the chunk tools do.
	Line    int    `json:"line"`
	Snippet string `json:"snippet"`
}

func (k *toolkit) searchContent(ctx context.Context, in searchArguments) (found contentMatches, err error) {
	if strings.TrimSpace(in.Query) == "" {
		return found, errors.New("the query is empty")
	}
	k.writing.RLock()
	defer k.writing.RUnlock()
	root := "."
	if in.Directory != nil {
		if root, err = openFolder(k.visible, *in.Directory); err != nil {
			return found, err
		}
	}
	found = contentMatches{Query: in.Query, Files: []contentMatch{}}
	err = walk(ctx, k.visible, root, func(name string, entry fs.DirEntry, err error) error {
		var file textFile
		if err != nil {
			err = failure(name, "listed", err)
		} else if !entry.IsDir() {
			file, err = readText(k.visible, name, "utf-8")
		}
		if err != nil {
			found.Skipped = append(found.Skipped, err.Error())
		} else if line, snippet, ok := excerpt(userfiles.WithNewlines(file.text), in.Query, userfiles.WithNewlines(k.LineSeparator)); ok {
			if found.More = len(found.Files) == in.Limit; found.More {
				return fs.SkipAll
			}
			found.Files = append(found.Files, contentMatch{name, line, snippet})
		}
		return nil
	})
	found.Skipped = userfiles.Few(found.Skipped)
	found.MatchesFound = len(found.Files)
	return found, err
}

// excerpt returns the text around the first match.
func excerpt(text, query, lineSeparator string) (line int, snippet string, ok bool) {
	before, _, ok := strings.Cut(strings.ToLower(text), strings.ToLower(query))
	if !ok {
		return 0, "", false
	}
	// Lowering the case can change a character's size, but not the count of characters.
	position := utf8.RuneCountInString(before)
	start := offsetOf(text, position-excerptMargin)
	end := offsetOf(text, position+utf8.RuneCountInString(query)+excerptMargin)
	snippet = strings.Clone(text[start:end]) // or the result would keep the whole file alive
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(text) {
		snippet += "…"
	}
	return strings.Count(text[:offsetOf(text, position)], lineSeparator), snippet, true
}

// offsetOf is the byte at which a character starts, or the nearest end of the text.
func offsetOf(text string, character int) int {
	for offset := range text {
		if character--; character < 0 {
			return offset
		}
	}
	return len(text)
}
