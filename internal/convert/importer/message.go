package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// message is one message as Chat Completions has them.
type message struct {
	// number is that of the log's message which it came from.
	number int
	role   string
	texts  []string
	media  []json.RawMessage
	calls  []*call
	// callID and tool say what a result answers. A form may give only one of them.
	callID, tool string
	// unsigned says that it has thinking without the signature that must go with that.
	unsigned bool
	thinking []json.RawMessage
	extra    jsonutil.Object
}

type call struct {
	id, name, arguments string
	// inContent says that it was a part of the content.
	inContent bool
	extra     jsonutil.Object
}

var roles = map[string]string{
	"system": "system", "developer": "developer", "user": "user", "human": "user",
	"assistant": "assistant", "model": "assistant", "ai": "assistant", "tool": "tool", "function": "tool",
}

func isMessage(value gjson.Result) bool {
	if value.IsArray() { // LangChain's batch of one conversation, or its pair of a role and a text
		first := value.Get("0")
		return roles[first.Str] != "" || first.IsObject() && isLangChain(fieldsOf(first))
	}
	members := fieldsOf(value)
	return members.has("role", "parts") && !members.has("messages") || isLangChain(members) || isResponsesItem(members)
}

func (c *conversation) readSystem(content gjson.Result) {
	if parts := content.Get("parts"); content.IsObject() && parts.Exists() {
		content = parts
	}
	var m message
	c.readContent(&m, content)
	if c.system = append(c.system, m.texts...); m.media != nil {
		c.dropped.add("the attachments of the system text")
	}
}

// readMessages reads a list of messages, one message, or a prompt.
func (c *conversation) readMessages(list gjson.Result) {
	for _, item := range list.Array() {
		if item.IsArray() && item.Get("0").IsObject() {
			c.readMessages(item)
			continue
		}
		c.number++
		switch members := fieldsOf(item); {
		case item.Type == gjson.String:
			c.add(&message{role: "user", texts: []string{item.Str}})
		case item.IsArray():
			c.readMessage(fieldsOf(gjson.ParseBytes(object("role", item.Get("0"), "content", item.Get("1")).JSON())))
		case isLangChain(members):
			c.readLangChain(members)
		case isResponsesItem(members):
			c.readResponsesItem(members)
		default:
			c.readMessage(members)
		}
	}
}

// readMessage reads what has a role and content. Logs mix the forms of the content, so each form is asked for each part.
func (c *conversation) readMessage(given *fields) {
	role := given.take("role").Str
	if role == "" && given.has("parts") {
		role = "user" // as Gemini assumes
	}
	m := &message{role: roles[strings.ToLower(strings.TrimSpace(role))]}
	if m.role == "" {
		c.notes.add("Message %d was skipped: its role is %.40q, which is not system, user, assistant or tool.", c.number, role)
		return
	}
	before := len(c.messages)
	if content := given.get("content"); m.role == "tool" && content.Type == gjson.JSON && !content.Get("0.type").Exists() {
		m.addText(compact(given.take("content"))) // a result that was logged as its value
	}
	for _, key := range []string{"content", "parts", "contents"} {
		c.readContent(m, given.take(key))
	}
	c.readChatMembers(m, given)
	if onlyResults := len(c.messages) > before && m.texts == nil && m.media == nil && m.calls == nil; !onlyResults {
		c.add(m)
	}
}

func (c *conversation) add(m *message) {
	m.number = c.number
	if len(c.messages) == 0 && (m.role == "system" || m.role == "developer") {
		if c.system = append(c.system, m.texts...); m.role == "developer" {
			c.notes.add("The first developer message is sent as the system message.")
		}
		for _, member := range m.extra {
			c.dropped.add("the system message's %.60s", member.Key)
		}
		return
	}
	if len(m.texts) > 1 {
		c.notes.add("Where a message has several texts, they were joined.")
	}
	if m.role != "user" && m.media != nil {
		c.dropped.add("the attachments of message %d", c.number)
		m.media = nil
	}
	c.messages = append(c.messages, m)
}

func (c *conversation) readContent(m *message, content gjson.Result) {
	for _, given := range content.Array() { // a string is a list of itself
		part := fieldsOf(given)
		if inner := part.take("message_content"); inner.Exists() { // OpenInference's wrapper
			part = fieldsOf(inner)
		}
		switch kind := part.take("type").Str; {
		case !given.IsObject():
			m.addText(given.String())
		case c.readAnthropicPart(m, kind, part), c.readGeminiPart(m, part), c.readBedrockPart(m, part),
			c.readSpanPart(m, kind, part), c.readOpenAIPart(m, kind, part), kind == "":
			c.drop("a part's ", part)
		default:
			c.dropped.add("content of type %.40s", kind)
		}
	}
}

