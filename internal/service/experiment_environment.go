package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/experiment"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/randomid"
)

// environment makes a variant's whole runs. Each has a runner, a scope and a view of the files that no other has.
func (s *Service) environment(p project.Project, position int, given options) experiment.Environment {
	variants := variantsOf(p)
	if position >= len(variants) {
		return experiment.Environment{Lend: func(context.Context, func(context.Context, *agent.Agent, agent.Input)) error {
			return errors.New("the variants are not those of the project")
		}}
	}
	p.Prompt = ""
	file := p.With(variants[position])
	return experiment.Environment{
		Revision: string(jsonutil.Must(file)),
		Lend: func(ctx context.Context, use func(context.Context, *agent.Agent, agent.Input)) error {
			own := declarations{}
			defer own.close()
			ctx = host.With(ctx, &trialHost{Host: host.From(ctx), changed: map[string]*changedFile{}})
			access := options{APIKey: given.APIKey, Headers: given.Headers, Secrets: given.Secrets, Relay: given.Relay, Scope: "trial " + randomid.New()}
			ctx, b, in, err := s.chooser(ctx, request{Project: file, Options: access}, own)
			for _, declared := range own {
				if err == nil && strings.TrimSpace(b.project.Source.Code) != "" {
					_, err = declared.program.Ready(ctx) // or code that does not compile would count against the model
				}
			}
			if err == nil {
				b.agent.Tools = tool.List{orderedTools{b.agent.Tools, variants[position].ToolOrder}}
				use(ctx, b.agent, agent.Input{UserID: in.UserID, SessionID: in.SessionID})
			}
			return err
		},
	}
}

// trialHost has no cache, and keeps a trial's changes to files to itself.
type trialHost struct {
	host.Host
	mu sync.Mutex
	// changed has nil for a file that was removed.
	changed map[string]*changedFile
}

type changedFile struct {
	data    []byte
	version int64
}

// trialVersions count down, so that no changed file is taken for the workspace's or another trial's.
var trialVersions atomic.Int64

func (*trialHost) Get(context.Context, string, string) ([]byte, error) { return nil, nil }
func (*trialHost) Put(context.Context, string, string, []byte) error   { return nil }

func (h *trialHost) ListFiles(ctx context.Context) ([]host.FileInfo, error) {
	files, err := h.Host.ListFiles(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	files = slices.DeleteFunc(slices.Clone(files), func(file host.FileInfo) bool {
		_, changed := h.changed[file.Path]
		return changed
	})
	for path, file := range h.changed {
		if file != nil {
			files = append(files, host.FileInfo{Path: path, Size: int64(len(file.data)), Version: file.version})
		}
	}
	return files, err
}

func (h *trialHost) ReadFile(ctx context.Context, path string) ([]byte, error) {
	h.mu.Lock()
	file, changed := h.changed[path]
	h.mu.Unlock()
	switch {
	case !changed:
		return h.Host.ReadFile(ctx, path)
	case file == nil:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return file.data, nil
}

func (h *trialHost) WriteFile(_ context.Context, path string, data []byte) error {
	h.change(path, &changedFile{slices.Clone(data), trialVersions.Add(-1)})
	return nil
}

func (h *trialHost) RemoveFile(ctx context.Context, path string) error {
	_, err := h.ReadFile(ctx, path)
	if err == nil {
		h.change(path, nil)
	}
	return err
}

func (h *trialHost) change(path string, file *changedFile) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.changed[path] = file
}
