package gemini

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

func textContent(text string) json.RawMessage {
	return wire.Object("parts", []json.RawMessage{wire.Object("text", text).JSON()}).JSON()
}

// contents has only two roles, so instructions in the middle of a conversation are the user's words.
func contents(messages []*chat.Message, withSignatures bool) json.RawMessage {
	var turns []json.RawMessage
	var calls []chat.Call
	for at := 0; at < len(messages); {
		role, next := "user", at+1
		var parts []json.RawMessage
		switch message := messages[at]; message.Role {
		case chat.Assistant:
			role, parts, calls = "model", modelParts(message, withSignatures), message.Calls
		case chat.Tool:
			for next < len(messages) && messages[next].Role == chat.Tool {
				next++
			}
			parts = responseParts(messages[at:next], calls)
		default:
			parts = userParts(message)
		}
		if at = next; parts != nil {
			turns = append(turns, wire.Object("role", role, "parts", jsonutil.Array(parts)).JSON())
		}
	}
	return jsonutil.Array(turns)
}

func userParts(message *chat.Message) (parts []json.RawMessage) {
	for _, media := range message.Media {
		media = wire.Inlined(media)
		kind, source := "inlineData", wire.Object("mimeType", cmp.Or(media.MIMEType, "application/octet-stream"), "data", media.Data)
		if wire.IsLink(media) {
			if kind, source = "fileData", wire.Object("fileUri", media.URL); media.MIMEType != "" {
				source.Set("mimeType", jsonutil.Must(media.MIMEType))
			}
		}
		parts = append(parts, wire.Object(kind, source.JSON()).JSON())
	}
	if message.Text != "" {
		parts = append(parts, wire.Object("text", message.Text).JSON())
	}
	return parts
}

func modelParts(message *chat.Message, withSignatures bool) (parts []json.RawMessage) {
	add := func(part jsonutil.Object, echo, otherwise string) {
		if !withSignatures {
			echo = ""
		}
		if signature := cmp.Or(wire.SignatureIn(echo), otherwise); signature != "" {
			part.Set("thoughtSignature", jsonutil.Must(signature))
		}
		parts = append(parts, part.JSON())
	}
	if message.Text != "" {
		add(wire.Object("text", message.Text), message.Echo, "")
	}
	placeholder := wire.PlaceholderSignature
	for _, call := range message.Calls {
		asked := append(naming(call), wire.Object("args", json.RawMessage(gjson.Get(call.Arguments, "@ugly").Raw))...)
		add(wire.Object("functionCall", asked.JSON()), call.Echo, placeholder)
		placeholder = "" // only the first of parallel calls is signed
	}
	return parts
}

// naming is how a call and its response name each other. An id goes only to the model that gave it.
func naming(call chat.Call) jsonutil.Object {
	if id := gjson.Get(call.Echo, chat.NativeKey+".id").Str; id != "" {
		return wire.Object("id", id, "name", call.Name)
	}
	return wire.Object("name", call.Name)
}

// responseParts are in the order of the calls, which without ids is all that pairs them.
func responseParts(results []*chat.Message, calls []chat.Call) (parts []json.RawMessage) {
	position := func(result *chat.Message) int {
		return slices.IndexFunc(calls, func(call chat.Call) bool { return call.ID == result.CallID })
	}
	for _, result := range slices.SortedStableFunc(slices.Values(results), func(a, b *chat.Message) int { return position(a) - position(b) }) {
		call := chat.Call{Name: "unnamed"}
		if at := position(result); at >= 0 {
			call = calls[at]
		}
		answer := append(naming(call), wire.Object("response", response(result))...)
		parts = append(parts, wire.Object("functionResponse", answer.JSON()).JSON())
	}
	return parts
}

// misread matches what Gemini would not pass on as it is: it rounds a long number, and takes $ref to name an attachment.
var misread = regexp.MustCompile(`\d{16}|"\$ref"`)

// response must be an object. A result that is one goes as it is.
func response(result *chat.Message) json.RawMessage {
	switch text := strings.TrimSpace(result.Text); {
	case result.Failed:
		return wire.Object("error", result.Text).JSON()
	case wire.IsJSONObject(text) && !misread.MatchString(text):
		return json.RawMessage(gjson.Get(text, "@ugly").Raw)
	}
	return wire.Object("output", result.Text).JSON()
}
