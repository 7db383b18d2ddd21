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
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// sendable returns a message without what would make the endpoint at url refuse
// the whole conversation, some of which may have been held with another.
func sendable(message chat.Message, to endpoint, url string) chat.Message {
	ownEcho := func(echo string) string {
		if message.EchoTo != url || !isJSON(echo) {
			return ""
		}
		return echo
	}
	message.Echo, message.CallID = ownEcho(message.Echo), to.callID(message.CallID)
	message.Media = slices.DeleteFunc(slices.Clone(message.Media), func(media chat.Media) bool { return media.Kind == chat.Video })
	message.Calls = slices.Clone(message.Calls)
	for i, call := range message.Calls {
		// Servers parse the arguments in the history. The call's result quotes
		// broken ones for the model.
		if !isJSONObject(call.Arguments) {
			call.Arguments = "{}"
		}
		message.Calls[i] = chat.Call{ID: to.callID(call.ID), Name: cmp.Or(call.Name, "unnamed"), Arguments: call.Arguments, Echo: ownEcho(call.Echo)}
	}
	return message
}

// object builds a JSON object from keys and values in turn. The values must be
// encodable, and a json.RawMessage valid.
func object(pairs ...any) jsonutil.Object {
	var built jsonutil.Object
	for pair := range slices.Chunk(pairs, 2) {
		value, encoded := pair[1].(json.RawMessage)
		if !encoded {
			value = jsonutil.Must(pair[1])
		}
		built = append(built, jsonutil.Member{Key: pair[0].(string), Value: value})
	}
	return built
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

func isLink(media chat.Media) bool { return len(media.Data) == 0 && media.URL != "" }

func mediaURL(media chat.Media) string {
	if isLink(media) {
		return media.URL
	}
	return "data:" + cmp.Or(media.MIMEType, "application/octet-stream") + ";base64," + base64.StdEncoding.EncodeToString(media.Data)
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

// encodings remembers the messages of the last request. The next nearly always
// begins with the same ones, so a run encodes each message once.
type encodings struct {
	mu       sync.Mutex
	messages []*chat.Message
	entries  [][]json.RawMessage
}

func (e *encodings) of(messages []*chat.Message, encode func(*chat.Message) ([]json.RawMessage, error)) ([]json.RawMessage, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	shared := 0
	for shared < min(len(messages), len(e.messages)) && messages[shared] == e.messages[shared] {
		shared++
	}
	e.messages, e.entries = e.messages[:shared], e.entries[:shared]
	for _, message := range messages[shared:] {
		entries, err := encode(message)
		if err != nil {
			return nil, err
		}
		e.messages, e.entries = append(e.messages, message), append(e.entries, entries)
	}
	return slices.Concat(e.entries...), nil
}
