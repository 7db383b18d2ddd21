// Package gointerp is the Go runner: it interprets typed-in Go with ixgo, and
// serves the engine over package protocol.
package gointerp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/goplus/ixgo"

	"loupe/core/tool"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// Server holds one program.
type Server struct {
	peer   *rpc.Peer
	ixgo   *ixgo.Context
	interp *ixgo.Interp
	sdks   sdks

	mu    sync.Mutex
	tasks []*task // oldest first
	tools map[string]tool.Tool
	kept  keptValues
}

// NewServer returns a server that writes its messages with send.
func NewServer(send func(message []byte)) *Server {
	s := &Server{ixgo: newContext(), tools: map[string]tool.Tool{}}
	s.peer = rpc.NewPeer(send, map[string]rpc.Handler{
		"check":   rpc.Handle(s.check),
		"compile": rpc.Handle(s.compile),
		"invoke":  rpc.Handle(s.invoke),
		"cancel":  rpc.Listen(s.cancel),
	})
	return s
}

// Receive takes one message from the engine.
func (s *Server) Receive(message []byte) { s.peer.Receive(message) }

// task is an invocation under way.
type task struct {
	protocol.Invocation
	server    *Server
	ctx       context.Context
	cancel    context.CancelFunc
	goroutine uint64
	output    outputBuffer
	panicLine atomic.Int64
	// run is nil until the function asks for it.
	run *tool.RunContext
}

// current is the task on whose behalf the calling goroutine works. For a
// goroutine that the user's code started, the latest task is the best guess.
func (s *Server) current() *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.tasks, func(t *task) bool { return t.goroutine == ixgo.GoroutineID() }); i >= 0 {
		return s.tasks[i]
	}
	if len(s.tasks) == 0 {
		return nil
	}
	return s.tasks[len(s.tasks)-1]
}

func (s *Server) cancel(params protocol.Task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tasks {
		if t.Task == params.Task {
			t.cancel()
		}
	}
}

func (s *Server) invoke(invocation protocol.Invocation) (protocol.Outcome, error) {
	if s.interp == nil && invocation.Execution == nil {
		return protocol.Outcome{}, errors.New("no source has been compiled")
	}
	t := &task{Invocation: invocation, server: s, goroutine: ixgo.GoroutineID()}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	t.output.send = func(text string) { s.peer.Notify("output", protocol.Output{Task: t.Task, Text: text}) }
	s.mu.Lock()
	s.tasks = append(s.tasks, t)
	s.mu.Unlock()
	defer func() {
		t.cancel()
		t.output.flush()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tasks = slices.DeleteFunc(s.tasks, func(other *task) bool { return other == t })
	}()

	if !t.Begun {
		s.peer.Notify("started", protocol.Task{Task: t.Task})
	}
	outcome, err := t.guarded()
	var unfit error
	outcome.Session, unfit = protocol.SessionOf(t.run)
	outcome.Failure = protocol.FailureOf(cmp.Or(err, unfit))
	return outcome, nil
}

func (t *task) guarded() (outcome protocol.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = t.panicked(cause)
		}
	}()
	return t.perform()
}

// lookup finds a function, or a method given as variable.Method.
func (s *Server) lookup(name string) (reflect.Value, error) {
	var function reflect.Value
	if variable, method, isMethod := strings.Cut(name, "."); !isMethod {
		found, _ := s.interp.GetFunc(name)
		function = reflect.ValueOf(found)
	} else if address, ok := s.interp.GetVarAddr(variable); ok {
		if function = reflect.ValueOf(address).MethodByName(method); !function.IsValid() {
			function = reflect.ValueOf(address).Elem().MethodByName(method)
		}
	}
	if !function.IsValid() {
		return function, fmt.Errorf("the source has no function %s", name)
	}
	return function, nil
}

// toolOf binds a function just as compiled Go does, so the two cannot behave differently.
func (s *Server) toolOf(invocation protocol.Invocation) (tool.Tool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	bound, known := s.tools[invocation.Function]
	if known {
		return bound, nil
	}
	function, err := s.lookup(invocation.Function)
	if err == nil {
		bound, err = tool.New(invocation.Name, "", function.Interface(), invocation.Params...)
	}
	if err == nil {
		s.tools[invocation.Function] = bound
	}
	return bound, err
}
