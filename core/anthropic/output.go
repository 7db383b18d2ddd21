package anthropic

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

var (
	keptKeywords = strings.Fields("type title description required enum const $ref")
	keptFormats  = strings.Fields("date-time time date duration email hostname uri ipv4 ipv6 uuid")
)

// narrowed returns an output schema in the subset that the API takes: objects are closed, and
// a keyword outside it is told to the model in the description. A map with free keys stays
// as it is, since closed it could only be empty; the refusal then moves the schema into the prompt.
func narrowed(schema gjson.Result) json.RawMessage {
	if !schema.IsObject() {
		return json.RawMessage(schema.Raw)
	}
	var node jsonutil.Object
	var described []string
	for key, value := range schema.ForEach {
		switch keyword := key.Str; {
		case keyword == "$schema":
		case keyword == "items", keyword == "additionalProperties":
			node.Set(keyword, narrowed(value))
		case keyword == "anyOf", keyword == "oneOf", keyword == "allOf":
			var branches []json.RawMessage
			for _, branch := range value.Array() {
				branches = append(branches, narrowed(branch))
			}
			node.Set(strings.Replace(keyword, "one", "any", 1), jsonutil.Array(branches))
		case keyword == "properties", keyword == "$defs", keyword == "definitions":
			var members jsonutil.Object
			for name, member := range value.ForEach {
				members = append(members, jsonutil.Member{Key: name.Str, Value: narrowed(member)})
			}
			node.Set(keyword, members.JSON())
		case slices.Contains(keptKeywords, keyword), keyword == "format" && slices.Contains(keptFormats, value.Str), keyword == "minItems" && value.Num <= 1:
			node.Set(keyword, json.RawMessage(value.Raw))
		default:
			described = append(described, keyword+": "+value.Raw)
		}
	}
	if len(jsonutil.ParseObject(node.Get("properties"))) > 0 {
		node.Set("additionalProperties", jsonutil.Must(false))
	}
	if described != nil {
		node.Set("description", jsonutil.Must(strings.TrimSpace(schema.Get("description").Str+"\n\n{"+strings.Join(described, ", ")+"}")))
	}
	return node.JSON()
}
