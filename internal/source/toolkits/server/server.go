// Package server is what the runners of the built-in toolkits and of MCP have in
// common: the protocol, and the way back to the engine.
package server

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// maxInstances bounds what typing into an options form leaves behind.
const maxInstances = 64

// Server is the runner's end of package protocol.
type Server struct {
	peer  *rpc.Peer
	maker Maker

	mu        sync.Mutex
	cancels   map[int]context.CancelFunc
	instances map[string]*instance
}

// Maker makes a toolkit, and adds what it has to say of the options to diagnostics.
type Maker func(toolkit protocol.Toolkit, diagnostics *diag.List) (tool.Provider, error)

// New returns a server that writes with send. Give it what arrives with Receive.
func New(send func(message []byte), maker Maker) *Server {
	s := &Server{maker: maker, cancels: map[int]context.CancelFunc{}, instances: map[string]*instance{}}
	s.peer = rpc.NewPeer(send, map[string]rpc.Handler{"invoke": rpc.Handle(s.invoke), "cancel": rpc.Listen(s.cancel)})
	return s
}

// Receive takes one message from the engine.
func (s *Server) Receive(message []byte) { s.peer.Receive(message) }

func (s *Server) cancel(params protocol.Task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.cancels[params.Task]; cancel != nil {
		cancel()
		delete(s.cancels, params.Task)
	}
}

func (s *Server) invoke(invocation protocol.Invocation) (outcome protocol.Outcome, _ error) {
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), engineKey{}, engine{s.peer, invocation.Task}))
	s.mu.Lock()
	s.cancels[invocation.Task] = cancel
	s.mu.Unlock()
	defer s.cancel(protocol.Task{Task: invocation.Task})
	s.peer.Notify("started", protocol.Task{Task: invocation.Task})

	result, err := s.perform(ctx, invocation)
	if err == nil {
		outcome.Value, err = valueOf(invocation.Role, result)
	}
	outcome.Failure = protocol.FailureOf(err)
	return outcome, nil
}

// valueOf holds only a tool's result to the limit of what a model is sent.
func valueOf(role protocol.Role, result any) (*protocol.Value, error) {
	if role == protocol.Tool {
		return protocol.MarshalValue(result)
	}
	encoded, err := jsonutil.Marshal(result)
	return &protocol.Value{Text: string(encoded), IsJSON: true}, err
}

func (s *Server) perform(ctx context.Context, invocation protocol.Invocation) (_ any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in a built-in toolkit: %v", cause)
		}
	}()
	if invocation.Role == protocol.Sample {
		return sampleResponse(ctx, invocation.Arguments)
	}
	made := s.instanceOf(*invocation.Toolkit)
	if invocation.Role == protocol.Provide {
		return made.list(ctx)
	}
	arguments, err := protocol.ParseArguments(invocation.Arguments)
	if err != nil {
		return nil, err
	}
	return made.call(ctx, &tool.Call{Name: invocation.Function, Arguments: arguments})
}

// instanceOf keeps toolkits between calls, since they hold sessions, locks and what they have fetched.
func (s *Server) instanceOf(toolkit protocol.Toolkit) *instance {
	key, _ := json.Marshal(toolkit) // it came from JSON
	s.mu.Lock()
	defer s.mu.Unlock()
	if kept := s.instances[string(key)]; kept != nil {
		return kept
	}
	made := &instance{name: toolkit.Name}
	var err error
	if made.provider, err = s.maker(toolkit, &made.diagnostics); err != nil && made.diagnostics.Err() == nil {
		made.diagnostics.Add(diag.Error, 0, "%s: %v", toolkit.Name, err)
	}
	if len(s.instances) >= maxInstances {
		clear(s.instances)
	}
	s.instances[string(key)] = made
	return made
}
