package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// prepare checks a request's settings, and applies the fallbacks that all dialects have.
// The result's ExtraBody is its own.
func (c *Client) prepare(given chat.Request) (Request, error) {
	request := Request{Request: given, Model: c.settings.Model, Service: &c.service}
	if t := request.Temperature; t != nil && (math.IsNaN(*t) || math.IsInf(*t, 0)) {
		return request, fmt.Errorf("the temperature %v is not a finite number", *t)
	}
	if request.OutputSchema != "" && !IsJSONObject(request.OutputSchema) {
		return request, errors.New("the output schema is not a JSON object")
	}
	request.OutputSchema = gjson.Get(request.OutputSchema, "@ugly").Raw
	request.ExtraBody = map[string]json.RawMessage{}
	for field, value := range given.ExtraBody {
		compact, err := jsonutil.Marshal(value) // as it will be once it has been through a log
		if err != nil || !isShallow(string(compact)) {
			return request, fmt.Errorf("the extra body field %q is not valid JSON", field)
		}
		request.ExtraBody[field] = compact
	}
	if request.FallsBack(Unforced) {
		if request.takeToolChoice(); request.ToolChoice == "required" || request.offers(request.ToolChoice) {
			request.ToolChoice = "auto"
		}
	}
	refused := request.FallsBack(SchemaInPrompt())
	if refused {
		request.takeOutputSchema()
	}
	if request.OutputSchema != "" && (refused || request.mayCall() && c.service.SchemaStopsCalls) {
		request.Instruct("Give your final answer as JSON alone, which must fit this JSON Schema:\n" + request.OutputSchema)
		request.OutputSchema = ""
	}
	return request, nil
}

// Instruct adds a paragraph to the system message.
func (r *Request) Instruct(text string) { r.System = strings.TrimPrefix(r.System+"\n\n"+text, "\n\n") }

func (r Request) mayCall() bool { return len(r.Tools) > 0 && r.ToolChoice != "none" }

func (r Request) offers(name string) bool {
	return slices.ContainsFunc(r.Tools, func(function schema.Function) bool { return function.Name == name })
}

// takeToolChoice makes a tool choice in ExtraBody the request's own, if it is in OpenAI's words.
func (r *Request) takeToolChoice() {
	given := gjson.ParseBytes(r.ExtraBody["tool_choice"])
	choice := given.Str
	if given.Get("type").Str == "function" {
		choice = cmp.Or(given.Get("function.name").Str, given.Get("name").Str)
	}
	if choice != "" && len(r.Tools) > 0 {
		r.ToolChoice = choice
		r.Take("tool_choice")
	}
}

// TakeChatSettings takes the fields of Chat Completions for which a request has settings of
// its own. It returns the type of a response format that has no schema, such as json_object.
func (r *Request) TakeChatSettings() (format string) {
	r.takeToolChoice()
	r.MaxOutputTokens = cmp.Or(int(r.Take("max_completion_tokens").Int()), r.MaxOutputTokens)
	r.takeOutputSchema()
	return r.Take("response_format").Get("type").Str
}

func (r *Request) takeOutputSchema() {
	if wanted := gjson.GetBytes(r.ExtraBody["response_format"], "json_schema.schema"); wanted.IsObject() {
		r.OutputSchema = wanted.Raw
		r.Take("response_format")
	}
}

// TakeStops takes the stop sequences as a list, or returns nil.
func (r Request) TakeStops() json.RawMessage {
	stops := r.Take("stop")
	if stops.Type == gjson.String {
		return json.RawMessage("[" + stops.Raw + "]")
	}
	return json.RawMessage(stops.Raw)
}

// overlay lays what is left of a request's ExtraBody over its body.
func (c *Client) overlay(body *jsonutil.Object, extra map[string]json.RawMessage) {
	for _, field := range slices.Sorted(maps.Keys(extra)) {
		if !strings.HasPrefix(field, fallbackPrefix) {
			patch(body, field, extra[field], slices.Contains(c.dialect.Sections, field))
		}
	}
}

// patch sets a field or, for null, removes it. If deep, an object changes only the members that it has.
func patch(into *jsonutil.Object, field string, value json.RawMessage, deep bool) {
	if old := jsonutil.ParseObject(into.Get(field)); deep && old != nil && value[0] == '{' {
		for _, member := range jsonutil.ParseObject(value) {
			patch(&old, member.Key, member.Value, true)
		}
		value = old.JSON()
	}
	if string(value) == "null" {
		into.Delete(field)
	} else {
		into.Set(field, value)
	}
}
