package adk

import (
	"context"
	"errors"
	"maps"

	"loupe/core/tool"
)

// Context is tool.Context in ADK 1 and agent.Context in ADK 2. What has no
// counterpart in Loupe is left out, so that using it is an error at its line.
type Context interface {
	context.Context
	FunctionCallID() string
	InvocationID() string
	AgentName() string
	UserID() string
	SessionID() string
	State() State
	ReadonlyState() ReadonlyState
	Actions() *EventActions
}

// ReadonlyState is session.ReadonlyState.
type ReadonlyState interface {
	Get(key string) (any, error)
	All() func(yield func(string, any) bool)
}

// State is session.State.
type State interface {
	ReadonlyState
	Set(key string, value any) error
}

// EventActions is session.EventActions.
type EventActions struct {
	// SkipSummarization makes the tool's result the answer.
	SkipSummarization bool
}

// ErrStateKeyNotExist is the error of Get for a key that was never set.
var ErrStateKeyNotExist = errors.New("state key does not exist")

// NewContext returns the context of one call.
func NewContext(ctx context.Context, call *tool.Call) Context {
	return &callContext{Context: ctx, call: call}
}

type callContext struct {
	context.Context
	call    *tool.Call
	actions EventActions
}

func (c *callContext) FunctionCallID() string       { return c.call.ID }
func (c *callContext) InvocationID() string         { return c.call.RunContext().RunID }
func (c *callContext) AgentName() string            { return c.call.RunContext().Agent.Name }
func (c *callContext) UserID() string               { return c.call.RunContext().UserID }
func (c *callContext) SessionID() string            { return c.call.RunContext().SessionID }
func (c *callContext) State() State                 { return state(c.call.RunContext().SessionState) }
func (c *callContext) ReadonlyState() ReadonlyState { return c.State() }
func (c *callContext) Actions() *EventActions       { return &c.actions }

// state is the session state of the run.
type state map[string]any

func (s state) Get(key string) (any, error) {
	value, ok := s[key]
	if !ok {
		return nil, ErrStateKeyNotExist
	}
	return value, nil
}

func (s state) Set(key string, value any) error {
	s[key] = value
	return nil
}

func (s state) All() func(yield func(string, any) bool) { return maps.All(s) }
