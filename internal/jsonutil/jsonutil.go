// Package jsonutil reads and writes JSON without the changes that
// encoding/json makes by default: numbers keep their digits, objects can keep
// their order, and <, > and & stay readable.
package jsonutil

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Marshal is json.Marshal without HTML escapes.
func Marshal(value any) (json.RawMessage, error) {
	if text, ok := value.(string); ok && !strings.ContainsFunc(text, mayNeedEscape) {
		return json.RawMessage(`"` + text + `"`), nil // the usual text, at a fraction of an encoder's cost
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

// Must marshals a value that is known to be encodable, such as a string or
// anything that came from Decode.
func Must(value any) json.RawMessage {
	data, err := Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Decode reads exactly one JSON value, with numbers as json.Number.
func Decode(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil || len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")) > 0 {
		return nil, json.Unmarshal(data, new(json.RawMessage)) // it names the fault, trailing text included
	}
	return value, nil
}

// Member is one key of an Object with its encoded value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Object is a JSON object whose keys keep their order.
type Object []Member

// ParseObject splits valid JSON into its members. Anything but an object has none.
func ParseObject(data []byte) Object {
	var object Object
	if parsed := gjson.ParseBytes(data); parsed.IsObject() {
		for key, value := range parsed.ForEach {
			object = append(object, Member{key.Str, json.RawMessage(value.Raw)})
		}
	}
	return object
}

// Get returns the value of key, or nil.
func (o Object) Get(key string) json.RawMessage {
	for _, member := range o {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// Set replaces the value of key, or adds it at the end.
func (o *Object) Set(key string, value json.RawMessage) {
	for i := range *o {
		if (*o)[i].Key == key {
			(*o)[i].Value = value
			return
		}
	}
	*o = append(*o, Member{key, value})
}

// Delete removes key if it is there.
func (o *Object) Delete(key string) {
	*o = slices.DeleteFunc(*o, func(member Member) bool { return member.Key == key })
}

// JSON encodes the object.
func (o Object) JSON() json.RawMessage {
	size := 2
	for _, member := range o {
		size += len(member.Key) + len(member.Value) + 4
	}
	out := append(make([]byte, 0, size), '{')
	for i, member := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(gjson.AppendJSONString(out, member.Key), ':')
		out = append(out, member.Value...)
	}
	return append(out, '}')
}

// Array encodes a list of encoded values.
func Array(values []json.RawMessage) json.RawMessage {
	size := 2
	for _, value := range values {
		size += len(value) + 1
	}
	out := append(make([]byte, 0, size), '[')
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, value...)
	}
	return append(out, ']')
}

// Depth is how deep the brackets of JSON text nest. Readers that recurse check
// it first, because a browser gives WebAssembly only a small stack.
func Depth(text string) int {
	depth, deepest, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case !quoted && (c == '[' || c == '{'):
			depth++
			deepest = max(deepest, depth)
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return deepest
}
