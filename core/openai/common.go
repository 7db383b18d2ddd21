package openai

import (
	"cmp"
	"encoding/json"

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
		var err error
		if function.Parameters, err = wire.Parameters(function); err != nil {
			return nil, err
		}
		tools[i] = wrap(function, jsonutil.Must(function)).JSON()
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
	count := func(paths ...string) (found int) {
		for _, path := range paths {
			found = cmp.Or(found, wire.Count(usage, path))
		}
		return found
	}
	into.Input = cmp.Or(count("prompt_tokens", "input_tokens"), into.Input)
	into.Output = cmp.Or(count("completion_tokens", "output_tokens"), into.Output)
	into.Cached = cmp.Or(count("prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens"), into.Cached)
	into.Reasoning = cmp.Or(count("completion_tokens_details.reasoning_tokens", "output_tokens_details.reasoning_tokens"), into.Reasoning)
	// Gemini counts its thinking in the total alone.
	if unlisted := count("total_tokens") - into.Input - into.Output; unlisted > 0 && into.Input > 0 {
		into.Output, into.Reasoning = into.Output+unlisted, unlisted
	}
}

// outputFormat describes the answer's schema. Strict mode refuses a schema that is not in its form, so only such a one asks for it.
func outputFormat(outputSchema string) jsonutil.Object {
	strict, err := schema.Function{Parameters: json.RawMessage(outputSchema)}.Strictly()
	isStrict := err == nil && wire.SameJSON(string(strict.Parameters), outputSchema)
	return wire.Object("name", "answer", "schema", json.RawMessage(outputSchema), "strict", isStrict)
}
