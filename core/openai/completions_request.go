package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// completions is the Chat Completions format. An echo holds members to add to
// the message or call that it came with.
var completions = wire.Dialect{
	API: "chat", Route: "/chat/completions", Pasted: routes,
	Encode: completionsEntries, Body: completionsBody, NewReader: newCompletionsReader,
	Amend: amend, Fallbacks: []wire.Fallback{wire.Unforced, schemaInPrompt, withSignatures, withReasoning},
}

// thinkingKey is the member of an echo that holds thinking which came as part of the content, as Mistral's does.
const thinkingKey = "thinking_content"

func completionsBody(request wire.Request) (jsonutil.Object, error) {
	conversation := fitted(request)
	if request.System != "" {
		conversation = slices.Insert(conversation, 0, wire.Object("role", "system", "content", request.System).JSON())
	}
	body := wire.Object("messages", jsonutil.Array(conversation))
	if len(request.Tools) > 0 {
		tools, err := encodeTools(request.Tools, func(_ schema.Function, encoded json.RawMessage) jsonutil.Object {
			return wire.Object("type", "function", "function", encoded)
		})
		if err != nil {
			return nil, err
		}
		body.Set("tools", tools)
		setToolChoice(&body, request.ToolChoice, wire.Object("type", "function", "function", wire.Object("name", request.ToolChoice).JSON()))
	}
	if request.OutputSchema != "" {
		body.Set("response_format", wire.Object("type", "json_schema", "json_schema", outputFormat(request.OutputSchema).JSON()).JSON())
	}
	if request.MaxOutputTokens > 0 {
		body.Set(cmp.Or(request.Service.LimitField, "max_tokens"), jsonutil.Must(request.MaxOutputTokens))
	}
	return frame(request, append(body, wire.Object("stream", true, "stream_options", wire.Object("include_usage", true).JSON())...)), nil
}

func completionsEntries(message chat.Message) ([]json.RawMessage, error) {
	entry := wire.Object("role", message.Role)
	if message.CallID != "" {
		entry.Set("tool_call_id", jsonutil.Must(message.CallID))
	}
	content, err := completionsContent(message)
	if err != nil {
		return nil, err
	}
	entry.Set("content", content)
	var calls []json.RawMessage
	for _, call := range message.Calls {
		function := wire.Object("name", call.Name, "arguments", call.Arguments).JSON()
		calls = append(calls, withEcho(wire.Object("id", call.ID, "type", "function", "function", function), call.Echo))
	}
	if calls != nil {
		entry.Set("tool_calls", jsonutil.Array(calls))
	}
	return []json.RawMessage{withEcho(entry, message.Echo)}, nil
}

func withEcho(entry jsonutil.Object, echo string) json.RawMessage {
	for _, member := range jsonutil.ParseObject([]byte(echo)) {
		if entry.Get(member.Key) == nil && member.Key != thinkingKey {
			entry = append(entry, member)
		}
	}
	return entry.JSON()
}

func completionsContent(message chat.Message) (json.RawMessage, error) {
	thinking := gjson.Get(message.Echo, thinkingKey).Str
	switch {
	case thinking != "":
	case message.Text == "" && len(message.Calls) > 0:
		return json.RawMessage("null"), nil
	case message.Text == "" && message.Role == chat.Assistant:
		// Mistral and others refuse an empty message, and also a conversation that lacks it.
		return jsonutil.Must("(No answer.)"), nil
	case len(message.Media) == 0:
		return jsonutil.Must(message.Text), nil
	}
	var parts []json.RawMessage
	add := func(kind string, value any) { parts = append(parts, wire.Object("type", kind, kind, value).JSON()) }
	if thinking != "" {
		add("thinking", []json.RawMessage{wire.Object("type", "text", "text", thinking).JSON()})
	}
	if message.Text != "" {
		add("text", message.Text)
	}
	for _, media := range message.Media {
		switch {
		case media.Kind == chat.Image:
			add("image_url", wire.Object("url", wire.MediaURL(media)).JSON())
		case wire.IsLink(media):
			return nil, fmt.Errorf("Chat Completions takes an attachment of kind %s as data, not as a URL", media.Kind)
		case media.Kind == chat.Audio:
			add("input_audio", wire.Object("data", media.Data, "format", audioFormat(media.MIMEType)).JSON())
		default:
			add("file", wire.Object("filename", cmp.Or(media.Name, "file"), "file_data", wire.MediaURL(media)).JSON())
		}
	}
	return jsonutil.Array(parts), nil
}

func audioFormat(mimeType string) string {
	mimeType, _, _ = strings.Cut(mimeType, ";")
	switch format := strings.TrimPrefix(strings.TrimPrefix(mimeType, "audio/"), "x-"); format {
	case "mpeg":
		return "mp3"
	case "", "wave":
		return "wav"
	default:
		return format
	}
}
