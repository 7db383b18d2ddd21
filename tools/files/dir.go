package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// FS is a file system that can be written. Names are those of [fs.ValidPath].
type FS interface {
	fs.FS
	// WriteFile creates or replaces a file, and makes the folders above it.
	WriteFile(name string, data []byte) error
	// Remove deletes a file or an empty folder.
	Remove(name string) error
}

// Dir returns a directory of the operating system. Nothing outside it can be
// reached, not even through a symbolic link. It is opened anew for each use.
func Dir(path string) FS { return dir(path) }

type dir string

func inRoot[T any](d dir, use func(*os.Root) (T, error)) (result T, err error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return result, err
	}
	defer root.Close()
	return use(root)
}

func (d dir) Open(name string) (fs.File, error) {
	return inRoot(d, func(root *os.Root) (fs.File, error) { return root.FS().Open(name) })
}

// Stat does not open the file, which for a named pipe would wait for a writer.
func (d dir) Stat(name string) (fs.FileInfo, error) {
	return inRoot(d, func(root *os.Root) (fs.FileInfo, error) { return fs.Stat(root.FS(), name) })
}

func (d dir) WriteFile(name string, data []byte) error {
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return err
	}
	_, err := inRoot(d, func(root *os.Root) (any, error) {
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return nil, err
		}
		return nil, root.WriteFile(name, data, 0o666)
	})
	return err
}

func (d dir) Remove(name string) error {
	_, err := inRoot(d, func(root *os.Root) (any, error) { return nil, root.Remove(name) })
	return err
}

// folder is the part of an FS below one of its folders.
type folder struct {
	files FS
	base  string
}

func (f folder) Open(name string) (fs.File, error) { return f.files.Open(path.Join(f.base, name)) }
func (f folder) Remove(name string) error          { return f.files.Remove(path.Join(f.base, name)) }

func (f folder) Stat(name string) (fs.FileInfo, error) {
	return fs.Stat(f.files, path.Join(f.base, name))
}

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(f.files, path.Join(f.base, name))
}

func (f folder) WriteFile(name string, data []byte) error {
	return f.files.WriteFile(path.Join(f.base, name), data)
}

// clean returns the file system's name for a path. "/a" and "./a" both name a.
func clean(given string) (string, error) {
	name := path.Clean(strings.TrimLeft(given, "/"))
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%s is outside the directory that the tool may use", given)
	}
	return name, nil
}

// failure names the file as the model did, and hides where it really is.
func failure(given, action string, err error) error {
	for {
		inner, ok := errors.AsType[*fs.PathError](err)
		if !ok {
			break
		}
		err = inner.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist", given)
	}
	return fmt.Errorf("%s cannot be %s: %w", given, action, err)
}

// openFolder returns the file system's name for a path that must be a folder.
func openFolder(files fs.FS, given string) (string, error) {
	name, err := clean(given)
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
