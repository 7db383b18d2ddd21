package project

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// Messages are a conversation in Chat Completions form.
type Messages []json.RawMessage

// ResponsesKey is the member of a message or call that holds what only the Responses API takes back.
const ResponsesKey = "responses"

// chatAPI is the one whose form the messages have, and which would send on a member that it does not know.
const chatAPI = "chat"

// Read returns the texts of the leading system messages apart from the other messages.
func (m Messages) Read() (system []string, messages []*chat.Message, err error) {
	return m.ReadFor(chat.ModelInfo{})
}

// ReadFor is Read, and has a model sent the further members of messages and calls too, such as signatures.
func (m Messages) ReadFor(model chat.ModelInfo) (system []string, messages []*chat.Message, err error) {
	for i, encoded := range m {
		given := gjson.ParseBytes(encoded)
		message := &chat.Message{Role: chat.Role(given.Get("role").Str), CallID: given.Get("tool_call_id").Str}
		message.Failed = given.Get(chat.NativeKey + ".is_error").Bool()
		for _, part := range given.Get("content").Array() { // a string is a list of itself
			if media, ok := mediaOf(part); ok {
				message.Media = append(message.Media, media)
			} else if part.Type != gjson.String && !part.Get("text").Exists() && part.Get("type").Str != "thinking" {
				return nil, nil, fmt.Errorf("message %d has content that is neither text nor an attachment", i+1)
			}
			message.Text += cmp.Or(part.Str, part.Get("text").Str)
		}
		echo := func(entry gjson.Result, own ...string) string {
			text := echoOf(entry, model, own)
			if text != "" {
				message.EchoTo = model.URL
			}
			return text
		}
		message.Echo = echo(given, "role", "content", "tool_calls", "tool_call_id")
		for _, call := range given.Get("tool_calls").Array() {
			function := call.Get("function")
			message.Calls = append(message.Calls, chat.Call{
				ID: call.Get("id").Str, Name: function.Get("name").Str, Arguments: function.Get("arguments").String(), Echo: echo(call, "id", "type", "function"),
			})
		}
		switch message.Role {
		case chat.System, chat.Developer:
			if messages == nil {
				system = append(system, message.Text)
				continue
			}
		case chat.User, chat.Assistant, chat.Tool:
		default:
			return nil, nil, fmt.Errorf("message %d needs the role system, user, assistant or tool", i+1)
		}
		messages = append(messages, message)
	}
	return system, messages, nil
}

func mediaOf(part gjson.Result) (chat.Media, bool) {
	if !part.IsObject() {
		return chat.Media{}, false
	} else if audio := part.Get("input_audio"); audio.Exists() {
		data, err := base64.StdEncoding.DecodeString(audio.Get("data").Str)
		return chat.Media{Kind: chat.Audio, MIMEType: "audio/" + audio.Get("format").Str, Data: data}, err == nil
	} else if file := part.Get("file"); file.Exists() {
		mimeType, encoded, _ := strings.Cut(strings.TrimPrefix(file.Get("file_data").Str, "data:"), ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		return chat.Media{Kind: chat.File, Name: file.Get("filename").Str, MIMEType: mimeType, Data: data}, err == nil && len(data) > 0
	}
	image := chat.Media{Kind: chat.Image, URL: part.Get("image_url.url").Str}
	return image, image.URL != ""
}

// echoOf returns what a model's API takes back of an entry's members beside its own.
func echoOf(entry gjson.Result, model chat.ModelInfo, own []string) string {
	if model.URL == "" {
		return ""
	} else if model.API == ResponsesKey {
		return entry.Get(ResponsesKey).Raw
	}
	var further jsonutil.Object
	for key, value := range entry.ForEach {
		if key.Str != ResponsesKey && (key.Str != chat.NativeKey || model.API != chatAPI) && !slices.Contains(own, key.Str) {
			further.Set(key.Str, json.RawMessage(value.Raw))
		}
	}
	if further == nil {
		return ""
	}
	return string(further.JSON())
}
