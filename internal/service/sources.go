package service

import (
	"context"
	"fmt"
	"sync"
	"time"

	"loupe/internal/host"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// sourceLinger is how long a shared source outlasts its last user.
const sourceLinger = 30 * time.Second

// sharedSources lets the many choices of an experiment read each source once.
type sharedSources struct {
	mu   sync.Mutex
	kept map[sourceKey]*sharedSource
}

// sourceKey is all that a source's top-level code can see.
type sourceKey struct{ language, code, modelID, files string }

// sharedSource is what a source declares. Its program is apart from that of any
// run, and gets a runner only if a factory or a dynamic schema invokes it.
type sharedSource struct {
	call      protocol.RunCall
	program   *runner.Program
	factories factories

	stop   func()
	users  int
	expiry *time.Timer
}

// share returns the blueprint's source, for use until release is called.
func (s *sharedSources) share(ctx context.Context, b *blueprint) (_ *sharedSource, release func(), err error) {
	files, err := host.From(ctx).ListFiles(ctx)
	if err != nil {
		return nil, nil, err
	}
	key := sourceKey{b.project.Source.Language, b.project.Source.Code, b.model.Info().ID, fmt.Sprint(files)}

	s.mu.Lock() // also while a script is declared, since one runner declares them all
	defer s.mu.Unlock()
	source := s.kept[key]
	if source == nil {
		if source, err = openSource(ctx, b); err != nil {
			return nil, nil, err
		}
		source.expiry = time.AfterFunc(sourceLinger, func() { s.expire(key, source) })
		if s.kept == nil {
			s.kept = map[sourceKey]*sharedSource{}
		}
		s.kept[key] = source
	}
	source.users++
	return source, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		source.users--
		source.expiry.Reset(sourceLinger)
	}, nil
}

func (s *sharedSources) expire(key sourceKey, source *sharedSource) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if source.users == 0 && s.kept[key] == source {
		delete(s.kept, key)
		source.stop()
	}
}

func openSource(ctx context.Context, b *blueprint) (*sharedSource, error) {
	source := &sharedSource{call: b.language.declare(ctx, b)}
	if err := source.call.Declaration.Diagnostics.Err(); err != nil {
		return nil, err
	}
	if p, isScript := b.language.(*python); isScript {
		script := p.runners.Script(b.execution())
		source.program, source.stop = script.Program(), script.Close
		return source, nil
	}
	var runners runner.Go
	program, release := runners.Program(b.project.Source.Code, runner.Session{}, false)
	source.program, source.stop = program, func() {
		runners.Close()
		release()
	}
	return source, nil
}
