// Package script turns the execution of a script into the log of one run.
//
// The script's first run call is the outermost run, whose last event waits for
// the script to exit. Later calls nest in it. While a pause is with the page the
// script stays alive; if it is gone by the time of the decision, a new one is
// replayed against the log.
package script

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"loupe/core/agent"
	"loupe/internal/diag"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// Script is the user's code at work in a runner.
type Script interface {
	Start(ctx context.Context) error
	Execute(ctx context.Context, handler runner.ScriptHandler) (protocol.RunCall, error)
	Program() *runner.Program
	Close()
}

// Request is the request to the engine that a session serves at present.
type Request struct {
	// Context carries the request's host, and cancels the session.
	Context context.Context
	// BuildAgent builds the agent of a run call. The first call's input is the project's to change.
	BuildAgent func(call protocol.RunCall, first bool) (*agent.Agent, agent.Input, diag.List)
	// History is the conversation before the script. Only the first request's counts.
	History agent.Log
	// Limit is how long the script may work between two waits.
	Limit time.Duration
}

// Session is one execution of a script. It outlives a request that ends in a pause.
type Session struct {
	script  Script
	request atomic.Pointer[Request]
	ctx     context.Context
	cancel  context.CancelCauseFunc
	clock   clock
	trace   trace
	journal journal

	// running is held for each of the script's run calls, which therefore take turns.
	running sync.Mutex
	first   *protocol.RunCall
	firstID string
	// ending is how the first run last ended.
	ending agent.Event

	// asking is held while a pause is with the page, until decided is signalled.
	asking  sync.Mutex
	decided chan struct{}

	mu sync.Mutex
	// logs holds each run after its history, as package agent takes it.
	logs map[string]agent.Log
	// decisions are the page's, until a run takes them.
	decisions map[string]agent.Decision
}

// New returns a session that has not begun.
func New(script Script, request Request) *Session {
	s := newSession(request)
	s.script = script
	ctx := runner.WithRunHandler(runner.With(requestValues{context.Background(), &s.request}, script.Program()), s)
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.trace.closed = s.ctx.Done()
	return s
}

func newSession(request Request) *Session {
	s := &Session{logs: map[string]agent.Log{}, decided: make(chan struct{}, 1)}
	s.request.Store(&request)
	s.trace.init(request.History)
	s.journal.init()
	return s
}

// requestValues gives work that spans several requests the host of the latest.
type requestValues struct {
	context.Context
	request *atomic.Pointer[Request]
}

func (v requestValues) Value(key any) any {
	return context.WithoutCancel(v.request.Load().Context).Value(key)
}

// WithRuns returns a context in which a function that is called outside any script can make runs of its own.
func WithRuns(ctx context.Context, request Request) context.Context {
	return runner.WithRunHandler(ctx, newSession(request))
}

// Close stops the script, whatever it is doing.
func (s *Session) Close() {
	s.cancel(nil)
	s.script.Close()
}

// Begin executes the script, and emits events up to the first that ends the outermost run.
func (s *Session) Begin(emit func(agent.Event)) {
	s.trace.watched = true
	go func() {
		defer s.Close()
		s.trace.end(s.play())
	}()
	s.drain(emit)
}

// Replay is [Session.Begin] for a script whose earlier execution wrote events.
// They may begin with the conversation's earlier runs.
func (s *Session) Replay(events agent.Log, decisions map[string]agent.Decision, emit func(agent.Event)) error {
	own, err := s.trace.follow(events)
	if err != nil {
		return err
	}
	if err := s.journal.read(own, s.trace.writer.RunID); err != nil {
		return err
	}
	s.decide(decisions)
	s.trace.notice("The script was replayed from the log to get here. What finished tools did to its variables is lost.")
	s.Begin(emit)
	return nil
}

// Continue is [Session.Begin] for a session that waits at a pause.
func (s *Session) Continue(request Request, decisions map[string]agent.Decision, emit func(agent.Event)) {
	s.request.Store(&request)
	s.decide(decisions)
	s.decided <- struct{}{}
	s.drain(emit)
}

// WaitsAt reports whether the session waits at the pause with which events end.
func (s *Session) WaitsAt(events agent.Log) bool {
	return s.ctx.Err() == nil && s.trace.pausedAt(events)
}

func (s *Session) drain(emit func(agent.Event)) {
	defer context.AfterFunc(s.request.Load().Context, func() { s.cancel(nil) })()
	s.trace.drain(emit)
}

// play returns the last event of the outermost run.
func (s *Session) play() agent.Event {
	err := s.execute()
	s.running.Lock() // a stream that the script left unread may still be going
	defer s.running.Unlock()
	cause := context.Cause(s.ctx)
	if failure, ok := errors.AsType[runFailure](cause); ok {
		return failure.event
	}
	switch {
	case cause != nil:
		return &agent.RunCancelled{}
	case err != nil:
		return &agent.RunError{Message: err.Error()}
	}
	return s.ending
}

func (s *Session) execute() error {
	if err := s.script.Start(s.ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	limit := s.request.Load().Limit
	s.clock.start(limit, func() { cancel(runner.Timeout(limit)) })
	declared, err := s.script.Execute(ctx, s)
	duringRun := s.clock.stop()

	s.running.Lock()
	first, firstID, ending := s.first, s.firstID, s.ending
	s.running.Unlock()
	if err != nil && duringRun && s.ctx.Err() == nil && first != nil {
		s.trace.notice("The rest of the script did not run: " + err.Error())
		err = nil
	}
	if err = cmp.Or(err, declared.Declaration.Diagnostics.Err(), s.ctx.Err()); err != nil {
		return err
	}
	s.trace.warn(declared.Declaration.Diagnostics)

	// A run that the script did not make, or left paused, is the page's to see through.
	switch paused, isPaused := ending.(*agent.RunPaused); {
	case isPaused:
		declared = *first
		declared.Continue = firstID
		if !s.journal.replaying() {
			err = s.pause(paused.Pending)
		}
	case first != nil:
		return nil
	}
	if err == nil {
		declared.Interactive = true
		_, err = s.Run(s.ctx, "", declared, func(protocol.RunEvent) {})
	}
	return err
}

// Print logs what the script printed, unless an earlier execution has.
func (s *Session) Print(text string) {
	if text = s.journal.unprinted(text); text != "" && s.ctx.Err() == nil {
		s.trace.own(&agent.Output{Text: text})
	}
}

// MayWrite is false for the changes that an earlier execution has made.
func (s *Session) MayWrite() bool { return !s.journal.replaying() }
