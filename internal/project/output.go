package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// OutputSchema is the form of an agent's answer: the name of a type in the source,
// or the text of a JSON Schema, which a project writes as an object.
type OutputSchema string

// TypeName returns the name of the type, or "" for a JSON Schema.
func (s OutputSchema) TypeName() string {
	if strings.HasPrefix(string(s), "{") {
		return ""
	}
	return string(s)
}

// UnmarshalJSON reads either form. It also takes a schema out of a provider's
// response_format, which as a schema would accept any answer.
func (s *OutputSchema) UnmarshalJSON(data []byte) error {
	value := gjson.ParseBytes(data)
	if text := strings.TrimSpace(value.Str); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		value = gjson.Parse(text)
	}
	switch {
	case value.Type == gjson.String || value.Type == gjson.Null:
		*s = OutputSchema(strings.TrimSpace(value.Str))
	case value.Get("type").Str == "json_object":
		*s = `{"type":"object"}`
	case value.IsObject():
		*s = OutputSchema(gjson.Get(cmp.Or(value.Get("json_schema.schema").Raw, value.Get("schema").Raw, value.Raw), "@ugly").Raw)
	default:
		return errors.New("output_schema must be a JSON Schema, or the name of a type in the source")
	}
	return nil
}

// MarshalJSON writes a schema as an object.
func (s OutputSchema) MarshalJSON() ([]byte, error) {
	if s.TypeName() == "" && json.Valid([]byte(s)) {
		return []byte(s), nil
	}
	return json.Marshal(string(s))
}

// OutputTypes names the types of the source that the agent and its members answer with.
func (a *Agent) OutputTypes() (names []string) {
	if a == nil {
		return nil
	}
	if name := a.OutputSchema.TypeName(); name != "" {
		names = append(names, name)
	}
	for i := range a.Members {
		names = append(names, a.Members[i].OutputTypes()...)
	}
	return names
}
