package openai

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// responses is the Responses format, used without state: the endpoint stores
// nothing, and each request carries the whole conversation.
//
// An echo holds the "reasoning" items that led up to its message or call, and
// that item's own "id" and "phase". The rest of an item is built from the
// message, because the loop may have renamed a call or mended its arguments.
var responses = wire.Dialect{
	API: "responses", Route: "/responses", Pasted: routes,
	Encode: responsesEntries, Body: responsesBody, Sections: []string{"reasoning", "text"}, NewReader: newResponsesReader,
	Amend: amend, Fallbacks: []wire.Fallback{wire.Unforced, schemaInPrompt, withoutSummary},
}

func responsesBody(request wire.Request) (jsonutil.Object, error) {
	format := request.TakeChatSettings()
	var body jsonutil.Object
	if request.System != "" {
		body.Set("instructions", jsonutil.Must(request.System))
	}
	body.Set("input", jsonutil.Array(request.Conversation))
	if len(request.Tools) > 0 {
		tools, err := encodeTools(request.Tools, func(function schema.Function, encoded json.RawMessage) jsonutil.Object {
			tool := append(wire.Object("type", "function"), jsonutil.ParseObject(encoded)...)
			// Left out, it would mean "strict where possible", which makes optional parameters required.
			tool.Set("strict", jsonutil.Must(function.Strict))
			return tool
		})
		if err != nil {
			return nil, err
		}
		body.Set("tools", tools)
		setToolChoice(&body, request.ToolChoice, wire.Object("type", "function", "name", request.ToolChoice))
	}
	if request.MaxOutputTokens > 0 {
		body.Set("max_output_tokens", jsonutil.Must(request.MaxOutputTokens))
	}
	var reasoning, text jsonutil.Object
	wire.Set(&reasoning, "effort", json.RawMessage(request.Take("reasoning_effort").Raw))
	if !request.FallsBack(withoutSummary) {
		reasoning.Set("summary", jsonutil.Must("auto")) // without which none of the reasoning is shown
	}
	if request.OutputSchema != "" {
		text.Set("format", append(wire.Object("type", "json_schema"), outputFormat(request.OutputSchema)...).JSON())
	} else if format != "" {
		text.Set("format", wire.Object("type", format).JSON())
	}
	wire.Set(&text, "verbosity", json.RawMessage(request.Take("verbosity").Raw))
	wire.Set(&body, "reasoning", reasoning.JSON())
	wire.Set(&body, "text", text.JSON())
	return frame(request, append(body, wire.Object("stream", true, "store", false, "include", []string{"reasoning.encrypted_content"})...)), nil
}

func responsesEntries(message chat.Message) ([]json.RawMessage, error) {
	switch message.Role {
	case chat.Assistant:
		return assistantItems(message), nil
	case chat.Tool:
		return []json.RawMessage{wire.Object("type", "function_call_output", "call_id", message.CallID, "output", message.Text).JSON()}, nil
	}
	content, err := responsesContent(message)
	if err != nil {
		return nil, err
	}
	return []json.RawMessage{wire.Object("type", "message", "role", message.Role, "content", content).JSON()}, nil
}

func assistantItems(message chat.Message) (items []json.RawMessage) {
	add := func(item jsonutil.Object, echo string) {
		for _, reasoning := range gjson.Get(echo, "reasoning").Array() {
			items = append(items, json.RawMessage(reasoning.Raw))
		}
		for _, key := range []string{"id", "phase"} {
			if value := gjson.Get(echo, key); value.Exists() {
				item.Set(key, json.RawMessage(value.Raw))
			}
		}
		items = append(items, item.JSON())
	}
	if message.Text != "" {
		item := wire.Object("type", "message", "role", message.Role, "content", message.Text)
		if gjson.Get(message.Echo, "id").Exists() { // with its id, it must have the shape of an output item
			part := wire.Object("type", "output_text", "text", message.Text, "annotations", []string{})
			item.Set("content", jsonutil.Array([]json.RawMessage{part.JSON()}))
			item.Set("status", jsonutil.Must("completed"))
		}
		add(item, message.Echo)
	}
	for _, call := range message.Calls {
		add(wire.Object("type", "function_call", "call_id", call.ID, "name", call.Name, "arguments", call.Arguments), call.Echo)
	}
	return items
}

func responsesContent(message chat.Message) (json.RawMessage, error) {
	if len(message.Media) == 0 {
		return jsonutil.Must(message.Text), nil
	}
	var parts []json.RawMessage
	add := func(pairs ...any) { parts = append(parts, wire.Object(pairs...).JSON()) }
	if message.Text != "" {
		add("type", "input_text", "text", message.Text)
	}
	for _, media := range message.Media {
		switch {
		case media.Kind == chat.Image:
			add("type", "input_image", "image_url", wire.MediaURL(media), "detail", "auto")
		case media.Kind == chat.Audio:
			return nil, errors.New("the Responses API takes no audio; use Chat Completions for it")
		case wire.IsLink(media):
			add("type", "input_file", "file_url", media.URL)
		default:
			add("type", "input_file", "filename", cmp.Or(media.Name, "file"), "file_data", wire.MediaURL(media))
		}
	}
	return jsonutil.Array(parts), nil
}
