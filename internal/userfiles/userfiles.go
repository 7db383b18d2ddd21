// Package userfiles is how the file tools, the search tools and knowledge bases
// get at a user's files: which they may use, how much, and as what text. Its
// errors speak of the file as "it".
package userfiles

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that is read or written.
const MaxBytes = 50 << 20

// ErrBinary is the error for text with a zero byte in it.
var ErrBinary = errors.New("it is binary, not text, or is UTF-16 with no byte order mark")

// Clean returns the file system's name for a path. "/a" and "./a" both name a.
func Clean(given string) (string, error) {
	name := path.Clean(strings.TrimLeft(given, "/"))
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%s is outside the directory that the tool may use", given)
	}
	return name, nil
}

// Read returns the content of a regular file of at most [MaxBytes].
func Read(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is 50 MB", info.Size())
	}
	return fs.ReadFile(files, name)
}

// Text reads UTF-8, or the UTF-16 that a byte order mark announces, [WithNewlines].
func Text(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	switch {
	case strings.Contains(text, "\x00"):
		return "", ErrBinary
	case err != nil || !utf8.ValidString(text):
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return WithNewlines(text), nil
}

// WithNewlines makes every line end "\n", which is how a model sees text.
func WithNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Cause is an error without its path, which would tell where the files really are.
func Cause(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fs.ErrNotExist
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return Cause(failure.Err)
	}
	return err
}

// Few cuts a list of names short, so that a folder of images does not crowd out a result.
func Few(names []string) []string {
	const most = 20
	if len(names) <= most {
		return names
	}
	return append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
}
