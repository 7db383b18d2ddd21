package gointerp

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/govalue"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

// perform runs the invocation's function in its role.
func (t *task) perform() (outcome protocol.Outcome, err error) {
	call := &tool.Call{ID: t.CallID, Name: t.Name, RunContext: sync.OnceValue(t.runContext)}
	if t.Arguments != nil {
		if call.Arguments, err = protocol.ParseArguments(t.Arguments); err != nil {
			return outcome, err
		}
	}
	var result any
	switch t.Role {
	case protocol.TopLevel:
		if t.Execution != nil {
			outcome.Declared, err = t.execute()
			return outcome, err
		}
		return outcome, t.initialise()
	case protocol.Tool:
		var bound tool.Tool
		if bound, err = t.server.toolOf(t.Invocation); err == nil {
			result, err = bound.Run(t.ctx, call)
		}
	case protocol.PreHook:
		if _, err = t.callByType(call); err == nil {
			outcome.Arguments, err = jsonutil.Marshal(call.Arguments)
		}
		return outcome, err
	case protocol.PostHook:
		call.Result, call.Err = t.server.valueOf(t.Before.Value), t.Before.Failure.Err()
		if _, err = t.callByType(call); err != nil {
			return outcome, fmt.Errorf("post_hook failed: %w", err)
		}
		result, err = call.Result, call.Err
	default:
		result, err = t.callByType(call)
	}
	if err == nil {
		outcome.Value, err = protocol.MarshalValue(result)
	}
	if err == nil && outcome.Value.IsJSON {
		outcome.Value.Kept = t.server.kept.add(result)
	}
	return outcome, err
}

func (t *task) initialise() error {
	if err := t.server.interp.RunInit(); err != nil {
		return fmt.Errorf("the source's top-level code failed: %w", t.panicked(err))
	}
	return nil
}

// callByType calls a hook or factory, which declares by their types which of
// its role's values it wants, and returns a value, an error, both or neither.
func (t *task) callByType(call *tool.Call) (result any, err error) {
	function, err := t.server.lookup(t.Function)
	if err != nil {
		return nil, err
	}
	var in []reflect.Value
	for want := range function.Type().Ins() {
		var value any
		switch {
		case want == reflect.TypeFor[context.Context]():
			value = t.ctx
		case want == reflect.TypeFor[*tool.RunContext]():
			value = call.RunContext()
		case want == reflect.TypeFor[*tool.Agent]():
			value = call.RunContext().Agent
		case want == reflect.TypeFor[*tool.Call]() && t.CallID != "":
			value = call
		case reflect.TypeFor[tool.Next]().AssignableTo(want) && want.Kind() == reflect.Func && t.Role == protocol.ToolHook:
			value = tool.Next(t.next)
		case want == reflect.TypeFor[schema.Function]() && t.Base != nil:
			value = *t.Base
		default:
			return nil, fmt.Errorf("%s cannot be a %s, which is given no %s", t.Function, t.Role, want)
		}
		in = append(in, reflect.ValueOf(value))
	}
	for i, out := range function.Call(in) {
		if function.Type().Out(i) == reflect.TypeFor[error]() {
			err, _ = out.Interface().(error)
		} else {
			result = out.Interface()
		}
	}
	return result, err
}

func (t *task) runContext() *tool.RunContext {
	run := &tool.RunContext{}
	if err := t.server.peer.Call(t.ctx, "context", protocol.Task{Task: t.Task}, run); err != nil {
		panic(err)
	}
	t.run = run
	return run
}

func (t *task) next(arguments map[string]any) (any, error) {
	encoded, err := jsonutil.Marshal(arguments)
	if err != nil {
		return nil, fmt.Errorf("JSON cannot carry the arguments given to next: %w", err)
	}
	session, err := protocol.SessionOf(t.run)
	if err != nil {
		return nil, err
	}
	t.output.flush() // what the hook printed comes before what the tool prints
	var outcome protocol.Outcome
	if err := t.server.peer.Call(t.ctx, "next", protocol.Next{Task: t.Task, Arguments: encoded, Session: session}, &outcome); err != nil {
		return nil, err
	}
	if outcome.Session != nil {
		if err := outcome.Session.Into(t.run); err != nil {
			return nil, err
		}
	}
	return t.server.valueOf(outcome.Value), outcome.Failure.Err()
}

// valueOf is the value that a function of this program returned, or else what its JSON decodes to.
func (s *Server) valueOf(value *protocol.Value) any {
	if value == nil {
		return nil
	}
	if kept, ok := s.kept.take(value.Kept); ok {
		return kept
	}
	var decoded any
	if !value.IsJSON || govalue.Unmarshal([]byte(value.Text), &decoded) != nil {
		return value.Text
	}
	return decoded
}

// keptValues holds the latest results until a hook asks for them.
type keptValues struct {
	mu     sync.Mutex
	last   int
	values map[int]any
}

const maxKept = 32

func (k *keptValues) add(value any) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.values == nil {
		k.values = map[int]any{}
	}
	k.last++
	k.values[k.last] = value
	delete(k.values, k.last-maxKept)
	return k.last
}

func (k *keptValues) take(number int) (any, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	value, ok := k.values[number]
	delete(k.values, number)
	return value, ok
}
