// Package rpc is the two-way protocol between the engine and a runner. Either
// side may ask, and may be asked while it waits, so a hook can call next and a
// tool can fetch. Each message is one JSON object:
//
//	{"id": 1, "method": "invoke", "params": …}   a request
//	{"id": 1, "result": …} or {"id": 1, "error": "…"}   its answer
//	{"method": "output", "params": …}   a notification
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"loupe/internal/jsonutil"
)

type message struct {
	ID     int             `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// Handler serves one method. A request is served on a goroutine of its own. A
// notification is served in the order of arrival, and must not block.
type Handler func(params json.RawMessage) (any, error)

// Handle makes a [Handler] of a function with typed parameters.
func Handle[Params, Result any](serve func(Params) (Result, error)) Handler {
	return func(encoded json.RawMessage) (any, error) {
		var params Params
		if err := json.Unmarshal(encoded, &params); err != nil {
			return nil, err
		}
		return serve(params)
	}
}

// Listen makes a [Handler] for a notification.
func Listen[Params any](serve func(Params)) Handler {
	return Handle(func(params Params) (any, error) { serve(params); return nil, nil })
}

// Peer is one end of a connection.
type Peer struct {
	send     func(message []byte)
	handlers map[string]Handler

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
	closed  chan struct{}
	cause   error
}

// NewPeer returns a peer that writes with send. Give it what arrives with Receive.
func NewPeer(send func(message []byte), handlers map[string]Handler) *Peer {
	return &Peer{send: send, handlers: handlers, waiting: map[int]chan message{}, closed: make(chan struct{})}
}

// Call asks the other side, and decodes the answer into result unless that is nil.
func (p *Peer) Call(ctx context.Context, method string, params, result any) error {
	encoded, err := jsonutil.Marshal(params)
	if err != nil {
		return err
	}
	answered := make(chan message, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = answered
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.waiting, id)
	}()

	p.sendWith(encoded, `{"id":%d,"method":%q,"params":`, id, method)
	var answer message
	select {
	case answer = <-answered:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.closed:
		if len(answered) == 0 {
			return p.cause
		}
		answer = <-answered
	}
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	if result == nil || answer.Result == nil {
		return nil
	}
	return json.Unmarshal(answer.Result, result)
}

// Notify tells the other side, and expects no answer.
func (p *Peer) Notify(method string, params any) {
	if encoded, err := jsonutil.Marshal(params); err == nil {
		p.sendWith(encoded, `{"method":%q,"params":`, method)
	}
}

// Receive takes one message. One that cannot be read closes the peer.
func (p *Peer) Receive(data []byte) {
	var m message
	if err := json.Unmarshal(data, &m); err != nil {
		p.Close(fmt.Errorf("the runner sent a message that cannot be read: %w", err))
		return
	}
	switch {
	case m.Method == "":
		p.mu.Lock()
		defer p.mu.Unlock()
		if answered := p.waiting[m.ID]; answered != nil {
			delete(p.waiting, m.ID)
			answered <- m
		}
	case m.ID == 0:
		_, _ = p.serve(m) // nobody waits for the outcome
	default:
		go p.answer(m)
	}
}

func (p *Peer) serve(m message) (any, error) {
	if handler := p.handlers[m.Method]; handler != nil {
		return handler(m.Params)
	}
	return nil, fmt.Errorf("there is no method %q", m.Method)
}

func (p *Peer) answer(request message) {
	field := "result"
	result, err := p.serve(request)
	var encoded []byte
	if err == nil {
		encoded, err = jsonutil.Marshal(result)
	}
	if err != nil {
		field, encoded = "error", jsonutil.Must(err.Error())
	}
	p.sendWith(encoded, `{"id":%d,%q:`, request.ID, field)
}

// sendWith sends a message whose last value is the payload, which may be a whole file and is copied only once.
func (p *Peer) sendWith(payload []byte, opening string, args ...any) {
	p.send(slices.Concat(fmt.Appendf(nil, opening, args...), payload, []byte("}")))
}

// Close fails every call, now and later, with cause. The first cause stands.
func (p *Peer) Close(cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cause == nil {
		p.cause = cause
		close(p.closed)
	}
}

// Err is the cause with which the peer was closed, or nil.
func (p *Peer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cause
}
