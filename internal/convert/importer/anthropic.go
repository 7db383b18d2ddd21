package importer

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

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
	c.drop("output_config.", output)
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
		if !part.get("is_error").Bool() {
			part.skip("is_error")
		}
		c.addResult(part.take("tool_use_id"), "", c.resultTexts(part.take("content")))
	case kind == "thinking" && part.has("thinking"):
		m.unsigned = part.get("signature").Str == ""
		return false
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

// joinAnthropicStream puts the events of a streamed reply together.
func joinAnthropicStream(events []gjson.Result) *message {
	m := &message{role: "assistant"}
	var text strings.Builder
	var written []*strings.Builder
	for _, event := range events {
		if block := event.Get("content_block"); block.Get("type").Str == "tool_use" {
			m.addCall(block.Get("id"), block.Get("name"), block.Get("input"))
			written = append(written, &strings.Builder{})
		}
		if text.WriteString(event.Get("delta.text").Str); written != nil {
			written[len(written)-1].WriteString(event.Get("delta.partial_json").Str)
		}
	}
	for i, asked := range m.calls {
		asked.arguments = cmp.Or(written[i].String(), asked.arguments)
	}
	m.addText(text.String())
	return m
}
