package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"loupe/core/chat"
	"loupe/core/internal/jsonutil"
	"loupe/core/tool"
)

// job is an admitted call on its way through hooks, cache and tool.
type job struct {
	run       *run
	call      chat.Call
	tool      tool.Tool
	arguments map[string]any
	resumes   resumption

	before *futureSession
	begun  chan struct{}
	// waiting receives the pending calls of a member that paused.
	waiting *[]Pending
	cached  atomic.Bool
}

// resumption is what the log already holds of a call that did not finish.
type resumption struct {
	nestedRunID string
	decisions   map[string]Decision
	started     bool
}

type jobKey struct{}

// perform runs the job, logs its outcome, and returns what it did to the session.
func (j *job) perform() *Changes {
	outcome, err := perform(j.run, j.call.ID, j.work)
	paused, isPause := errors.AsType[memberPaused](err)
	switch {
	case isPause:
		*j.waiting = paused
		return nil
	case outcome == nil && j.run.ctx.Err() != nil:
		return nil // cut short, so it stays open in the log
	case outcome == nil:
		outcome = failed(j.call, err)
	}
	report(func(event Event) { j.run.inbox <- event }, outcome)
	return outcome.Changes
}

// work returns no outcome if the call did not reach an end of its own.
func (j *job) work(ctx context.Context) (*ToolCallCompleted, error) {
	close(j.begun)
	ctx = context.WithValue(ctx, jobKey{}, j)
	var lent atomic.Pointer[tool.RunContext]
	call := &tool.Call{ID: j.call.ID, Name: j.call.Name, Arguments: j.arguments}
	call.RunContext = sync.OnceValue(func() *tool.RunContext {
		defer Untimed(ctx)()
		<-j.before.ready
		lent.Store(j.run.runContext(j.before.Session))
		return lent.Load()
	})

	value, err := j.throughHooks(ctx, call)
	if _, paused := errors.AsType[memberPaused](err); paused || err != nil && ctx.Err() != nil {
		return nil, err
	}
	var changes *Changes
	if view := lent.Load(); view != nil {
		after, unfit := newSession(view.SessionState, view.Agent.Memories)
		if unfit != nil {
			return nil, unfit
		}
		// Compared with what was lent, so that a number which float64 rounds counts as untouched.
		lentOut, _ := newSession(j.before.values(), j.before.Memories)
		changes = lentOut.changesTo(after)
	}
	outcome := outcomeOf(j.call, j.tool, value, err)
	outcome.Changes, outcome.Cached = changes, j.cached.Load()
	return outcome, nil
}

func (j *job) throughHooks(ctx context.Context, call *tool.Call) (any, error) {
	if j.tool.PreHook != nil && !j.resumesMember() {
		if err := j.tool.PreHook(ctx, call); err != nil {
			return nil, fmt.Errorf("pre_hook blocked the call: %w", err)
		}
	}
	with := func(arguments map[string]any) *tool.Call {
		inner := *call
		inner.Arguments = arguments
		return &inner
	}
	next := tool.Next(func(arguments map[string]any) (any, error) { return j.throughCache(ctx, with(arguments)) })
	for _, wrapper := range slices.Backward(slices.Concat(j.run.agent.ToolHooks, j.tool.ToolHooks)) {
		inner := next
		next = func(arguments map[string]any) (any, error) { return wrapper(ctx, with(arguments), inner) }
	}
	result, err := next(call.Arguments)
	if _, paused := errors.AsType[memberPaused](err); j.tool.PostHook == nil || paused {
		return result, err
	}
	call.Result, call.Err = result, err
	if err := j.tool.PostHook(ctx, call); err != nil {
		return nil, fmt.Errorf("post_hook failed: %w", err)
	}
	return call.Result, call.Err
}

func (j *job) resumesMember() bool {
	return j.resumes.started && j.resumes.nestedRunID != "" && j.tool.Toolkit == teamToolkit
}

func (j *job) throughCache(ctx context.Context, call *tool.Call) (any, error) {
	encoded, err := jsonutil.Marshal(call.Arguments)
	if err != nil {
		return nil, fmt.Errorf("JSON cannot carry the arguments that a hook gave: %w", err)
	}
	if !j.resumesMember() {
		taskOf(ctx).post(&ToolCallStarted{CallID: call.ID, Name: call.Name, Arguments: encoded, ArgumentsJSON: string(encoded)})
	}
	invoke := func() (any, error) { return recovering(func() (any, error) { return j.tool.Run(ctx, call) }) }
	if !j.tool.CacheResults {
		return invoke()
	}
	key := j.cacheKey(encoded)
	if value, found := j.recall(ctx, key); found {
		j.cached.Store(true)
		return value, nil
	}
	value, err := invoke()
	if err == nil {
		j.remember(ctx, key, value)
	}
	return value, err
}
