package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"time"
)

// FS is a file system that can be written. Names are those of [fs.ValidPath].
// One that has symbolic links must also be an [fs.ReadLinkFS], or the tools
// cannot tell where they lead.
type FS interface {
	fs.FS
	// WriteFile creates or replaces a file, and makes the folders above it.
	WriteFile(name string, data []byte) error
	// Remove deletes a file or an empty folder.
	Remove(name string) error
}

// Dir returns a directory of the operating system. Nothing outside it can be
// reached, not even through a symbolic link. It is opened anew for each use.
//
// A file is replaced whole or not at all. One that is replaced or removed moves
// to .loupe-kept/TIME/ in the directory, where it stays until a person deletes it.
func Dir(path string) FS { return dir(path) }

const keptFolder = ".loupe-kept"

type dir string

func (d dir) within(use func(*os.Root) error) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root)
}

func look[T any](d dir, name string, at func(fs.FS, string) (T, error)) (found T, err error) {
	err = d.within(func(root *os.Root) (err error) {
		found, err = at(root.FS(), name)
		return err
	})
	return found, err
}

func (d dir) Open(name string) (fs.File, error)      { return look(d, name, fs.FS.Open) }
func (d dir) Stat(name string) (fs.FileInfo, error)  { return look(d, name, fs.Stat) }
func (d dir) Lstat(name string) (fs.FileInfo, error) { return look(d, name, fs.Lstat) }
func (d dir) ReadLink(name string) (string, error)   { return look(d, name, fs.ReadLink) }

func (d dir) WriteFile(name string, data []byte) error {
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return err
	}
	return d.within(func(root *os.Root) error {
		old, err := root.Stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = root.MkdirAll(path.Dir(name), 0o777)
		case err != nil:
		case !old.Mode().IsRegular():
			err = errors.New("it is a folder or another thing that is not a file")
		case old.Mode()&0o200 == 0:
			err = errors.New("it is read-only")
		}
		if err != nil {
			return err
		}
		draft := path.Join(path.Dir(name), ".loupe-draft-"+rand.Text())
		defer root.Remove(draft) //nolint:errcheck // it is gone once it has become the file
		if err := create(root, draft, data, old); err != nil {
			return err
		}
		if old == nil {
			return root.Rename(draft, name)
		}
		kept, err := keep(root, name)
		if err != nil {
			return err
		}
		if err := root.Rename(draft, name); err != nil {
			return errors.Join(err, root.Rename(kept, name))
		}
		return nil
	})
}

// create writes a new file through to the disk, with the permissions of old unless that is nil.
func create(root *os.Root, name string, data []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(mode) // it undoes the umask, on disks that have permissions
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Sync(), file.Close())
}

func (d dir) Remove(name string) error {
	return d.within(func(root *os.Root) error {
		info, err := root.Lstat(name)
		switch {
		case err != nil:
		case info.IsDir():
			err = root.Remove(name)
		default:
			_, err = keep(root, name)
		}
		return err
	})
}

// keep moves a file to where neither other users nor git will see it.
func keep(root *os.Root, name string) (kept string, err error) {
	kept = path.Join(keptFolder, time.Now().UTC().Format("2006-01-02T150405.000000Z-")+rand.Text()[:6], name)
	if err = root.MkdirAll(path.Dir(kept), 0o700); err == nil {
		err = root.WriteFile(keptFolder+"/.gitignore", []byte("*\n"), 0o600)
	}
	if err == nil {
		err = root.Rename(name, kept)
	}
	if err != nil { // not wrapped, or the file itself would be blamed
		return "", fmt.Errorf("its old content cannot be kept in %s: %s", keptFolder, err.Error())
	}
	return kept, nil
}
