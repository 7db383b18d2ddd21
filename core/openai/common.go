package openai

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// frame puts the model's name before a format's own fields, and the temperature after them.
func frame(request wire.Request, fields jsonutil.Object) jsonutil.Object {
	body := append(wire.Object("model", request.Model), fields...)
	if request.Temperature != nil {
		body.Set("temperature", jsonutil.Must(*request.Temperature))
	}
	return body
}

// encodeTools encodes each function and lets wrap give it the format's shape.
func encodeTools(functions []schema.Function, wrap func(schema.Function, json.RawMessage) jsonutil.Object) (json.RawMessage, error) {
	tools := make([]json.RawMessage, len(functions))
	for i, function := range functions {
		if len(function.Parameters) == 0 {
			function.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		encoded, err := jsonutil.Marshal(function)
		if err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", function.Name, err)
		}
		tools[i] = wrap(function, encoded).JSON()
	}
	return jsonutil.Array(tools), nil
}

// setToolChoice sets a mode as it is, and for the name of a tool sets named.
func setToolChoice(body *jsonutil.Object, choice string, named jsonutil.Object) {
	switch choice {
	case "":
	case "auto", "none", "required":
		body.Set("tool_choice", jsonutil.Must(choice))
	default:
		body.Set("tool_choice", named.JSON())
	}
}

// readUsage takes counts under either format's names. Where they come more
// than once they are running totals.
func readUsage(into *chat.Usage, usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	count := func(name string) int { return int(max(0, usage.Get(name).Int())) }
	into.Input = cmp.Or(count("prompt_tokens"), count("input_tokens"), into.Input)
	into.Output = cmp.Or(count("completion_tokens"), count("output_tokens"), into.Output)
}
