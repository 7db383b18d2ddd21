package openai

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"loupe/core/chat"
	"loupe/core/internal/jsonutil"
)

// completions is the Chat Completions format.
type completions struct{}

func (completions) path() string { return "/chat/completions" }

func (f completions) body(c *Client, to endpoint, request chat.Request) (jsonutil.Object, error) {
	url := to.public(f.path())
	messages, err := c.encodings.of(request.Messages, func(message *chat.Message) (json.RawMessage, error) {
		return encodeMessage(message, message.EchoTo == url)
	})
	if err != nil {
		return nil, err
	}
	if request.System != "" {
		messages = slices.Insert(messages, 0, jsonutil.Must(wireMessage{Role: "system", Content: request.System}))
	}
	body := jsonutil.Object{{Key: "model", Value: jsonutil.Must(c.Model)}, {Key: "messages", Value: jsonutil.Array(messages)}}

	if len(request.Tools) > 0 {
		tools := make([]json.RawMessage, len(request.Tools))
		for i, function := range request.Tools {
			encoded, err := jsonutil.Marshal(function)
			if err != nil {
				return nil, fmt.Errorf("the schema of %s: %w", function.Name, err)
			}
			tools[i] = fmt.Appendf(nil, `{"type":"function","function":%s}`, encoded)
		}
		body.Set("tools", jsonutil.Array(tools))
		switch choice := request.ToolChoice; choice {
		case "":
		case "auto", "none", "required":
			body.Set("tool_choice", jsonutil.Must(choice))
		default:
			body.Set("tool_choice", fmt.Appendf(nil, `{"type":"function","function":{"name":%s}}`, jsonutil.Must(choice)))
		}
	}
	if request.Temperature != nil {
		body.Set("temperature", fmt.Append(nil, *request.Temperature))
	}
	if request.MaxOutputTokens > 0 {
		field := "max_tokens"
		if to.isOpenAI() || to.isAzure() {
			field = "max_completion_tokens"
		}
		body.Set(field, fmt.Append(nil, request.MaxOutputTokens))
	}
	body.Set("stream", json.RawMessage("true"))
	body.Set("stream_options", json.RawMessage(`{"include_usage":true}`))
	return body, nil
}

type wireMessage struct {
	Role       chat.Role         `json:"role"`
	ToolCallID string            `json:"tool_call_id,omitempty"`
	Content    any               `json:"content"`
	ToolCalls  []json.RawMessage `json:"tool_calls,omitempty"`
}

func encodeMessage(message *chat.Message, echo bool) (json.RawMessage, error) {
	wire := wireMessage{Role: message.Role, ToolCallID: message.CallID, Content: message.Text}
	if message.Text == "" && len(message.Calls) > 0 {
		wire.Content = nil
	}
	if len(message.Media) > 0 {
		parts, err := contentParts(message)
		if err != nil {
			return nil, err
		}
		wire.Content = parts
	}
	for _, call := range message.Calls {
		encoded := fmt.Appendf(nil, `{"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}`,
			jsonutil.Must(call.ID), jsonutil.Must(call.Name), jsonutil.Must(sendableArguments(call)))
		wire.ToolCalls = append(wire.ToolCalls, withEcho(encoded, call.Echo, echo))
	}
	return withEcho(jsonutil.Must(wire), message.Echo, echo), nil
}

// sendableArguments leaves out broken arguments, on which servers that parse
// the history would fail. The call's result quotes them for the model.
func sendableArguments(call chat.Call) string {
	if !strings.HasPrefix(call.Arguments, "{") || !isJSON(call.Arguments) {
		return "{}"
	}
	return call.Arguments
}

func withEcho(encoded json.RawMessage, fields string, wanted bool) json.RawMessage {
	if !wanted || !isJSON(fields) {
		return encoded
	}
	return append(jsonutil.ParseObject(encoded), jsonutil.ParseObject([]byte(fields))...).JSON()
}

func contentParts(message *chat.Message) ([]json.RawMessage, error) {
	part := func(kind string, value any) json.RawMessage {
		return fmt.Appendf(nil, `{"type":%q,%q:%s}`, kind, kind, jsonutil.Must(value))
	}
	parts := []json.RawMessage{part("text", message.Text)}
	for _, media := range message.Media {
		switch {
		case media.Kind == chat.Video:
		case media.Kind == chat.Image:
			parts = append(parts, part("image_url", map[string]string{"url": mediaURL(media)}))
		case media.Data == nil:
			return nil, fmt.Errorf("Chat Completions takes an attachment of kind %s as data, not as a URL", media.Kind)
		case media.Kind == chat.Audio:
			parts = append(parts, part("input_audio", map[string]any{"data": media.Data, "format": audioFormat(media.MIMEType)}))
		default:
			parts = append(parts, part("file", map[string]string{"filename": cmp.Or(media.Name, "file"), "file_data": mediaURL(media)}))
		}
	}
	return parts, nil
}

func mediaURL(media chat.Media) string {
	if media.Data == nil {
		return media.URL
	}
	return "data:" + cmp.Or(media.MIMEType, "application/octet-stream") + ";base64," + base64.StdEncoding.EncodeToString(media.Data)
}

func audioFormat(mimeType string) string {
	switch format := strings.TrimPrefix(strings.TrimPrefix(mimeType, "audio/"), "x-"); format {
	case "mpeg":
		return "mp3"
	case "", "wave":
		return "wav"
	default:
		return format
	}
}

// encodings remembers the messages of the last request. The next nearly always
// begins with the same ones, so a run encodes each message once.
type encodings struct {
	mu       sync.Mutex
	messages []*chat.Message
	encoded  []json.RawMessage
}

func (e *encodings) of(messages []*chat.Message, encode func(*chat.Message) (json.RawMessage, error)) ([]json.RawMessage, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	shared := 0
	for shared < min(len(messages), len(e.messages)) && messages[shared] == e.messages[shared] {
		shared++
	}
	e.messages, e.encoded = e.messages[:shared], e.encoded[:shared]
	for _, message := range messages[shared:] {
		encoded, err := encode(message)
		if err != nil {
			return nil, err
		}
		e.messages, e.encoded = append(e.messages, message), append(e.encoded, encoded)
	}
	return slices.Clone(e.encoded), nil
}
