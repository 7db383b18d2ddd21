// Package runner is the engine's side of the sandbox: it starts runners, turns
// their functions into tools and hooks, and serves what they ask for.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/host"
	"loupe/internal/runner/client"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// Both waits are well inside the grace that the agent gives a cancelled call.
const (
	// cancelWait is how long a cancelled function gets to return by itself.
	cancelWait = 100 * time.Millisecond
	// blameWait lets the clocks of calls that began together all run out.
	blameWait = 30 * time.Millisecond
)

// Process is one running runner.
type Process struct {
	// Declared is what the program that was executed in it declares.
	Declared protocol.RunCall
	// Executions counts the times that it was asked to run top-level code.
	Executions int

	connection host.Runner
	peer       *rpc.Peer
	endpoint   client.Endpoint
	// idleBetweenTasks says that its code leaves nothing running, so a lone task begins at once.
	idleBetweenTasks bool
	// prepared is what it was last prepared for.
	prepared []string

	mu       sync.Mutex
	lastTask int
	tasks    map[int]*task
	// began lists the tasks that the runner has begun and not finished, oldest first.
	began []*task
}

// task is an invocation under way, with what the runner may ask of it.
type task struct {
	ctx   context.Context
	label string
	// callID is set for a tool or hook, and script for a script that is not merely declared.
	callID string
	script ScriptHandler
	// runContext and next are nil where the role has none.
	runContext func() *tool.RunContext
	next       tool.Next
	// nextErr is the last error of next. It keeps its identity if the hook returns it.
	nextErr error
	// reading holds, by path, the files that are being served in pieces.
	reading sync.Map
}

func (m *Manager) start(ctx context.Context, name string) (*Process, error) {
	p := &Process{tasks: map[int]*task{}}
	handlers := p.handlers()
	if name == toolkitsRunner.Name {
		m.addToolkitHandlers(p, handlers)
	}
	p.peer = rpc.NewPeer(func(message []byte) { p.connection.Send(message) }, handlers)
	var err error
	if p.connection, err = host.From(ctx).StartRunner(ctx, name, p.peer.Receive); err != nil {
		return nil, fmt.Errorf("the %s runner could not start: %w", name, err)
	}
	return p, nil
}

func (p *Process) alive() bool { return p != nil && p.peer.Err() == nil }

func (p *Process) kill(cause error) {
	p.peer.Close(cause)
	p.connection.Kill()
}

// invoke runs a function and waits for it. If the task's context ends first,
// the runner is stopped, unless it was a cancellation that the function heeds.
func (p *Process) invoke(t *task, invocation protocol.Invocation) (protocol.Outcome, error) {
	p.mu.Lock()
	p.lastTask++
	invocation.Task = p.lastTask
	p.tasks[invocation.Task] = t
	if invocation.Begun = p.idleBetweenTasks && len(p.tasks) == 1; invocation.Begun {
		p.began = append(p.began, t)
	}
	p.mu.Unlock()

	returned := make(chan struct{})
	defer context.AfterFunc(t.ctx, func() { p.interrupt(t, invocation.Task, returned) })()
	var outcome protocol.Outcome
	err := p.peer.Call(context.WithoutCancel(t.ctx), "invoke", invocation, &outcome)
	close(returned)

	p.mu.Lock()
	delete(p.tasks, invocation.Task)
	p.began = slices.DeleteFunc(p.began, func(other *task) bool { return other == t })
	p.mu.Unlock()
	if stuck, ok := errors.AsType[*timeout](err); ok {
		err = stuck.explainTo(t)
	}
	return outcome, err
}

func (p *Process) interrupt(t *task, id int, returned <-chan struct{}) {
	if errors.Is(context.Cause(t.ctx), agent.ErrTimeout) {
		time.Sleep(blameWait)
		p.kill(p.blame(t))
		return
	}
	p.peer.Notify("cancel", protocol.Task{Task: id})
	select {
	case <-returned:
	case <-time.After(cancelWait):
		p.kill(fmt.Errorf("the runner was restarted to stop %s", t.label))
	}
}

// timeout is why a runner was stopped when a clock ran out.
type timeout struct {
	culprit *task
	// neverBegan says that the runner was too busy even to begin it.
	neverBegan bool
}

// blame picks, of the tasks whose time is up, the one that began last: a runner
// has one thread, so a task that never yields holds up all the others.
func (p *Process) blame(expired *task) *timeout {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range slices.Backward(p.began) {
		if errors.Is(context.Cause(t.ctx), agent.ErrTimeout) {
			return &timeout{culprit: t}
		}
	}
	return &timeout{culprit: expired, neverBegan: true}
}

func (s *timeout) Error() string {
	return fmt.Sprintf("the runner was restarted, because %s %v", s.culprit.label, context.Cause(s.culprit.ctx))
}

func (s *timeout) explainTo(t *task) error {
	if t != s.culprit {
		return fmt.Errorf("%s did not finish: %s", t.label, s.Error())
	}
	agent.Noticef(t.ctx, "%s ran out of time (tool_timeout_seconds), so the runner was restarted and its variables are reset.", t.label)
	if s.neverBegan {
		return fmt.Errorf("%s %w before it began: something that earlier code left running never yields", t.label, context.Cause(t.ctx))
	}
	return fmt.Errorf("%s %w", t.label, context.Cause(t.ctx))
}
