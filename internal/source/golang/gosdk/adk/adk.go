// Package adk stands for the part of Google's ADK that a function tool names. Its
// names are ADK's, and so are the rules by which it makes and calls a tool. The real
// module's tools cannot be linked without its model clients, gRPC and OpenTelemetry.
package adk

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Config is functiontool.Config.
type Config struct {
	Name, Description           string
	InputSchema, OutputSchema   *jsonschema.Schema
	IsLongRunning               bool
	RequireConfirmation         bool
	RequireConfirmationProvider any
}

// Tool is tool.Tool.
type Tool interface {
	Name() string
	Description() string
	IsLongRunning() bool
}

// Function is a tool that functiontool.New has made.
type Function struct {
	config        Config
	handler       reflect.Value
	input, output *jsonschema.Resolved
}

// New takes a handler of the type func(Context, Args) (Results, error).
func New(config Config, handler reflect.Value) (f *Function, err error) {
	arguments := handler.Type().In(1)
	if !IsArguments(arguments) {
		return nil, fmt.Errorf("its input must be a struct or a map, not %v", arguments)
	}
	f = &Function{config: config, handler: handler}
	if f.input, err = resolve(config.InputSchema, arguments); err != nil {
		return nil, fmt.Errorf("input schema: %w", err)
	}
	if f.output, err = resolve(config.OutputSchema, handler.Type().Out(0)); err != nil {
		return nil, fmt.Errorf("output schema: %w", err)
	}
	return f, nil
}

// IsArguments reports whether a type can hold a call's arguments.
func IsArguments(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Map
}

func resolve(given *jsonschema.Schema, t reflect.Type) (_ *jsonschema.Resolved, err error) {
	if given == nil {
		if given, err = jsonschema.ForType(t, nil); err != nil {
			return nil, err
		}
	}
	return given.Resolve(nil)
}

// Name implements [Tool].
func (f *Function) Name() string { return f.config.Name }

// Description implements [Tool].
func (f *Function) Description() string { return f.config.Description }

// IsLongRunning implements [Tool].
func (f *Function) IsLongRunning() bool { return f.config.IsLongRunning }

// longRunningNote is sent to the model, so it is ADK's word for word.
const longRunningNote = "NOTE: This is a long-running operation. Do not call this tool again if it has already returned some intermediate or pending status."

// Declaration returns what a model is told of the tool.
func (f *Function) Declaration() (description string, parameters *jsonschema.Schema) {
	if description = f.config.Description; f.config.IsLongRunning {
		description = strings.TrimPrefix(description+"\n\n"+longRunningNote, "\n\n")
	}
	return description, f.input.Schema()
}

// Run returns an object: the handler's result, or else {"result": …}.
func (f *Function) Run(ctx Context, arguments []byte) (json.RawMessage, error) {
	input := reflect.New(f.handler.Type().In(1))
	if err := validate(f.input, arguments); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(arguments, input.Interface()); err != nil {
		return nil, err
	}
	results := f.handler.Call([]reflect.Value{reflect.ValueOf(&ctx).Elem(), input.Elem()})
	if err, _ := reflect.TypeAssert[error](results[1]); err != nil {
		return nil, err
	}
	output, err := json.Marshal(results[0].Interface())
	if err != nil {
		return nil, fmt.Errorf("JSON cannot carry the result: %w", err)
	}
	if string(output) == "null" {
		return json.RawMessage("{}"), nil
	}
	if err := validate(f.output, output); err != nil {
		return nil, fmt.Errorf("the result does not fit the output schema: %w", err)
	}
	if output[0] != '{' {
		output = fmt.Appendf(nil, `{"result":%s}`, output)
	}
	return output, nil
}

func validate(schema *jsonschema.Resolved, encoded []byte) error {
	var value any
	if err := json.Unmarshal(encoded, &value); err != nil {
		return err
	}
	return schema.Validate(value)
}
