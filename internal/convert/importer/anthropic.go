package importer

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

// isAnthropic looks at all but the messages, whose parts may tell too.
func isAnthropic(body *fields, url string) bool {
	path, _, _ := strings.Cut(url, "?")
	return body.has("system", "anthropic_version", "stop_sequences") || strings.HasSuffix(path, "/messages") ||
		body.get("tools").Get("0.input_schema").Exists()
}

func (c *conversation) readAnthropicSettings(body *fields) {
	c.readSampling(body)
	body.skip("anthropic_version")
	choice := body.take("tool_choice")
	c.chooseTool(cmp.Or(choice.Str, choice.Get("type").Str), choice.Get("name").Str)
	if choice.Get("disable_parallel_tool_use").Bool() {
		c.send("parallel_tool_calls", gjson.Parse("false"))
	}
	output := fieldsOf(body.take("output_config"))
	c.sendOutputSchema(output.take("format").Get("schema"))
	c.sendOutputSchema(body.take("output_format").Get("schema"))
	if rest := output.rest(); rest != nil {
		c.send("output_config", gjson.ParseBytes(rest.JSON()))
	}
	for _, name := range []string{"thinking", "cache_control"} {
		c.send(name, body.take(name))
	}
}

// chooseTool takes the name of a tool, or else a mode as Anthropic, Gemini and Bedrock call it.
func (c *conversation) chooseTool(mode, name string) {
	switch mode = strings.ToLower(mode); {
	case name != "":
		c.agent.ToolChoice = project.ToolChoice(cmp.Or(c.tools.renamed[name], name))
	case mode == "any" || mode == "required":
		c.agent.ToolChoice = "required"
	case mode == "auto" || mode == "none":
		c.agent.ToolChoice = project.ToolChoice(mode)
	case mode != "":
		c.dropped.add("the tool choice %.40s", mode)
	}
}

func (c *conversation) readAnthropicPart(m *message, kind string, part *fields) bool {
	switch {
	case kind == "tool_use":
		m.addCall(part.take("id"), part.take("name"), part.take("input"))
	case kind == "tool_result":
		result := c.addResult(part.take("tool_use_id"), "", c.resultTexts(part.take("content")))
		if part.take("is_error").Bool() {
			result.extra = object(chat.NativeKey, object("is_error", true))
		}
	case kind == "thinking" && part.get("thinking").Type == gjson.String:
		if m.unsigned = part.get("signature").Str == ""; m.unsigned {
			return false
		}
		m.addThinking(object("type", kind, "thinking", part.take("thinking"), "signature", part.take("signature")))
	case kind == "redacted_thinking":
		m.addThinking(object("type", kind, "data", part.take("data")))
	case (kind == "image" || kind == "document") && part.has("source"):
		source := part.take("source")
		if source.Get("type").Str == "text" {
			m.addText(source.Get("data").Str)
			break
		}
		c.attach(m, source.Get("url").Str, cmp.Or(source.Get("media_type").Str, kind), source.Get("data").Str, part.take("title").Str)
	default:
		return false
	}
	c.form = cmp.Or(c.form, anthropicForm)
	return true
}

// addThinking keeps a signed block with its place in the message, as package anthropic takes it back.
func (m *message) addThinking(block jsonutil.Object) {
	m.thinking = append(m.thinking, object("text", len(paragraphs(m.texts)), "calls", len(m.calls), "block", block).JSON())
}
