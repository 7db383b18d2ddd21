package anthropic

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// The API demands an output limit. Every current model takes the first, and every older one the second.
const (
	usualLimit = 32000
	safeLimit  = 4096
)

var (
	// A signature holds only for the conversation before it, which a fork or a dynamic schema changes.
	withoutEarlierThinking = wire.Fallback{
		Name: "no_earlier_thinking", Signs: []string{"`signature`", "invalid signature", "different conversation", "cannot be modified"},
		How: "without the earlier thinking, whose signature no longer holds",
	}
	withoutThinking = wire.Fallback{
		Name: "no_thinking", Signs: []string{"expected `thinking`", "must start with a thinking block", "adaptive thinking is not supported"},
		How: "with thinking left out",
	}
	withoutSampling = wire.Fallback{
		Name: "no_sampling", Signs: []string{"`temperature`", "`top_p`", "`top_k`"},
		How: "without temperature, top_p and top_k, which this model does not take",
	}
	lowLimit = wire.Fallback{Name: "low_limit", Signs: []string{"max_tokens"}, How: "with an output limit of 4096 tokens"}
)

func body(request wire.Request) (jsonutil.Object, error) {
	if request.TakeChatSettings() == "json_object" { // which the API has no setting for
		request.Instruct("Give your final answer as a JSON object alone.")
	}
	turns, err := conversation(request.Messages, !request.FallsBack(withoutEarlierThinking))
	if err != nil {
		return nil, err
	}
	body := wire.Object("model", request.Model, "max_tokens", outputLimit(request))
	if request.System != "" {
		body.Set("system", jsonutil.Must(request.System))
	}
	body.Set("messages", turns)
	if err := setTools(&body, request); err != nil {
		return nil, err
	}
	var output jsonutil.Object
	setEffort(&body, &output, request)
	if request.OutputSchema != "" {
		output.Set("format", wire.Object("type", "json_schema", "schema", narrowed(gjson.Parse(request.OutputSchema))).JSON())
	}
	wire.Set(&body, "output_config", output.JSON())
	wire.Set(&body, "stop_sequences", request.TakeStops())
	if request.FallsBack(withoutSampling) {
		for _, field := range []string{"temperature", "top_p", "top_k"} {
			request.Take(field)
		}
	} else if request.Temperature != nil {
		body.Set("temperature", jsonutil.Must(*request.Temperature))
	}
	if request.FallsBack(withoutThinking) {
		request.Take("thinking")
		body.Delete("thinking")
	}
	return append(body, wire.Object("stream", true)...), nil
}

// outputLimit leaves room for an answer beside a budget for thinking, which counts towards it.
func outputLimit(request wire.Request) int {
	limit := usualLimit
	if request.FallsBack(lowLimit) {
		limit = safeLimit
	}
	return cmp.Or(request.MaxOutputTokens, max(limit, wire.Count(gjson.ParseBytes(request.ExtraBody["thinking"]), "budget_tokens")+safeLimit))
}

func setTools(body *jsonutil.Object, request wire.Request) error {
	oneAtATime := request.Take("parallel_tool_calls").Type == gjson.False
	if len(request.Tools) == 0 {
		return nil
	}
	var tools []json.RawMessage
	for _, function := range request.Tools {
		parameters, err := wire.Parameters(function)
		if err != nil {
			return err
		}
		tool := wire.Object("name", function.Name)
		if function.Description != "" {
			tool.Set("description", jsonutil.Must(function.Description))
		}
		if tool.Set("input_schema", parameters); function.Strict {
			tool.Set("strict", jsonutil.Must(true))
		}
		tools = append(tools, tool.JSON())
	}
	body.Set("tools", jsonutil.Array(tools))

	var choice jsonutil.Object
	switch request.ToolChoice {
	case "":
	case "auto", "none":
		choice = wire.Object("type", request.ToolChoice)
	case "required":
		choice = wire.Object("type", "any")
	default:
		choice = wire.Object("type", "tool", "name", request.ToolChoice)
	}
	if oneAtATime && request.ToolChoice != "none" {
		if choice == nil {
			choice = wire.Object("type", "auto")
		}
		choice.Set("disable_parallel_tool_use", jsonutil.Must(true))
	}
	wire.Set(body, "tool_choice", choice.JSON())
	return nil
}

// setEffort asks for thinking, and to be shown it, if the project has a reasoning effort.
func setEffort(body, output *jsonutil.Object, request wire.Request) {
	effort := request.Take("reasoning_effort").Str
	switch effort {
	case "":
		return
	case "none":
		body.Set("thinking", wire.Object("type", "disabled").JSON())
		return
	case "minimal":
		effort = "low"
	}
	body.Set("thinking", wire.Object("type", "adaptive", "display", "summarized").JSON())
	output.Set("effort", jsonutil.Must(effort))
}
