package importer

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

func (c *conversation) readGeminiSettings(body *fields) {
	// The SDKs keep in "config" what the wire has beside "generationConfig".
	settings := fieldsOf(body.take("generationConfig", "config"))
	c.readSystem(settings.take("systemInstruction"))
	c.tools.readAll(settings.take("tools"))
	c.readSampling(settings)
	for _, holder := range []*fields{body, settings} {
		config := fieldsOf(holder.take("toolConfig"))
		calling := fieldsOf(config.take("functionCallingConfig"))
		mode, name := calling.take("mode").Str, ""
		if strings.EqualFold(mode, "any") && len(calling.get("allowedFunctionNames").Array()) == 1 {
			name = calling.take("allowedFunctionNames").Get("0").Str
		}
		c.chooseTool(mode, name)
		c.send("safetySettings", holder.take("safetySettings"))
		c.drop("toolConfig.", config)
		c.drop("functionCallingConfig.", calling)
	}
	if settings.get("responseMimeType").Str == "application/json" {
		settings.skip("responseMimeType")
		c.send("response_format", gjson.Parse(`{"type":"json_object"}`))
	}
	c.sendOutputSchema(settings.take("responseJsonSchema"))
	c.sendOutputSchema(geminiSchema(settings.take("responseSchema")))
	var thinking jsonutil.Object
	for _, member := range fieldsOf(settings.take("thinkingConfig")).rest() {
		if member.Key != classKey {
			thinking.Set(camelCase(member.Key), member.Value)
		}
	}
	if thinking != nil {
		c.send("generationConfig", gjson.ParseBytes(object("thinkingConfig", thinking).JSON()))
	}
	c.drop("generationConfig.", settings)
}

func (c *conversation) readGeminiPart(m *message, part *fields) bool {
	switch {
	case part.has("functionCall"):
		given := fieldsOf(part.take("functionCall"))
		added := m.addCall(given.take("id"), given.take("name"), given.take("args"))
		if added.extra = signatureOf(part); added.id != "" {
			added.extra.Set(chat.NativeKey, object("id", added.id).JSON())
		}
	case part.has("functionResponse"):
		given := fieldsOf(part.take("functionResponse"))
		c.addResult(given.take("id"), given.take("name").Str, []string{compact(given.take("response"))})
		c.drop("functionResponse.", given)
	case part.has("inlineData"), part.get("fileData").IsObject():
		given := fieldsOf(part.take("inlineData", "fileData"))
		c.attach(m, given.take("fileUri").Str, given.take("mimeType").Str, given.take("data").Str, given.take("displayName").Str)
	case part.get("thought").Bool():
		part.skip("text", "thought")
		c.dropped.add("the summaries of the model's thoughts")
	case part.has("thoughtSignature") && part.has("text"):
		m.addText(part.take("text").Str)
		m.extra = signatureOf(part)
	default:
		return false
	}
	c.form = cmp.Or(c.form, geminiForm)
	return true
}

// signatureOf puts a part's signature where both of Gemini's APIs are sent it from.
func signatureOf(part *fields) jsonutil.Object {
	if !part.has("thoughtSignature") {
		return nil
	}
	return object("extra_content", object("google", object("thought_signature", part.take("thoughtSignature"))))
}

// camelCase is the wire's spelling of a name of two words, which the Python SDK prints in snake case.
func camelCase(name string) string {
	if first, second, isSnake := strings.Cut(name, "_"); isSnake && first != "" && second != "" {
		return first + strings.ToUpper(second[:1]) + second[1:]
	}
	return name
}

// geminiSchema rewrites Gemini's own kind of schema as JSON Schema. It has types in capitals and
// counts as strings, and the SDKs print it in snake case with a null for whatever is unset.
func geminiSchema(schema gjson.Result) gjson.Result {
	if !schema.IsObject() {
		return schema
	}
	var rewritten jsonutil.Object
	for _, member := range fieldsOf(schema).left {
		key, value := camelCase(member.name), json.RawMessage(member.value.Raw)
		switch {
		case key == classKey:
			continue
		case key == "type":
			value = json.RawMessage(strings.ToLower(member.value.Raw))
		case key == "items":
			value = json.RawMessage(geminiSchema(member.value).Raw)
		case key == "anyOf":
			var branches []json.RawMessage
			for _, branch := range member.value.Array() {
				branches = append(branches, json.RawMessage(geminiSchema(branch).Raw))
			}
			value = jsonutil.Array(branches)
		case key == "properties":
			var properties jsonutil.Object
			for _, property := range fieldsOf(member.value).left {
				properties = append(properties, object(property.name, geminiSchema(property.value))...)
			}
			value = properties.JSON()
		case member.value.Type == gjson.String && (strings.HasPrefix(key, "min") || strings.HasPrefix(key, "max")) && gjson.Valid(member.value.Str):
			value = json.RawMessage(member.value.Str)
		}
		rewritten = append(rewritten, jsonutil.Member{Key: key, Value: value})
	}
	return gjson.ParseBytes(rewritten.JSON())
}
