package native

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"loupe/internal/host"
	"loupe/internal/userfiles"
	"loupe/tools/files"
)

const maxListed = 100_000

// workspace is the working directory, without what is hidden in it.
type workspace struct {
	dir   files.FS
	guard userfiles.Guard
}

func newWorkspace() workspace {
	dir := files.Dir(".")
	return workspace{dir, userfiles.Guard{Files: dir, Unlisted: []string{"node_modules", "site-packages", "__pycache__"}}}
}

// ListFiles leaves out what cannot be read.
func (w workspace) ListFiles(ctx context.Context) (listed []host.FileInfo, err error) {
	err = fs.WalkDir(w.guard, ".", func(name string, _ fs.DirEntry, _ error) error {
		if info, err := w.guard.Stat(name); err == nil && info.Mode().IsRegular() {
			listed = append(listed, host.FileInfo{Path: name, Size: info.Size(), Version: info.ModTime().UnixMilli()})
		}
		if len(listed) > maxListed {
			return errors.New("the working directory has more than the limit of 100,000 files; run loupe in a smaller one")
		}
		return ctx.Err()
	})
	return listed, err
}

// ReadFile implements host.Host.
func (w workspace) ReadFile(_ context.Context, name string) ([]byte, error) {
	data, err := userfiles.Read(w.guard, name)
	return data, userfiles.Cause(err)
}

// WriteFile implements host.Host.
func (w workspace) WriteFile(_ context.Context, name string, data []byte) error {
	target, err := w.guard.Resolve(name)
	if err != nil {
		return err
	}
	return userfiles.Cause(w.dir.WriteFile(target, data))
}

// RemoveFile removes a link itself, and not what it leads to.
func (w workspace) RemoveFile(_ context.Context, name string) error {
	if _, err := w.guard.Resolve(name); err != nil {
		return err
	}
	folder, err := w.guard.Resolve(path.Dir(name))
	if err != nil {
		return err
	}
	return userfiles.Cause(w.dir.Remove(path.Join(folder, path.Base(name))))
}
