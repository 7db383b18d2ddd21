package files

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"loupe/internal/userfiles"

	"github.com/bmatcuk/doublestar/v4"
)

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
