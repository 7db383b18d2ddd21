package agent

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

// job is an admitted call on its way through hooks, cache and tool.
type job struct {
	run       *run
	call      chat.Call
	tool      tool.Tool
	arguments map[string]any

	before *futureSession
	begun  chan struct{}
	loan   atomic.Pointer[loan]
	cached atomic.Bool

	// For a call that delegates: the member's run to continue, how the member's
	// run ended, and where to put its pending calls if it paused.
	resumes atomic.Pointer[resumption]
	member  atomic.Pointer[memberEnd]
	waiting *[]Pending
}

type jobKey struct{}

// perform runs the job, logs its outcome, and returns what it did to the session.
func (j *job) perform() *Changes {
	outcome, err := perform(j.run, j.call.ID, j.work)
	var changes *Changes
	if end := j.member.Load(); end != nil {
		changes, *j.waiting = j.before.changesTo(end.session), end.pending
	}
	switch {
	case j.memberWaits(): // whatever the hooks made of that
		return changes
	case outcome == nil && j.run.ctx.Err() != nil:
		return changes // cut short, so it stays open in the log
	case outcome == nil:
		outcome = failed(j.call, err)
		outcome.Changes = changes
	}
	report(func(event Event) { j.run.inbox <- event }, outcome)
	return outcome.Changes
}

// work returns no outcome if the call did not reach an end of its own.
func (j *job) work(ctx context.Context) (*ToolCallCompleted, error) {
	close(j.begun)
	ctx = context.WithValue(ctx, jobKey{}, j)
	call := &tool.Call{ID: j.call.ID, Name: j.call.Name, Arguments: j.arguments}
	call.RunContext = sync.OnceValue(func() *tool.RunContext {
		defer Untimed(ctx)()
		<-j.before.ready
		view := j.run.runContext(j.before.Session)
		j.loan.Store(&loan{j.before.Session, view})
		return view
	})

	value, err := j.throughHooks(ctx, call)
	if err != nil && ctx.Err() != nil {
		return nil, err
	}
	outcome := outcomeOf(j.call, j.tool, value, err)
	outcome.Cached = j.cached.Load()
	if lent := j.loan.Load(); lent != nil {
		after, err := lent.session()
		if err != nil {
			return nil, err
		}
		outcome.Changes = j.before.changesTo(after)
	}
	return outcome, nil
}

func (j *job) throughHooks(ctx context.Context, call *tool.Call) (any, error) {
	if j.tool.PreHook != nil && j.resumes.Load() == nil {
		if err := j.tool.PreHook(ctx, call); err != nil {
			return nil, fmt.Errorf("pre_hook blocked the call: %w", err)
		}
	}
	with := func(arguments map[string]any) *tool.Call {
		inner := *call
		if inner.Arguments = arguments; arguments == nil {
			inner.Arguments = map[string]any{}
		}
		return &inner
	}
	next := tool.Next(func(arguments map[string]any) (any, error) { return j.throughCache(ctx, with(arguments)) })
	for _, wrapper := range slices.Backward(slices.Concat(j.run.agent.ToolHooks, j.tool.ToolHooks)) {
		inner := next
		next = func(arguments map[string]any) (any, error) { return wrapper(ctx, with(arguments), inner) }
	}
	result, err := next(call.Arguments)
	if j.tool.PostHook == nil || j.memberWaits() {
		return result, err
	}
	call.Result, call.Err = result, err
	if err := j.tool.PostHook(ctx, call); err != nil {
		return nil, fmt.Errorf("post_hook failed: %w", err)
	}
	return call.Result, call.Err
}

func (j *job) throughCache(ctx context.Context, call *tool.Call) (any, error) {
	if j.memberWaits() { // a hook that retries must not start the member over
		return nil, errMemberPaused
	}
	encoded, err := jsonutil.Marshal(call.Arguments)
	if err != nil {
		return nil, fmt.Errorf("JSON cannot carry the arguments that a hook gave: %w", err)
	}
	if j.resumes.Load() == nil {
		started := &ToolCallStarted{CallID: call.ID, Name: call.Name, Arguments: encoded, ArgumentsJSON: string(encoded)}
		if err := taskOf(ctx).postAndWait(ctx, started); err != nil {
			return nil, err
		}
	}
	if j.tool.CacheResults {
		return j.invokeCached(ctx, call, encoded)
	}
	return j.invoke(ctx, call)
}

func (j *job) invoke(ctx context.Context, call *tool.Call) (any, error) {
	return recovering(func() (any, error) { return j.tool.Run(ctx, call) })
}
