package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/gotype"
	"loupe/internal/govalue"
	"loupe/internal/jsonutil"
)

// New makes a tool of a Go function.
//
// The function takes either one struct, whose fields are the parameters, or
// plain parameters, which params must name because reflection cannot. Beside
// them it may take what [RunContext] lists. It returns T, (T, error), error or
// nothing. A number for a parameter of type any is a float64, or a json.Number if
// it is an integer beyond 2^53. The doc text may describe parameters in an "Args:"
// section.
func New(name, doc string, function any, params ...string) (Tool, error) {
	value := reflect.ValueOf(function)
	if value.Kind() != reflect.Func || value.IsNil() {
		return Tool{}, fmt.Errorf("%s: a tool needs a function, not %T", name, function)
	}
	signature := value.Type()
	types := gotype.Reflected{}
	goFunc := gotype.Func{Name: name, Doc: doc, Variadic: signature.IsVariadic()}
	var hidden []string
	for in := range signature.Ins() {
		if injectors[reflect.PointerTo(in)] != nil { // or the model would be asked to fill it in
			return Tool{}, fmt.Errorf("%s: take *%s, not %[2]s", name, in)
		}
		if injectors[in] == nil {
			goFunc.Params = append(goFunc.Params, gotype.Field{Type: types.Of(in)})
		} else if in != contextType {
			hidden = append(hidden, in.String())
		}
	}
	for out := range signature.Outs() {
		goFunc.Results = append(goFunc.Results, types.Of(out))
	}
	if !goFunc.TakesStruct() && len(params) != len(goFunc.Params) {
		return Tool{}, fmt.Errorf("%s: the function has %d plain parameters, but %d names were given", name, len(goFunc.Params), len(params))
	}
	for i := range min(len(params), len(goFunc.Params)) {
		goFunc.Params[i].Name = params[i]
	}

	neutral, err := goFunc.Signature()
	if err != nil {
		return Tool{}, err
	}
	built, err := neutral.Build()
	if err != nil {
		return Tool{}, err
	}
	bound := boundFunc{value, params, goFunc.TakesStruct(), gjson.ParseBytes(built.Parameters)}
	return Tool{Name: name, Description: built.Description, Parameters: built.Parameters, Hidden: hidden, Run: bound.call}, nil
}

// Must returns the tool, or panics if err is not nil. It is for definitions that are fixed in the program.
func Must(t Tool, err error) Tool {
	if err != nil {
		panic(err)
	}
	return t
}

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
)

// injectors give the value of each parameter type that the run fills in.
var injectors = map[reflect.Type]func(context.Context, *Call) any{
	contextType:                    func(ctx context.Context, _ *Call) any { return ctx },
	reflect.TypeFor[*RunContext](): func(_ context.Context, c *Call) any { return c.RunContext() },
	reflect.TypeFor[*Agent]():      func(_ context.Context, c *Call) any { return c.RunContext().Agent },
	reflect.TypeFor[*Team]():       func(_ context.Context, c *Call) any { return c.RunContext().Team },
	reflect.TypeFor[Images]():      func(_ context.Context, c *Call) any { return Images(c.RunContext().mediaOf(chat.Image)) },
	reflect.TypeFor[Videos]():      func(_ context.Context, c *Call) any { return Videos(c.RunContext().mediaOf(chat.Video)) },
	reflect.TypeFor[Audios]():      func(_ context.Context, c *Call) any { return Audios(c.RunContext().mediaOf(chat.Audio)) },
	reflect.TypeFor[Files]():       func(_ context.Context, c *Call) any { return Files(c.RunContext().mediaOf(chat.File)) },
}

type boundFunc struct {
	function    reflect.Value
	params      []string
	takesStruct bool
	schema      gjson.Result
}

func (f boundFunc) call(ctx context.Context, call *Call) (any, error) {
	arguments, _ := f.conform(f.schema, call.Arguments).(map[string]any)
	signature := f.function.Type()
	var in []reflect.Value
	names := f.params
	for paramType := range signature.Ins() {
		if inject := injectors[paramType]; inject != nil {
			in = append(in, reflect.ValueOf(inject(ctx, call)))
			continue
		}
		name, given := "", any(arguments)
		if !f.takesStruct {
			name, given, names = names[0], arguments[names[0]], names[1:]
		}
		value, err := decodeAs(paramType, name, given)
		if err != nil {
			return nil, err
		}
		in = append(in, value)
	}

	if err := ctx.Err(); err != nil { // the wait for the run's context may have been long
		return nil, err
	}
	invoke := f.function.Call
	if signature.IsVariadic() {
		invoke = f.function.CallSlice
	}
	var result any
	var err error
	for i, out := range invoke(in) {
		if signature.Out(i) == errorType {
			err, _ = reflect.TypeAssert[error](out)
		} else {
			result = out.Interface()
		}
	}
	return result, err
}

func decodeAs(t reflect.Type, name string, given any) (reflect.Value, error) {
	target := reflect.New(t)
	data, err := jsonutil.Marshal(given)
	if err == nil && given != nil {
		err = govalue.Unmarshal(data, target.Interface())
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if name != "" && mismatch.Field != "" {
			name += "."
		}
		return reflect.Value{}, fmt.Errorf("%s%s: %s does not fit the type %s", name, mismatch.Field, mismatch.Value, mismatch.Type)
	}
	if err != nil && name != "" {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return target.Elem(), err
}

// conform returns a copy of value that is ready for encoding/json. Absent fields
// get the defaults that the schema promises, since Go has no other notion of one.
// Unknown fields go, or "LIMIT" would fill the field "limit" unchecked.
func (f boundFunc) conform(node gjson.Result, value any) any {
	if branch := node.Get("anyOf.0"); branch.Exists() { // a pointer
		node = branch
	}
	if name, ok := strings.CutPrefix(node.Get("$ref").Str, "#/$defs/"); ok {
		node = f.schema.Get("$defs").Get(name)
	}
	switch value := value.(type) {
	case []any:
		items, conformed := node.Get("items"), make([]any, len(value))
		for i, item := range value {
			conformed[i] = f.conform(items, item)
		}
		return conformed
	case map[string]any:
		conformed := map[string]any{}
		if values := node.Get("additionalProperties"); values.Exists() || !node.Get("type").Exists() { // a map, or any
			for key, item := range value {
				conformed[key] = f.conform(values, item)
			}
		}
		for name, property := range node.Get("properties").Map() {
			if given, ok := value[name]; ok {
				conformed[name] = f.conform(property, given)
			} else if fallback := property.Get("default"); fallback.Exists() {
				conformed[name] = json.RawMessage(fallback.Raw)
			}
		}
		return conformed
	}
	return value
}
