package importer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// spanMarks are how the names of a model's input begin, in OpenTelemetry's conventions, old and new, and in OpenInference.
var spanMarks = []string{"gen_ai.input.messages", "gen_ai.prompt", "gen_ai.user.message", "llm.input_messages"}

func isSpan(span *fields) bool {
	marked := func(name string) bool {
		name = strings.TrimPrefix(name, "attributes.")
		return slices.ContainsFunc(spanMarks, func(mark string) bool { return strings.HasPrefix(name, mark) })
	}
	attributes := span.get("attributes", "tags")
	for name, entry := range attributes.ForEach {
		if marked(cmp.Or(name.Str, entry.Get("key").Str)) {
			return true
		}
	}
	return attributes.Get("llm.input_messages").Exists() || attributes.Get("gen_ai.input.messages").Exists() ||
		slices.ContainsFunc(span.left, func(member field) bool { return marked(member.name) }) ||
		slices.ContainsFunc(span.get("events").Get("#.name").Array(), func(name gjson.Result) bool { return marked(name.Str) })
}

// readSpan reads a span's request, and returns its reply.
func (c *conversation) readSpan(span *fields) gjson.Result {
	all := attributesOf(span.get("attributes", "tags"))
	for _, member := range span.left {
		if strings.Contains(member.name, ".") { // a row of a table, or the attributes alone
			all.put(strings.TrimPrefix(member.name, "attributes."), member.value)
		}
	}
	attributes := gjson.ParseBytes(all.encode())
	at := func(paths ...string) gjson.Result {
		for _, path := range paths {
			if value := embedded(attributes.Get(path)); !isEmpty(value) {
				return value
			}
		}
		return gjson.Result{}
	}
	c.readSystem(at("gen_ai.system_instructions"))
	c.readMessages(at("gen_ai.input.messages", "llm.input_messages.#.message", "gen_ai.prompt"))
	reply := at("gen_ai.output.messages.0", "llm.output_messages.0.message", "gen_ai.completion.0")
	if text := at("gen_ai.output.messages"); text.IsArray() {
		reply = text.Get("0")
	}
	if len(c.messages) == 0 {
		reply = c.readSpanEvents(span.get("events"))
	}

	settings := fieldsOf(at("llm.invocation_parameters", "gen_ai.request"))
	new(address).take(settings)
	settings.skip("messages")
	c.form = ""
	if tools := at("gen_ai.tool.definitions", "llm.tools.#.tool.json_schema", "llm.request.functions"); tools.Exists() {
		c.tools.readAll(tools)
		settings.skip("tools", "functions")
	}
	c.model.ID = at("gen_ai.request.model", "llm.model_name").Str
	c.readRequest(settings, "", false)
	c.dropped.add("the span's other attributes")
	return reply
}

// readSpanEvents reads the older conventions, in which each message is an event, and returns the reply.
func (c *conversation) readSpanEvents(events gjson.Result) (reply gjson.Result) {
	for _, event := range events.Array() {
		name := event.Get("name").Str
		body := gjson.ParseBytes(attributesOf(event.Get("attributes")).encode())
		if inner := embedded(body.Get("gen_ai.event.content")); inner.IsObject() {
			body = inner
		}
		role := strings.TrimSuffix(strings.TrimPrefix(name, "gen_ai."), ".message")
		if name == "gen_ai.choice" {
			role, body = "assistant", embedded(body.Get("message"))
		}
		encoded := object("role", role, "content", body.Get("content"), "tool_calls", body.Get("tool_calls"), "tool_call_id", body.Get("id")).JSON()
		if name == "gen_ai.choice" {
			reply = gjson.ParseBytes(encoded)
		} else if roles[role] != "" {
			c.readMessages(gjson.ParseBytes(encoded))
		}
	}
	return reply
}

// readSpanPart reads a part of OpenTelemetry's messages, or an image of OpenInference's.
func (c *conversation) readSpanPart(m *message, kind string, part *fields) bool {
	switch {
	case kind == "text" && part.has("content"):
		m.addText(part.take("content").String())
	case kind == "tool_call":
		m.addCall(part.take("id"), part.take("name"), part.take("arguments", "args"))
	case kind == "tool_call_response":
		c.addResult(part.take("id"), part.take("name").Str, []string{compact(part.take("response", "result"))})
	case kind == "blob" || kind == "uri":
		modality := part.take("modality").Str
		c.attach(m, part.take("uri").Str, cmp.Or(part.take("mime_type").Str, modality), part.take("content").Str, "")
	case part.get("image").Get("image.url").Exists():
		c.attach(m, part.take("image").Get("image.url").Str, "image", "", "")
	default:
		return false
	}
	return true
}

// attributes are a span's, as the tree that their dotted names describe. A node has a value or children.
type attributes struct {
	value    json.RawMessage
	children map[string]*attributes
}

// attributesOf reads an object, or a list of keys and values as in OTLP and Jaeger.
func attributesOf(given gjson.Result) *attributes {
	all := &attributes{}
	for name, entry := range given.ForEach {
		if given.IsArray() {
			name, entry = entry.Get("key"), plainValue(entry.Get("value"))
		}
		all.put(name.Str, entry)
	}
	return all
}

// plainValue takes a value out of OTLP's wrappers.
func plainValue(wrapped gjson.Result) gjson.Result {
	switch value := fieldsOf(wrapped); {
	case value.has("intValue"):
		return gjson.Parse(strconv.FormatInt(value.get("intValue").Int(), 10))
	case value.has("arrayValue"):
		var items []json.RawMessage
		for _, item := range value.get("arrayValue").Get("values").Array() {
			items = append(items, json.RawMessage(plainValue(item).Raw))
		}
		return gjson.ParseBytes(jsonutil.Array(items))
	case value.has("kvlistValue"):
		var members jsonutil.Object
		for _, entry := range value.get("kvlistValue").Get("values").Array() {
			members = append(members, object(entry.Get("key").Str, plainValue(entry.Get("value")))...)
		}
		return gjson.ParseBytes(members.JSON())
	case len(value.left) == 1:
		return value.left[0].value
	case wrapped.IsObject() || !wrapped.Exists():
		return gjson.Parse("null")
	}
	return wrapped
}

func (a *attributes) put(name string, value gjson.Result) {
	for _, step := range strings.SplitN(name, ".", maxDepth) {
		if a.children == nil {
			a.children = map[string]*attributes{}
		}
		if a.children[step] == nil {
			a.children[step] = &attributes{}
		}
		a = a.children[step]
	}
	a.value = json.RawMessage(value.Raw)
}

// encode makes a list of children whose names are numbers.
func (a *attributes) encode() json.RawMessage {
	if a.children == nil && len(a.value) > 0 {
		return a.value
	}
	names := slices.SortedFunc(maps.Keys(a.children), func(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) })
	var members jsonutil.Object
	var items []json.RawMessage
	for _, name := range names {
		encoded := a.children[name].encode()
		if members = append(members, jsonutil.Member{Key: name, Value: encoded}); strings.Trim(name, "0123456789") == "" {
			items = append(items, encoded)
		}
	}
	if len(items) > 0 && len(items) == len(members) {
		return jsonutil.Array(items)
	}
	return members.JSON()
}
