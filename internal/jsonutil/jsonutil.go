// Package jsonutil reads and writes JSON without the changes that
// encoding/json makes by default: numbers keep their digits, objects can keep
// their order, and <, > and & stay readable.
package jsonutil

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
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

// Fault is where a text stops being JSON.
type Fault struct {
	// Cause is io.ErrUnexpectedEOF for a text that ends inside a value.
	Cause        error
	Offset, Line int
}

// Split returns the values of a text that may hold several, as JSON Lines does.
func Split(text string) (values []string, _ *Fault) {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		start := int(decoder.InputOffset())
		err := decoder.Decode(&unread{})
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			// A decoder's offsets leave out the space between values, so ask again without one.
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text[start:]), &unread{})); ok {
				start += max(int(syntax.Offset)-1, 0)
			}
			return nil, &Fault{err, start, 1 + strings.Count(text[:start], "\n")}
		}
		values = append(values, strings.TrimSpace(text[start:decoder.InputOffset()]))
	}
}

// unread is a value that is checked but not decoded.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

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
func Depth(text string) int { return Nesting{}.After(text).deepest }

// Nesting follows the brackets of JSON that arrives in pieces.
type Nesting struct {
	depth, deepest  int
	quoted, escaped bool
}

// After returns the state after the next piece.
func (n Nesting) After(piece string) Nesting {
	for i := range len(piece) {
		switch c := piece[i]; {
		case n.escaped:
			n.escaped = false
		case c == '"':
			n.quoted = !n.quoted
		case n.quoted:
			n.escaped = c == '\\'
		case c == '{' || c == '[':
			n.depth++
			n.deepest = max(n.deepest, n.depth)
		case c == '}' || c == ']':
			n.depth--
		}
	}
	return n
}

// Closed says that brackets have opened, and that all have closed again.
func (n Nesting) Closed() bool { return n.deepest > 0 && n.depth == 0 }