func (m *message) addText(text string) {
	if text != "" {
		m.texts = append(m.texts, text)
	}
}

// addCall takes arguments as text, or as the value that the text would hold.
func (m *message) addCall(id, name, arguments gjson.Result) *call {
	added := &call{id: id.String(), name: name.Str, arguments: compact(arguments), inContent: true}
	if !arguments.Exists() {
		added.arguments = "{}"
	}
	m.calls = append(m.calls, added)
	return added
}

// addResult adds a result that came as a part. It stands before the rest of its message.
func (c *conversation) addResult(callID gjson.Result, tool string, texts []string) *message {
	result := &message{role: "tool", callID: callID.String(), tool: tool, texts: texts}
	c.add(result)
	return result
}

// resultTexts reads the content of a result, in which Chat Completions has room for text alone.
func (c *conversation) resultTexts(content gjson.Result) []string {
	var m message
	if c.readContent(&m, content); m.media != nil {
		c.dropped.add("the attachments of message %d", c.number)
	}
	return m.texts
}

// attach adds an attachment that is given by a URL or, failing that, by its type and its data in base64.
func (c *conversation) attach(m *message, url, mimeType, data, name string) {
	inline := "data:" + mimeType + ";base64," + data
	switch kind, format, _ := strings.Cut(mimeType, "/"); {
	case data != "" && strings.Trim(data, base64Digits) != "", url == "" && data == "", url != "" && kind != "image", kind == "video":
		c.dropped.add("an attachment of message %d", c.number)
	case kind == "image":
		m.media = append(m.media, object("type", "image_url", "image_url", object("url", cmp.Or(url, inline))).JSON())
	case kind == "audio":
		m.media = append(m.media, object("type", "input_audio", "input_audio", object("data", data, "format", format)).JSON())
	default:
		m.media = append(m.media, object("type", "file", "file", object("filename", name, "file_data", inline)).JSON())
	}
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="

// compact is a string's text, and any other value as JSON.
func compact(value gjson.Result) string {
	if value.Type == gjson.JSON {
		return value.Get("@ugly").Raw
	}
	return value.String()
}

// pairCalls gives ids to the calls and results of forms that have none, and to calls the names that their tools got.
func (c *conversation) pairCalls() {
	var open []*call
	made := 0
	for _, m := range c.messages {
		if m.role == "assistant" {
			open = slices.Clone(m.calls)
		}
		for _, asked := range m.calls {
			if asked.id == "" {
				made++
				asked.id = fmt.Sprintf("made%05d", made) // Mistral demands nine characters
				c.notes.add("Calls without an id were given one.")
			}
			asked.name = cmp.Or(c.tools.renamed[asked.name], asked.name)
		}
		tool := cmp.Or(c.tools.renamed[m.tool], m.tool)
		answers := func(asked *call) bool {
			return asked.id == m.callID || m.callID == "" && (tool == "" || tool == asked.name)
		}
		if m.role != "tool" {
			continue
		} else if at := slices.IndexFunc(open, answers); at >= 0 {
			m.callID = open[at].id
			open = slices.Delete(open, at, at+1)
		}
	}
}

func (m *message) encode() json.RawMessage {
	encoded := object("role", m.role, "tool_call_id", m.callID)
	switch text := paragraphs(m.texts); {
	case m.media != nil && text != "":
		encoded.Set("content", jsonutil.Array(slices.Insert(m.media, 0, object("type", "text", "text", text).JSON())))
	case m.media != nil:
		encoded.Set("content", jsonutil.Array(m.media))
	case text != "" || m.calls == nil:
		encoded.Set("content", gjson.AppendJSONString(nil, text))
	}
	var calls []json.RawMessage
	for _, asked := range m.calls {
		function := object("name", asked.name)
		function.Set("arguments", gjson.AppendJSONString(nil, asked.arguments))
		calls = append(calls, append(object("id", asked.id, "type", "function", "function", function), asked.extra...).JSON())
	}
	if calls != nil {
		encoded.Set("tool_calls", jsonutil.Array(calls))
	}
	if m.thinking != nil {
		encoded.Set(chat.NativeKey, object("thinking", m.thinking).JSON())
	}
	return append(encoded, m.extra...).JSON()
}
