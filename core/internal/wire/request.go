package wire

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// sendable returns a message without what would make the endpoint refuse
// the whole conversation, some of which may have been held with another.
func (c *Client) sendable(message chat.Message) chat.Message {
	ownEcho := func(echo string) string {
		if message.EchoTo != c.public || !IsJSON(echo) {
			return ""
		}
		return echo
	}
	message.Echo, message.CallID = ownEcho(message.Echo), c.callID(message.CallID)
	message.Media = slices.DeleteFunc(slices.Clone(message.Media), func(media chat.Media) bool { return media.Kind == chat.Video })
	message.Calls = slices.Clone(message.Calls)
	for i, call := range message.Calls {
		// Servers parse the arguments in the history. The call's result quotes
		// broken ones for the model.
		if !IsJSONObject(call.Arguments) {
			call.Arguments = "{}"
		}
		message.Calls[i] = chat.Call{ID: c.callID(call.ID), Name: cmp.Or(call.Name, "unnamed"), Arguments: call.Arguments, Echo: ownEcho(call.Echo)}
	}
	return message
}

// callID returns an id that the endpoint takes, for one that another may have made.
func (c *Client) callID(id string) string {
	if taken := cmp.Or(c.service.CallIDs, c.dialect.CallIDs); id == "" || taken == nil || taken.MatchString(id) {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return fmt.Sprintf("%09x", hash.Sum64()%(1<<36))
}

// Object builds a JSON object from keys and values in turn. The values must be
// encodable, and a json.RawMessage valid.
func Object(pairs ...any) jsonutil.Object {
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

// Set adds a member if there is a value.
func Set(into *jsonutil.Object, key string, value json.RawMessage) {
	if len(value) > 0 && string(value) != "{}" {
		into.Set(key, value)
	}
}

// Parameters returns a function's schema, compacted. One that has none takes an empty object.
func Parameters(function schema.Function) (json.RawMessage, error) {
	if len(function.Parameters) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`), nil
	}
	parameters, err := jsonutil.Marshal(function.Parameters)
	if err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", function.Name, err)
	}
	return parameters, nil
}

// Inlined turns a data URL into data, for the APIs that take no such URL.
func Inlined(media chat.Media) chat.Media {
	rest, isData := strings.CutPrefix(media.URL, "data:")
	mimeType, encoded, _ := strings.Cut(rest, ";base64,")
	if data, err := base64.StdEncoding.DecodeString(encoded); isData && IsLink(media) && err == nil {
		media.MIMEType, media.Data = mimeType, data
	}
	media.MIMEType, _, _ = strings.Cut(media.MIMEType, ";")
	return media
}

// IsLink says whether an attachment is given by its URL alone.
func IsLink(media chat.Media) bool { return len(media.Data) == 0 && media.URL != "" }

// MediaURL is an attachment's URL, or its data as one.
func MediaURL(media chat.Media) string {
	if IsLink(media) {
		return media.URL
	}
	return "data:" + cmp.Or(media.MIMEType, "application/octet-stream") + ";base64," + base64.StdEncoding.EncodeToString(media.Data)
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
