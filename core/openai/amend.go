package openai

import (
	"encoding/json"
	"fmt"
	"slices"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

var (
	schemaInPrompt = wire.SchemaInPrompt("response_format", "response format", "text.format", "json_schema", "json mode", "response mime type", "structured output")

	// Through a gateway, only its refusal tells that a model is Gemini's or DeepSeek's.
	withSignatures = wire.Fallback{
		Name: "signatures", Signs: []string{"thought_signature", "thought signature"},
		How: "with Gemini's placeholder signature on the calls that it did not make",
	}
	withReasoning = wire.Fallback{
		Name: "reasoning_content", Signs: []string{"reasoning_content"},
		How: "with an empty reasoning_content on the messages that have none",
	}
	withoutSummary = wire.Fallback{
		Name: "no_summary", Signs: []string{"reasoning.summary", "reasoning summar", "'reasoning'", `"reasoning"`, `"reasoning\"`},
		How: "without asking for a summary of the reasoning",
	}
)

// amend looks for a field that the refusal names and the request can change.
// It goes by field names, since the wording around them differs everywhere.
func amend(refusal string, sent jsonutil.Object, changed map[string]json.RawMessage) (chat.Notice, bool) {
	words := wire.Words(refusal)
	names := func(word string) bool { return slices.Contains(words, word) }
	has := func(field string) bool { return changed[field] == nil && sent.Get(field) != nil }
	// A refusal that quotes the limit is about its size, not its name.
	misnamed := func(limit string) bool {
		return has(limit) && names("max_completion_tokens") && !names(string(sent.Get(limit)))
	}
	var retry chat.Notice
	switch {
	case has("stream_options") && (names("stream_options") || names("include_usage")):
		retry = wire.Without("stream_options")
	case has("include") && names("include"):
		retry = wire.Without("include")
	case has("messages") && has("tools") && names("reasoning_effort") && sent.Get("reasoning_effort") == nil:
		retry.Message = `On Chat Completions this model takes tools only with reasoning_effort "none", so the request goes again with that.`
		retry.Changed = map[string]json.RawMessage{"reasoning_effort": json.RawMessage(`"none"`)}
	case misnamed("max_tokens"):
		retry = renamed(sent, "max_tokens", "max_completion_tokens")
	case misnamed("max_completion_tokens"):
		retry = renamed(sent, "max_completion_tokens", "max_tokens")
	default:
		return retry, false
	}
	return retry, true
}

func renamed(sent jsonutil.Object, from, to string) chat.Notice {
	return chat.Notice{
		Message: fmt.Sprintf("The endpoint refused %s, so the request goes again with %s.", from, to),
		Changed: map[string]json.RawMessage{from: json.RawMessage("null"), to: sent.Get(from)},
	}
}
