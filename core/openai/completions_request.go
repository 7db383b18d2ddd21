package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// completions is the Chat Completions format. An echo holds members to add to
// the message or call that it came with.
type completions struct{}

func (completions) route() string { return "/chat/completions" }

func (completions) fields(to endpoint, conversation []json.RawMessage, request chat.Request) (jsonutil.Object, error) {
	if request.System != "" {
		conversation = slices.Insert(conversation, 0, object("role", "system", "content", request.System).JSON())
	}
	body := object("messages", jsonutil.Array(conversation))
	if len(request.Tools) > 0 {
		tools, err := encodeTools(request.Tools, func(_ schema.Function, encoded json.RawMessage) jsonutil.Object {
			return object("type", "function", "function", encoded)
		})
		if err != nil {
			return nil, err
		}
		body.Set("tools", tools)
		setToolChoice(&body, request.ToolChoice, object("type", "function", "function", object("name", request.ToolChoice).JSON()))
	}
	if request.MaxOutputTokens > 0 {
		field := "max_tokens"
		if to.isOpenAI() || to.isAzure() {
			field = "max_completion_tokens"
		}
		body.Set(field, jsonutil.Must(request.MaxOutputTokens))
	}
	return append(body, object("stream", true, "stream_options", object("include_usage", true).JSON())...), nil
}

func (completions) encode(message chat.Message) ([]json.RawMessage, error) {
	entry := object("role", message.Role)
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
		function := object("name", call.Name, "arguments", call.Arguments).JSON()
		calls = append(calls, withEcho(object("id", call.ID, "type", "function", "function", function), call.Echo))
	}
	if calls != nil {
		entry.Set("tool_calls", jsonutil.Array(calls))
	}
	return []json.RawMessage{withEcho(entry, message.Echo)}, nil
}

func withEcho(entry jsonutil.Object, echo string) json.RawMessage {
	for _, member := range jsonutil.ParseObject([]byte(echo)) {
		if entry.Get(member.Key) == nil {
			entry = append(entry, member)
		}
	}
	return entry.JSON()
}

func completionsContent(message chat.Message) (json.RawMessage, error) {
	switch {
	case message.Text == "" && len(message.Calls) > 0:
		return json.RawMessage("null"), nil
	case len(message.Media) == 0:
		return jsonutil.Must(message.Text), nil
	}
	var parts []json.RawMessage
	add := func(kind string, value any) { parts = append(parts, object("type", kind, kind, value).JSON()) }
	if message.Text != "" {
		add("text", message.Text)
	}
	for _, media := range message.Media {
		switch {
		case media.Kind == chat.Image:
			add("image_url", object("url", mediaURL(media)).JSON())
		case isLink(media):
			return nil, fmt.Errorf("Chat Completions takes an attachment of kind %s as data, not as a URL", media.Kind)
		case media.Kind == chat.Audio:
			add("input_audio", object("data", media.Data, "format", audioFormat(media.MIMEType)).JSON())
		default:
			add("file", object("filename", cmp.Or(media.Name, "file"), "file_data", mediaURL(media)).JSON())
		}
	}
	return jsonutil.Array(parts), nil
}
