package runner

import (
	"context"
	"sync"
)

// spare is a runner that has started and has run none of the user's code.
type spare struct {
	lock    lock
	process *process
}

// with lends the spare to use, and first starts one if there is none.
func (s *spare) with(ctx context.Context, language string, use func(*process) error) (err error) {
	if err := s.lock.acquire(ctx); err != nil {
		return err
	}
	defer s.lock.release()
	if !s.process.alive() {
		if s.process, err = start(ctx, language); err != nil {
			return err
		}
	}
	return use(s.process)
}

func (s *spare) take(ctx context.Context, language string) (taken *process, err error) {
	err = s.with(ctx, language, func(p *process) error {
		taken, s.process = p, nil
		return nil
	})
	return taken, err
}

// lock is a mutex whose waiters can be cancelled, and are served in order.
type lock struct {
	once sync.Once
	held chan struct{}
}

func (l *lock) acquire(ctx context.Context) error {
	l.once.Do(func() { l.held = make(chan struct{}, 1) })
	select {
	case l.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (l *lock) release() { <-l.held }
