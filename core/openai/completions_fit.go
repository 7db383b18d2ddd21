package openai

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// fitted returns the conversation as the service demands it of messages that another model, or a person, wrote.
func fitted(request wire.Request) []json.RawMessage {
	service := *request.Service
	service.NeedsSignatures = service.NeedsSignatures || request.FallsBack(withSignatures)
	service.NeedsReasoning = service.NeedsReasoning || request.FallsBack(withReasoning)
	if !service.NeedsSignatures && !service.NeedsReasoning && service.RefusedMembers == nil {
		return request.Conversation
	}
	accepted := func(encoded []byte) jsonutil.Object {
		members := jsonutil.ParseObject(encoded)
		for _, refused := range service.RefusedMembers {
			members.Delete(refused)
		}
		return members
	}
	for at, encoded := range request.Conversation {
		if gjson.GetBytes(encoded, "role").Str != "assistant" {
			continue
		}
		entry := accepted(encoded)
		var calls []json.RawMessage
		for i, given := range gjson.ParseBytes(entry.Get("tool_calls")).Array() {
			call := accepted([]byte(given.Raw))
			if service.NeedsSignatures && i == 0 && call.Get("extra_content") == nil { // Gemini signs only the first of parallel calls
				call.Set("extra_content", wire.SignatureContent(wire.PlaceholderSignature))
			}
			calls = append(calls, call.JSON())
		}
		if calls != nil {
			entry.Set("tool_calls", jsonutil.Array(calls))
		}
		if service.NeedsReasoning && entry.Get("reasoning_content") == nil {
			entry.Set("reasoning_content", jsonutil.Must(""))
		}
		request.Conversation[at] = entry.JSON()
	}
	return request.Conversation
}
