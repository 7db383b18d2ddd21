package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// AnswerKey is the one property of the object in which [AsObject] wraps a schema.
const AnswerKey = "answer"

// BuildAnswer makes the schema of a value of the type that the signature's one
// parameter has. Its title is the signature's name.
func (s Signature) BuildAnswer() (json.RawMessage, error) {
	if len(s.Params) != 1 {
		return nil, errors.New(s.Name + ": the type of an answer is declared as one parameter")
	}
	b := newBuilder(s.Types)
	root := b.schema(s.Params[0].Type, place{path: s.Name, line: s.Line})
	if len(b.problems) > 0 {
		return nil, b.problems
	}
	root.Title, root.Definitions = cmp.Or(root.Title, s.Name), b.defs
	return encode(root), nil
}

var localReference = regexp.MustCompile(`"\$ref":"#(/\$defs/|/definitions/|/|")`)

// AsObject returns the schema of an answer with an object at its root, since
// providers take no other. Wrapped says that the answer is then under [AnswerKey].
func AsObject(answer json.RawMessage) (sent json.RawMessage, wrapped bool) {
	root := jsonutil.ParseObject(answer)
	if kind, name, ok := strings.Cut(strings.TrimPrefix(gjson.ParseBytes(root.Get("$ref")).Str, "#/"), "/"); ok {
		if target := jsonutil.ParseObject(jsonutil.ParseObject(root.Get(kind)).Get(name)); target.Get("properties") != nil {
			root.Delete("$ref")
			for _, member := range target {
				root.Set(member.Key, member.Value)
			}
		}
	}
	if root.Get("type") == nil && root.Get("properties") != nil {
		root.Set("type", jsonutil.Must(Object))
	}
	if string(root.Get("type")) == `"object"` && root.Get("anyOf") == nil && root.Get("oneOf") == nil {
		return root.JSON(), false
	}

	root = jsonutil.ParseObject(localReference.ReplaceAllFunc([]byte(gjson.GetBytes(answer, "@ugly").Raw), func(reference []byte) []byte {
		if strings.Contains(string(reference), "def") { // definitions stay at the root
			return reference
		}
		return []byte(strings.Replace(string(reference), "#", "#/properties/"+AnswerKey, 1))
	}))
	outer := jsonutil.Object{{Key: "type", Value: jsonutil.Must(Object)}}
	for _, key := range []string{"$schema", "title", "$defs", "definitions"} {
		if value := root.Get(key); value != nil {
			outer.Set(key, value)
			root.Delete(key)
		}
	}
	outer.Set("properties", jsonutil.Object{{Key: AnswerKey, Value: root.JSON()}}.JSON())
	outer.Set("required", jsonutil.Must([]string{AnswerKey}))
	outer.Set("additionalProperties", json.RawMessage("false"))
	return outer.JSON(), true
}
