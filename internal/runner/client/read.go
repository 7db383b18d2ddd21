package client

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

// conversation is the messages of a request, in any of the three formats. They
// name things differently enough for one reader to serve.
type conversation struct {
	system   []string
	messages []chat.Message
}

func (c *conversation) read(body gjson.Result) error {
	for _, part := range first(body, "system", "instructions").Array() {
		c.system = append(c.system, textOf(part))
	}
	var faults []error
	for _, item := range first(body, "messages", "input").Array() {
		faults = append(faults, c.readPart(cmp.Or(item.Get("role").Str, "user"), item))
	}
	return errors.Join(faults...)
}

// readPart takes a message, or a part of its content.
func (c *conversation) readPart(role string, part gjson.Result) (err error) {
	kind := part.Get("type").Str
	switch {
	case role == "system" || role == "developer":
		c.system = append(c.system, textOf(part.Get("content")))
	case role == "tool" || kind == "tool_result" || kind == "function_call_output":
		id := first(part, "tool_call_id", "tool_use_id", "call_id").Str
		c.messages = append(c.messages, chat.Message{Role: chat.Tool, CallID: id, Text: textOf(first(part, "content", "output"))})
	case part.Get("role").Exists():
		for _, inner := range append(part.Get("content").Array(), part.Get("tool_calls").Array()...) {
			err = errors.Join(err, c.readPart(role, inner))
		}
	case kind == "function" || kind == "function_call" || kind == "tool_use" || part.Get("function").Exists():
		message, arguments := c.last(chat.Assistant), first(part, "function.arguments", "arguments", "input")
		message.Calls = append(message.Calls, chat.Call{ID: first(part, "call_id", "id").Str, Name: first(part, "function.name", "name").Str, Arguments: arguments.String()})
	case part.Type == gjson.String || strings.HasSuffix(kind, "text"):
		if text := textOf(part); text != "" || role == "user" {
			message := c.last(chat.Role(role))
			message.Text = strings.TrimPrefix(message.Text+"\n\n"+text, "\n\n")
		}
	case strings.Contains(kind, "image"):
		address := first(part, "image_url.url", "image_url", "source.url").Str
		inline := "data:" + part.Get("source.media_type").Str + ";base64," + part.Get("source.data").Str
		message := c.last(chat.Role(role))
		message.Media = append(message.Media, chat.Media{Kind: chat.Image, URL: cmp.Or(address, inline)})
	case kind != "reasoning" && !strings.HasSuffix(kind, "thinking"):
		return fmt.Errorf("Loupe cannot pass on this part of a message: %.80s", part.Raw)
	}
	return err
}

// last returns the latest message if it has that role, and otherwise a new one.
func (c *conversation) last(role chat.Role) *chat.Message {
	if len(c.messages) == 0 || c.messages[len(c.messages)-1].Role != role {
		c.messages = append(c.messages, chat.Message{Role: role})
	}
	return &c.messages[len(c.messages)-1]
}

// first returns the value at the first of the paths that has one.
func first(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// textOf takes a string, a part or a list of parts. What is no text stands as its JSON.
func textOf(content gjson.Result) string {
	var texts []string
	for _, part := range content.Array() {
		texts = append(texts, first(part, "text", "@this").String())
	}
	return strings.Join(texts, "\n")
}
