package toolkits

import (
	"context"
	"fmt"
	"io/fs"

	"loupe/internal/host"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits/server"
)

// workspace is the user's files, as a files.FS. A file system takes no context,
// yet each request brings its own files, so it serves one call at a time.
type workspace struct {
	turn chan struct{}
	ctx  context.Context
	// listed is nil until the call looks at the files, and again once it changes them.
	listed fs.FS
}

func newWorkspace() *workspace { return &workspace{turn: make(chan struct{}, 1)} }

// enter makes the workspace that of ctx's call, until leave is called.
func (w *workspace) enter(ctx context.Context) (leave func(), err error) {
	select {
	case w.turn <- struct{}{}:
		w.ctx, w.listed = ctx, nil
		return func() { <-w.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// look applies a function of package fs to the files as they are now.
func look[Found any](w *workspace, name string, at func(fs.FS, string) (Found, error)) (Found, error) {
	if w.listed == nil {
		files, err := server.Ask[[]host.FileInfo](w.ctx, "list", func(task int) any { return protocol.Task{Task: task} })
		if err != nil {
			return *new(Found), err
		}
		w.listed = host.Listed(files, w.ReadFile)
	}
	return at(w.listed, name)
}

func (w *workspace) Open(name string) (fs.File, error)          { return look(w, name, fs.FS.Open) }
func (w *workspace) Stat(name string) (fs.FileInfo, error)      { return look(w, name, fs.Stat) }
func (w *workspace) ReadDir(name string) ([]fs.DirEntry, error) { return look(w, name, fs.ReadDir) }

func (w *workspace) ReadFile(name string) ([]byte, error) {
	info, err := w.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder", name)
	case info.Size() > protocol.MaxFileBytes:
		return nil, fmt.Errorf("%s is larger than the limit of 50 MB", name)
	}
	data := make([]byte, 0, info.Size())
	for {
		piece, err := w.ask("piece", protocol.Piece{File: protocol.File{Path: name}, Offset: len(data)})
		if data = append(data, piece...); err != nil || len(piece) < protocol.PieceBytes {
			return data, err
		}
	}
}

func (w *workspace) WriteFile(name string, data []byte) error {
	w.listed = nil
	_, err := w.ask("write", protocol.Piece{File: protocol.File{Path: name, Data: data}})
	return err
}

func (w *workspace) Remove(name string) error {
	w.listed = nil
	_, err := w.ask("remove", protocol.Piece{File: protocol.File{Path: name}})
	return err
}

func (w *workspace) ask(method string, params protocol.Piece) ([]byte, error) {
	answer, err := server.Ask[protocol.File](w.ctx, method, func(task int) any {
		params.Task = task
		return params
	})
	if answer.Missing {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &fs.PathError{Op: method, Path: params.Path, Err: err}
	}
	return answer.Data, nil
}
