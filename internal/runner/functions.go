package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

type programKey struct{}

// With returns a context in which the functions of this package invoke the
// program. They find it there because a factory's cache outlives a program.
func With(ctx context.Context, program *Program) context.Context {
	return context.WithValue(ctx, programKey{}, program)
}

func processOf(ctx context.Context) (*Process, error) {
	program, ok := ctx.Value(programKey{}).(*Program)
	if !ok {
		return nil, errors.New("the source is not running")
	}
	return program.Ready(ctx)
}

// invoke runs a function, and takes over what it did to the session.
func invoke(t *task, invocation protocol.Invocation) (protocol.Outcome, error) {
	p, err := processOf(t.ctx)
	if err != nil {
		return protocol.Outcome{}, err
	}
	outcome, err := p.invoke(t, invocation)
	if err == nil && outcome.Session != nil {
		err = outcome.Session.Into(t.runContext())
	}
	switch {
	case err != nil:
		return outcome, err
	case t.nextErr != nil && outcome.Failure != nil && *outcome.Failure == *protocol.FailureOf(t.nextErr):
		return outcome, t.nextErr
	}
	return outcome, outcome.Failure.Err()
}

func invokeFor(ctx context.Context, call *tool.Call, next tool.Next, invocation protocol.Invocation) (protocol.Outcome, error) {
	arguments, err := jsonutil.Marshal(call.Arguments)
	if err != nil {
		return protocol.Outcome{}, err
	}
	invocation.CallID, invocation.Name, invocation.Arguments = call.ID, call.Name, arguments
	label := call.Name
	if invocation.Role != protocol.Tool {
		label = fmt.Sprintf("the hook %s of %s", invocation.Function, call.Name)
	}
	return invoke(&task{ctx: ctx, label: label, callID: call.ID, runContext: call.RunContext, next: next}, invocation)
}

func resultOf(value *protocol.Value) any {
	switch {
	case value == nil:
		return nil
	case value.IsJSON && json.Valid([]byte(value.Text)):
		return protocol.Remote(*value)
	}
	return value.Text
}

// Tool returns the Run function of a declared tool.
func Tool(declared protocol.DeclaredTool) func(context.Context, *tool.Call) (any, error) {
	return func(ctx context.Context, call *tool.Call) (any, error) {
		outcome, err := invokeFor(ctx, call, nil, protocol.Invocation{Role: protocol.Tool, Function: declared.Function, Params: declared.Params})
		return resultOf(outcome.Value), err
	}
}

// PreHook returns a function of the source as a pre-hook.
func PreHook(function string) tool.Hook {
	return func(ctx context.Context, call *tool.Call) error {
		outcome, err := invokeFor(ctx, call, nil, protocol.Invocation{Role: protocol.PreHook, Function: function})
		if err == nil && outcome.Arguments != nil {
			call.Arguments, err = protocol.ParseArguments(outcome.Arguments)
		}
		return err
	}
}

// PostHook returns a function of the source as a post-hook. The runner answers
// with the call's outcome as the hook left it; a hook that fails sets its own error.
func PostHook(function string) tool.Hook {
	return func(ctx context.Context, call *tool.Call) error {
		before := outcomeOf(call.Result, call.Err)
		outcome, err := invokeFor(ctx, call, nil, protocol.Invocation{Role: protocol.PostHook, Function: function, Before: &before})
		call.Result, call.Err = resultOf(outcome.Value), err
		return nil
	}
}

// ToolHook returns a function of the source as a wrapper.
func ToolHook(function string) tool.Wrapper {
	return func(ctx context.Context, call *tool.Call, next tool.Next) (any, error) {
		outcome, err := invokeFor(ctx, call, next, protocol.Invocation{Role: protocol.ToolHook, Function: function})
		return resultOf(outcome.Value), err
	}
}

// DynamicSchema returns a function of the source as a dynamic schema.
func DynamicSchema(function string) func(context.Context, *tool.RunContext, schema.Function) (schema.Function, error) {
	return func(ctx context.Context, run *tool.RunContext, base schema.Function) (schema.Function, error) {
		return ask[schema.Function](ctx, run, protocol.Invocation{Role: protocol.DynamicSchema, Function: function, Base: &base})
	}
}

// CacheKey returns a function of the source as a factory's key function.
func CacheKey(function string) func(context.Context, *tool.RunContext) (string, error) {
	return func(ctx context.Context, run *tool.RunContext) (string, error) {
		key, err := ask[any](ctx, run, protocol.Invocation{Role: protocol.CacheKey, Function: function})
		if key == nil {
			return "", err
		}
		return fmt.Sprint(key), err
	}
}

// Factory runs a factory of the source and decodes what it returns.
func Factory[T any](ctx context.Context, run *tool.RunContext, function string) (T, error) {
	return ask[T](ctx, run, protocol.Invocation{Role: protocol.Factory, Function: function})
}

func ask[T any](ctx context.Context, run *tool.RunContext, invocation protocol.Invocation) (T, error) {
	var answer T
	outcome, err := invoke(&task{ctx: ctx, label: invocation.Function, runContext: func() *tool.RunContext { return run }}, invocation)
	if err != nil {
		return answer, err
	}
	encoded, _ := jsonutil.Marshal(resultOf(outcome.Value)) // a string or valid JSON
	if json.Unmarshal(encoded, &answer) != nil {
		return answer, fmt.Errorf("%s cannot serve as a %s, since it returned %.200s", invocation.Function, invocation.Role, encoded)
	}
	return answer, nil
}
