package project

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

// Messages are a conversation in Chat Completions form.
type Messages []json.RawMessage

// Read returns the system messages' texts apart from the other messages.
func (m Messages) Read() (system []string, messages []*chat.Message, err error) {
	for i, encoded := range m {
		given := gjson.ParseBytes(encoded)
		message := &chat.Message{Role: chat.Role(given.Get("role").Str), CallID: given.Get("tool_call_id").Str}
		for _, part := range given.Get("content").Array() { // a string is a list of itself
			if image := part.Get("image_url.url").Str; image != "" {
				message.Media = append(message.Media, chat.Media{Kind: chat.Image, URL: image})
			} else if part.Type != gjson.String && !part.Get("text").Exists() {
				return nil, nil, fmt.Errorf("message %d has content that is neither text nor an image", i+1)
			}
			message.Text += cmp.Or(part.Str, part.Get("text").Str)
		}
		for _, call := range given.Get("tool_calls").Array() {
			function := call.Get("function")
			message.Calls = append(message.Calls, chat.Call{ID: call.Get("id").Str, Name: function.Get("name").Str, Arguments: function.Get("arguments").String()})
		}
		switch message.Role {
		case "system", "developer":
			system = append(system, message.Text)
		case chat.User, chat.Assistant, chat.Tool:
			messages = append(messages, message)
		default:
			return nil, nil, fmt.Errorf("message %d needs the role system, user, assistant or tool", i+1)
		}
	}
	return system, messages, nil
}
