package importer

import (
	"strings"

	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

// isResponsesItem is true of the entries of "input" and "output", but for messages that have no type.
func isResponsesItem(item *fields) bool {
	kind := item.get("type").Str
	return kind == "message" && !item.has("stop_reason", "model") || kind == "reasoning" || kind == "item_reference" ||
		strings.HasSuffix(kind, "_call") || strings.HasSuffix(kind, "_call_output")
}

func (c *conversation) readResponsesItem(item *fields) {
	if c.form == "" {
		c.form = responsesForm
	}
	item.skip("status", classKey)
	switch kind := item.get("type").Str; kind {
	case "reasoning":
		reasoning := item.rest()
		if reasoning.Get("summary") == nil { // which is required even if it is empty
			reasoning.Set("summary", jsonutil.Array(nil))
		}
		c.reasoning = append(c.reasoning, reasoning.JSON())
	case "message":
		echo, before := c.responsesEcho(item), len(c.messages)
		if c.readMessage(item); len(c.messages) > before && c.messages[before].role == "assistant" {
			c.messages[before].extra = append(c.messages[before].extra, echo...)
		}
	case "function_call":
		// The items of one reply make one message.
		if last := len(c.messages) - 1; last < c.asked || c.messages[last].role != "assistant" {
			c.add(&message{role: "assistant"})
		}
		c.messages[len(c.messages)-1].addCall(item.take("call_id"), item.take("name"), item.take("arguments")).extra = c.responsesEcho(item)
	case "function_call_output":
		item.skip("id")
		c.addResult(item.take("call_id"), "", c.resultTexts(item.take("output")))
	default:
		c.dropped.add("items of type %.40s", kind)
		return
	}
	item.skip("type")
	c.drop("an item's ", item)
}

// responsesEcho holds what only Responses takes back: an item's id and phase, and the reasoning that led up to it.
func (c *conversation) responsesEcho(item *fields) jsonutil.Object {
	echo := object("id", item.take("id"), "phase", item.take("phase"))
	if c.reasoning != nil {
		echo.Set("reasoning", jsonutil.Array(c.reasoning))
	}
	if c.reasoning = nil; echo == nil {
		return nil
	}
	return object(project.ResponsesKey, echo)
}
