package host

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"loupe/internal/runner/protocol"
)

// CleanPath is the workspace's name for a path. The workspace is the whole
// world, so "/a", "./a" and "../a" all name a.
func CleanPath(name string) string {
	if name = strings.TrimPrefix(path.Clean("/"+name), "/"); name == "" {
		return "."
	}
	return name
}

// Workspace returns the files as they are listed now. Contents are read on demand.
func Workspace(ctx context.Context) (fs.FS, error) {
	files, err := From(ctx).ListFiles(ctx)
	return Listed(files, func(name string) ([]byte, error) { return From(ctx).ReadFile(ctx, name) }), err
}

// Listed returns a file system of these files, whose contents come from read.
func Listed(files []FileInfo, read func(name string) ([]byte, error)) fs.FS {
	return workspace{files, read}
}

type workspace struct {
	files []FileInfo
	read  func(name string) ([]byte, error)
}

func (w workspace) Stat(name string) (fs.FileInfo, error) {
	for _, file := range w.files {
		if file.Path == name {
			return entry{FileInfo: file}, nil
		}
	}
	if children, _ := w.ReadDir(name); children != nil || name == "." {
		return entry{FileInfo: FileInfo{Path: name}, dir: true}, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (w workspace) ReadDir(name string) ([]fs.DirEntry, error) {
	prefix := strings.TrimPrefix(name+"/", "./")
	var children []fs.DirEntry
	for _, file := range w.files {
		if below, ok := strings.CutPrefix(file.Path, prefix); ok {
			first, _, dir := strings.Cut(below, "/")
			file.Path = prefix + first
			children = append(children, fs.FileInfoToDirEntry(entry{file, dir}))
		}
	}
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(children, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

func (w workspace) Open(name string) (fs.File, error) {
	info, err := w.Stat(name)
	var data []byte
	switch {
	case err != nil:
	case info.Size() > protocol.MaxFileBytes:
		err = fmt.Errorf("%s is larger than the limit of 50 MB", name)
	case !info.IsDir():
		data, err = w.read(name)
	}
	if err != nil {
		return nil, err
	}
	return openFile{io.NopCloser(bytes.NewReader(data)), info}, nil
}

type openFile struct {
	io.ReadCloser
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type entry struct {
	FileInfo
	dir bool
}

func (e entry) Name() string       { return path.Base(e.Path) }
func (e entry) Size() int64        { return e.FileInfo.Size }
func (e entry) ModTime() time.Time { return time.UnixMilli(e.Version) }
func (e entry) IsDir() bool        { return e.dir }
func (e entry) Sys() any           { return nil }

func (e entry) Mode() fs.FileMode {
	if e.dir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}
