package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrTimeout is the cause of a call's context ending when its time is up.
var ErrTimeout = errors.New("timed out")

// grace is how long cancelled work gets to explain itself before it is abandoned.
const grace = 250 * time.Millisecond

// task is a piece of the user's code at work for a run: a call with its hooks,
// a factory or a dynamic schema. Its context leads back to it.
type task struct {
	run    *run
	runID  string
	callID string

	postMu sync.Mutex
	ended  bool

	clockMu sync.Mutex
	timer   *time.Timer
	left    time.Duration
	since   time.Time
	holds   int
}

type taskKey struct{}

func taskOf(ctx context.Context) *task {
	t, _ := ctx.Value(taskKey{}).(*task)
	return t
}

// Printf logs text as printed by the tool, hook or factory that was given ctx.
func Printf(ctx context.Context, format string, args ...any) {
	if t := taskOf(ctx); t != nil {
		t.post(&Output{Text: fmt.Sprintf(format, args...), CallID: t.callID})
	}
}

// Noticef logs a [Notice] from the tool, hook or factory that was given ctx.
func Noticef(ctx context.Context, format string, args ...any) {
	if t := taskOf(ctx); t != nil {
		t.post(&Notice{Message: fmt.Sprintf(format, args...), CallID: t.callID})
	}
}

// Untimed stops the clock of the call that was given ctx until resume is
// called. It is for waits that are not the tool's doing, such as for a person.
func Untimed(ctx context.Context) (resume func()) {
	t := taskOf(ctx)
	if t == nil {
		return func() {}
	}
	t.clockMu.Lock()
	defer t.clockMu.Unlock()
	if t.holds++; t.holds == 1 {
		t.timer.Stop()
		t.left -= time.Since(t.since)
	}
	return sync.OnceFunc(func() {
		t.clockMu.Lock()
		defer t.clockMu.Unlock()
		if t.holds--; t.holds == 0 {
			t.since = time.Now()
			t.timer.Reset(t.left)
		}
	})
}

// post hands an event to the run. What abandoned work posts later is dropped.
func (t *task) post(event Event) {
	t.postMu.Lock()
	defer t.postMu.Unlock()
	if !t.ended {
		t.run.inbox <- event
	}
}

// receipt follows an event out through the runs that enclose it. It is not logged.
type receipt struct {
	Header
	taken chan struct{}
}

// postAndWait returns once whoever ranges over the outermost run is done with
// the event. It fails if they have left, or the task was cancelled meanwhile.
func (t *task) postAndWait(ctx context.Context, event Event) error {
	defer Untimed(ctx)()
	taken := make(chan struct{})
	t.post(event)
	t.post(&receipt{taken: taken})
	select {
	case <-taken:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// perform runs the user's code so that no panic, hang or cancellation of it can
// take the run down. It must be called inside [run.during]. If the work is
// abandoned, its result is the zero value.
func perform[T any](r *run, callID string, work func(context.Context) (T, error)) (T, error) {
	t := &task{run: r, runID: r.state.runID, callID: callID, left: r.toolTimeout(), since: time.Now()}
	ctx, cancel := context.WithCancelCause(context.WithValue(r.ctx, taskKey{}, t))
	t.timer = time.AfterFunc(t.left, func() {
		cancel(fmt.Errorf("%w after %v (tool_timeout_seconds)", ErrTimeout, r.toolTimeout()))
	})
	defer func() {
		t.timer.Stop()
		cancel(nil)
		t.postMu.Lock()
		defer t.postMu.Unlock()
		t.ended = true
	}()

	var result T
	done := make(chan error, 1)
	go func() {
		err := errors.New("its goroutine exited")
		defer func() { done <- err }()
		result, err = recovering(func() (T, error) { return work(ctx) })
	}()
	select {
	case err := <-done:
		return result, causeOf(ctx, err)
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, causeOf(ctx, err)
	case <-time.After(grace):
		return *new(T), context.Cause(ctx)
	}
}

// causeOf replaces the bare "context canceled" with the reason for it.
func causeOf(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return context.Cause(ctx)
	}
	return err
}

func recovering[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}
