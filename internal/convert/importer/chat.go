package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/project"
)

// openAISettings are the fields that are known to be for the endpoint, wherever they were logged.
var openAISettings = strings.Fields(`parallel_tool_calls response_format max_completion_tokens reasoning_effort verbosity n logit_bias
	logprobs top_logprobs tool_choice service_tier prediction modalities reasoning text truncation max_tool_calls previous_response_id`)

// clientSettings are the arguments of an SDK's call that it does not send, and what Loupe sets itself.
var clientSettings = strings.Fields(`timeout max_retries extra_query stream_options`)

// readOpenAISettings reads those of Chat Completions and of Responses, which Loupe can send as they are.
func (c *conversation) readOpenAISettings(body *fields, asSent bool) {
	c.readSampling(body)
	choice := body.get("tool_choice", "function_call")
	name := cmp.Or(choice.Str, choice.Get("function.name").Str, choice.Get("name").Str)
	if name != "" {
		c.agent.ToolChoice = project.ToolChoice(cmp.Or(c.tools.renamed[name], name))
		body.take("tool_choice", "function_call")
	}
	for key, value := range body.take("extra_body").ForEach {
		c.send(key.Str, value)
	}
	for _, member := range slices.Clone(body.left) {
		if slices.Contains(openAISettings, member.name) || asSent && !slices.Contains(clientSettings, member.name) {
			c.send(member.name, body.take(member.name))
		}
	}
	if c.continuesStored() {
		c.notes.add("The request continues a conversation that the endpoint has stored, so the log lacks its earlier messages.")
	}
}

func (c *conversation) continuesStored() bool {
	return c.agent.ExtraBody["previous_response_id"] != nil || c.agent.ExtraBody["conversation"] != nil
}

// messageExtras are the further members of a message that endpoints take back.
var messageExtras = []string{"name", "reasoning_content", "reasoning", "reasoning_details", "extra_content", "cache_control", "prefix"}

// readChatMembers reads what a message has beside its role and content.
func (c *conversation) readChatMembers(m *message, given *fields) {
	m.addText(given.take("refusal").Str)
	for _, entry := range embedded(given.take("tool_calls")).Array() {
		c.readChatCall(m, entry)
	}
	if older := given.take("function_call"); older.IsObject() {
		c.readChatCall(m, older)
	}
	if m.role == "tool" {
		m.callID, m.tool = given.take("tool_call_id", "id").String(), given.get("name", "tool_name").Str
	}
	for _, name := range messageExtras {
		if given.has(name) {
			m.extra = append(m.extra, object(name, given.take(name))...)
		}
	}
	given.skip("type", "finish_reason")
	c.drop("a message's ", given)
}

// readChatCall also reads the flat calls of LangChain and of traces.
func (c *conversation) readChatCall(m *message, entry gjson.Result) {
	given := fieldsOf(entry)
	if inner := given.take("tool_call"); inner.Exists() { // OpenInference's wrapper
		given = fieldsOf(inner)
	}
	function := given
	if inner := given.take("function", "custom"); inner.Exists() {
		function = fieldsOf(inner)
	}
	id := given.take("id")
	// LangChain repeats the calls that a message's content has already.
	m.calls = slices.DeleteFunc(m.calls, func(earlier *call) bool { return earlier.inContent && earlier.id == id.String() })
	added := m.addCall(id, function.take("name"), function.take("arguments", "args", "input"))
	added.inContent, added.extra = false, object("extra_content", given.take("extra_content"))
	given.skip("type", "index")
	c.drop("a call's ", given)
	c.drop("a call's ", function)
}

// readOpenAIPart reads a part of Chat Completions, of Responses or of LangChain, and the text of any form.
func (c *conversation) readOpenAIPart(m *message, kind string, part *fields) bool {
	switch {
	case part.has("text", "refusal"):
		m.addText(part.take("text", "refusal").Str)
	case part.has("image_url"):
		image := part.take("image_url")
		details := fieldsOf(image)
		c.attach(m, cmp.Or(image.Str, details.take("url").Str), "image", "", "")
		c.drop("an image's ", details)
	case kind == "input_audio":
		audio := part.take("input_audio")
		c.attach(m, "", "audio/"+audio.Get("format").Str, audio.Get("data").Str, "")
	case part.has("base64", "source_type"), kind == "image" && part.has("url"):
		part.skip("source_type")
		c.attach(m, part.take("url").Str, cmp.Or(part.take("mime_type").Str, kind), part.take("base64", "data").Str, part.take("filename").Str)
	case kind == "file" || kind == "input_file":
		if kind == "file" {
			part = fieldsOf(part.take("file"))
		}
		mimeType, data, _ := strings.Cut(strings.TrimPrefix(part.take("file_data").Str, "data:"), ";base64,")
		c.attach(m, "", mimeType, data, part.take("filename").Str)
	default:
		return false
	}
	return true
}
