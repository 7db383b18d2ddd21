package client

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/provider"
	"loupe/internal/runner/protocol"
)

type object = map[string]any

// Anthropic's format demands a limit, so frameworks fill in the largest that their model takes.
const largestMeantLimit = 16000

// settled are the fields that are read by name, or that have no bearing on the reply.
var settled = strings.Fields(`model messages input system instructions tools previous_response_id thread stream stream_options
	store metadata user include prompt_cache_key prompt_cache_retention cache_control service_tier safety_identifier`)

// declare makes a declaration say what a request does. The tools that it had are
// those that the runner can call; any other is for the script to execute.
func declare(d *protocol.Declaration, body gjson.Result, c conversation, line int, api string) {
	callable, allowed := d.Tools, first(body, "tool_choice.tools.#.name", "tool_choice.allowed_tools.tools.#.function.name")
	d.Tools = nil
	for _, item := range body.Get("tools").Array() {
		function := first(item, "function", "@this")
		parameters := first(function, "parameters", "input_schema")
		if kind := item.Get("type").Str; kind != "function" && !parameters.Exists() {
			d.Diagnostics.Add(diag.Warning, line, "The tool %s is one that a provider runs, so Loupe does not offer it.", kind)
			continue
		}
		declared := protocol.DeclaredTool{Signature: schema.Signature{Name: function.Get("name").Str, Line: line}}
		if allowed.Exists() && !slices.ContainsFunc(allowed.Array(), func(name gjson.Result) bool { return name.Str == declared.Signature.Name }) {
			continue
		}
		if at := slices.IndexFunc(callable, func(t protocol.DeclaredTool) bool { return t.Signature.Name == declared.Signature.Name }); at >= 0 {
			declared = callable[at]
		}
		declared.Definition = &schema.Function{Name: declared.Signature.Name, Description: function.Get("description").Str, Strict: function.Get("strict").Bool()}
		if parameters.Exists() {
			declared.Definition.Parameters = json.RawMessage(parameters.Get("@ugly").Raw)
		}
		d.Tools = append(d.Tools, declared)
	}

	passed := provider.Settings(api)
	extra, settings := object{}, object{"instructions": strings.Join(c.system, "\n\n")}
	for key, value := range body.ForEach {
		format := first(body, "response_format", "text.format", "output_config.format", "output_format")
		switch name := key.Str; {
		case value.Type == gjson.Null || slices.Contains(settled, name) || name == "n" && value.Num == 1:
		case name == "temperature":
			settings[name] = value.Num
		case name == "max_tokens" || name == "max_completion_tokens" || name == "max_output_tokens":
			if value.Num <= largestMeantLimit {
				settings["max_tokens"] = value.Int()
			}
		case name == "tool_choice":
			choice := choiceOf(value)
			// An agent forces only its first call. A script that insists has its own way to end the run.
			if settings[name] = choice; len(c.messages) > 0 && c.messages[len(c.messages)-1].Role == chat.Tool {
				insist(extra, choice)
			}
			if value.Get("disable_parallel_tool_use").Bool() && slices.Contains(passed, "parallel_tool_calls") {
				extra["parallel_tool_calls"] = false
			}
		case slices.Contains([]string{"response_format", "text", "output_config", "output_format"}, name) && format.Exists():
			if schema := first(format, "json_schema.schema", "schema"); schema.IsObject() {
				settings["output_schema"] = json.RawMessage(schema.Raw)
			} else {
				extra["response_format"] = object{"type": format.Get("type").Str}
			}
		case slices.Contains(passed, strings.TrimSuffix(name, "_sequences")):
			extra[strings.TrimSuffix(name, "_sequences")] = json.RawMessage(value.Raw)
		default:
			d.Diagnostics.Add(diag.Warning, line, "Loupe does not pass %s on to the project's model, so it has no effect.", name)
		}
	}
	if len(extra) > 0 {
		settings["extra_body"] = extra
	}
	d.Agent = map[string]json.RawMessage{}
	for key, value := range settings {
		d.Agent[key] = jsonutil.Must(value)
	}
}

// choiceOf returns a chat.Settings.ToolChoice.
func choiceOf(choice gjson.Result) string {
	if named := first(choice, "function.name", "name", "mode", "allowed_tools.mode", "type", "@this").Str; named != "any" {
		return named
	}
	return "required"
}

func insist(extra object, choice string) {
	switch choice {
	case "auto", "none":
	case "required":
		extra["tool_choice"] = choice
	default:
		extra["tool_choice"] = object{"type": "function", "function": object{"name": choice}}
	}
}
