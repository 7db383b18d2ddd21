package anthropic

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// blocks are the content of one turn.
type blocks []json.RawMessage

func (b *blocks) add(pairs ...any) { *b = append(*b, wire.Object(pairs...).JSON()) }

// addText skips blank text, which the API refuses.
func (b *blocks) addText(text string) {
	if strings.TrimSpace(text) != "" {
		b.add("type", "text", "text", text)
	}
}

// conversation has only two roles, which take turns: the results of parallel calls
// share one, and instructions in the middle of it are the user's words.
func conversation(messages []*chat.Message, withThinking bool) (json.RawMessage, error) {
	var turns []json.RawMessage
	var content blocks
	var speaker chat.Role
	closeTurn := func() {
		if content != nil {
			turns = append(turns, wire.Object("role", speaker, "content", jsonutil.Array(content)).JSON())
		}
	}
	for _, message := range messages {
		role, added := chat.User, blocks{}
		switch message.Role {
		case chat.Assistant:
			role, added = chat.Assistant, assistantBlocks(message, withThinking)
		case chat.Tool:
			added.addResult(message)
		default:
			for _, media := range message.Media {
				if err := added.addMedia(wire.Inlined(media)); err != nil {
					return nil, err
				}
			}
			added.addText(message.Text)
		}
		if len(added) > 0 && role != speaker {
			closeTurn()
			speaker, content = role, nil
		}
		content = append(content, added...)
	}
	closeTurn()
	return jsonutil.Array(turns), nil
}

// assistantBlocks puts each block of thinking back where it stood. The echo lists
// them, each as its "block" with how many bytes of "text" and how many "calls" came before it.
func assistantBlocks(message *chat.Message, withThinking bool) (content blocks) {
	written, called := 0, 0
	catchUp := func(text, calls int) {
		if text = min(text, len(message.Text)); text > written && (text == len(message.Text) || utf8.RuneStart(message.Text[text])) {
			content.addText(message.Text[written:text])
			written = text
		}
		for ; called < min(calls, len(message.Calls)); called++ {
			call := message.Calls[called]
			content.add("type", "tool_use", "id", call.ID, "name", call.Name, "input", json.RawMessage(gjson.Get(call.Arguments, "@ugly").Raw))
		}
	}
	if withThinking && (strings.TrimSpace(message.Text) != "" || len(message.Calls) > 0) { // a turn cannot be of thinking alone
		for _, thought := range gjson.Get(message.Echo, chat.NativeKey+".thinking").Array() {
			if block := thought.Get("block"); block.IsObject() {
				catchUp(wire.Count(thought, "text"), wire.Count(thought, "calls"))
				content = append(content, json.RawMessage(block.Raw))
			}
		}
	}
	catchUp(len(message.Text), len(message.Calls))
	return content
}

func (b *blocks) addResult(message *chat.Message) {
	result := []any{"type", "tool_result", "tool_use_id", message.CallID}
	if message.Text != "" {
		result = append(result, "content", message.Text)
	}
	if message.Failed {
		result = append(result, "is_error", true)
	}
	b.add(result...)
}

func (b *blocks) addMedia(media chat.Media) error {
	source := wire.Object("type", "base64", "media_type", media.MIMEType, "data", media.Data)
	switch {
	case media.Kind == chat.Audio:
		return errors.New("the Anthropic API takes no audio")
	case wire.IsLink(media):
		source = wire.Object("type", "url", "url", media.URL)
	case media.Kind == chat.Image, media.MIMEType == "application/pdf":
	case utf8.Valid(media.Data):
		source = wire.Object("type", "text", "media_type", "text/plain", "data", string(media.Data))
	default:
		return fmt.Errorf("the Anthropic API takes a file only as a PDF or as text, and %q is neither", media.Name)
	}
	switch {
	case media.Kind == chat.Image:
		b.add("type", "image", "source", source.JSON())
	case media.Name != "":
		b.add("type", "document", "source", source.JSON(), "title", media.Name)
	default:
		b.add("type", "document", "source", source.JSON())
	}
	return nil
}
