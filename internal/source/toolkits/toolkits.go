// Package toolkits is the runner of the built-in toolkits. In a browser it is a
// program apart from the engine, so that only a project that names one downloads
// it. It reaches the network and the workspace by asking the engine.
package toolkits

import (
	"context"
	"errors"
	"slices"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits/server"
	"loupe/tools/search"
)

// shared is what all the toolkits of one server have in common.
type shared struct {
	progress func(label string, done, total int)
	indexes  search.Cache
}

// NewServer returns the runner's end of a connection, which writes with send
// and tells progress how far long work has come.
func NewServer(send func(message []byte), progress func(label string, done, total int)) *server.Server {
	return server.New(send, (&shared{progress: progress}).make)
}

func (s *shared) make(toolkit protocol.Toolkit, diagnostics *diag.List) (tool.Provider, error) {
	at := slices.IndexFunc(entries, func(e entry) bool { return e.Name == toolkit.Name })
	if at < 0 {
		return nil, errors.New("there is no such toolkit")
	}
	i := &setup{Toolkit: toolkit, shared: s, diagnostics: diagnostics}
	kit, err := entries[at].make(i.encodedOptions(entries[at].options), i)
	if i.workspace == nil {
		return kit, err
	}
	for n, t := range kit.Tools {
		kit.Tools[n].Run = func(ctx context.Context, call *tool.Call) (any, error) {
			leave, err := i.workspace.enter(ctx)
			if err != nil {
				return nil, err
			}
			defer leave()
			defer i.showIndexing("", 0, 0)
			return t.Run(ctx, call)
		}
	}
	return kit, err
}
