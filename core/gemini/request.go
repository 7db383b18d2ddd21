package gemini

import (
	"encoding/json"
	"strings"

	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

var (
	withPlaceholders = wire.Fallback{
		Name: "placeholder_signatures", Signs: []string{"thought signature", "thought_signature"},
		How: "with the placeholder in place of the thought signatures",
	}
	withoutThoughts = wire.Fallback{Name: "no_summary", Signs: []string{"thinking", "thoughts"}, How: "without asking for the model's thoughts"}
)

// sampling pairs the settings of Chat Completions with their names here.
var sampling = [][2]string{
	{"top_p", "topP"}, {"top_k", "topK"}, {"seed", "seed"}, {"presence_penalty", "presencePenalty"}, {"frequency_penalty", "frequencyPenalty"},
}

func body(request wire.Request) (jsonutil.Object, error) {
	format := request.TakeChatSettings()
	body := wire.Object("contents", contents(request.Messages, !request.FallsBack(withPlaceholders)))
	if request.System != "" {
		body.Set("systemInstruction", textContent(request.System))
	}
	if err := setTools(&body, request); err != nil {
		return nil, err
	}

	var config jsonutil.Object
	if request.Temperature != nil {
		config.Set("temperature", jsonutil.Must(*request.Temperature))
	}
	if request.MaxOutputTokens > 0 {
		config.Set("maxOutputTokens", jsonutil.Must(request.MaxOutputTokens))
	}
	for _, names := range sampling {
		wire.Set(&config, names[1], json.RawMessage(request.Take(names[0]).Raw))
	}
	wire.Set(&config, "stopSequences", request.TakeStops())
	if request.OutputSchema != "" || format == "json_object" {
		config.Set("responseMimeType", jsonutil.Must("application/json"))
		wire.Set(&config, "responseJsonSchema", json.RawMessage(request.OutputSchema))
	}
	wire.Set(&config, "thinkingConfig", thinkingConfig(request).JSON())
	wire.Set(&body, "generationConfig", config.JSON())
	return body, nil
}

func thinkingConfig(request wire.Request) (config jsonutil.Object) {
	effort := request.Take("reasoning_effort").Str
	switch effort {
	case "":
	case "none":
		return wire.Object("thinkingBudget", 0)
	default:
		config = wire.Object("thinkingLevel", strings.ToUpper(effort))
	}
	if !request.FallsBack(withoutThoughts) {
		config.Set("includeThoughts", jsonutil.Must(true))
	}
	return config
}

// setTools sends each schema as JSON Schema, since "parameters" takes only a narrow dialect of it.
func setTools(body *jsonutil.Object, request wire.Request) error {
	if len(request.Tools) == 0 {
		return nil
	}
	var declarations []json.RawMessage
	for _, function := range request.Tools {
		parameters, err := wire.Parameters(function)
		if err != nil {
			return err
		}
		declaration := wire.Object("name", function.Name, "description", function.Description, "parametersJsonSchema", parameters)
		if function.Description == "" {
			declaration.Delete("description")
		}
		declarations = append(declarations, declaration.JSON())
	}
	body.Set("tools", jsonutil.Array([]json.RawMessage{wire.Object("functionDeclarations", jsonutil.Array(declarations)).JSON()}))

	var calling jsonutil.Object
	switch request.ToolChoice {
	case "":
		return nil
	case "auto", "none":
		calling = wire.Object("mode", strings.ToUpper(request.ToolChoice))
	case "required":
		calling = wire.Object("mode", "ANY")
	default:
		calling = wire.Object("mode", "ANY", "allowedFunctionNames", []string{request.ToolChoice})
	}
	body.Set("toolConfig", wire.Object("functionCallingConfig", calling.JSON()).JSON())
	return nil
}
