package userfiles

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
)

// maxLinks ends a circle of symbolic links.
const maxLinks = 40

var (
	errHidden   = errors.New("it is hidden: a name that starts with a dot often holds keys, so tools leave it alone")
	errExcluded = errors.New("exclude_patterns leaves it out")
	errOutside  = errors.New("it is a link that leads outside the directory that the tool may use")
)

// Guard is the part of a file system that a model may use: what is below Base,
// and neither hidden nor excluded, under whatever name or link it is asked for.
type Guard struct {
	Files fs.FS
	// Base is a folder of Files, by default the top one.
	Base string
	// AllowHidden lets through the names that start with a dot.
	AllowHidden bool
	// Excluded and Unlisted are patterns for single names. What is unlisted can still be used by name.
	Excluded, Unlisted []string
}

// Resolve returns the name in Files that a name leads to, which need not exist.
func (g Guard) Resolve(name string) (string, error) {
	base, err := g.follow(".", g.Base)
	if err != nil {
		return "", err
	}
	return g.follow(base, name)
}

// follow walks from top, and checks each step of the way that links take.
func (g Guard) follow(top, name string) (string, error) {
	at, links := top, 0
	for rest := strings.Split(name, "/"); len(rest) > 0; rest = rest[1:] {
		if rest[0] == ".." && at == top {
			return "", errOutside
		}
		if err := g.check(rest[0]); err != nil {
			return "", err
		}
		next := path.Join(at, rest[0])
		target, err := fs.ReadLink(g.Files, next)
		switch {
		case err != nil: // it is no link
			at = next
		case path.IsAbs(target):
			return "", errOutside
		case links == maxLinks:
			return "", errors.New("its links go round in a circle")
		default:
			rest, links = slices.Insert(rest, 1, strings.Split(target, "/")...), links+1
		}
	}
	return at, nil
}

func (g Guard) check(part string) error {
	// There a backslash separates names, and .git is also called GIT~1.
	disguised := runtime.GOOS == "windows" && strings.ContainsAny(part, `\~`)
	switch {
	case part == "" || part == "." || part == "..":
	case !g.AllowHidden && (part[0] == '.' || disguised):
		return errHidden
	case matches(g.Excluded, part):
		return errExcluded
	}
	return nil
}

// matches reports whether a name fits one of the patterns in either case, as
// many file systems open it in either.
func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // a bad pattern fits nothing
		return matched
	})
}

func resolved[T any](g Guard, name string, use func(fs.FS, string) (T, error)) (found T, err error) {
	if name, err = g.Resolve(name); err != nil {
		return found, err
	}
	return use(g.Files, name)
}

// Open implements [fs.FS].
func (g Guard) Open(name string) (fs.File, error) { return resolved(g, name, fs.FS.Open) }

// Stat implements [fs.StatFS].
func (g Guard) Stat(name string) (fs.FileInfo, error) { return resolved(g, name, fs.Stat) }

// ReadFile implements [fs.ReadFileFS].
func (g Guard) ReadFile(name string) ([]byte, error) { return resolved(g, name, fs.ReadFile) }

// ReadDir leaves out what is hidden or excluded, the links to it, and what is unlisted.
func (g Guard) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := resolved(g, name, fs.ReadDir)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		err := g.check(entry.Name())
		if entry.Type() == fs.ModeSymlink {
			_, err = g.Resolve(path.Join(name, entry.Name()))
		}
		return errors.Is(err, errHidden) || errors.Is(err, errExcluded) || matches(g.Unlisted, entry.Name())
	}), err
}
