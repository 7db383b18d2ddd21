package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/invopop/jsonschema"

	"loupe/internal/jsonutil"
)

// encode writes the keywords that the builder sets, in the order in which
// people read them. The library's own encoding puts type and description last,
// and spells the empty schema `true`, which several endpoints refuse.
func encode(s *jsonschema.Schema) json.RawMessage {
	out := make(jsonutil.Object, 0, 4)
	put(&out, "$ref", s.Ref)
	put(&out, "type", s.Type)
	putSchemas(&out, "anyOf", s.AnyOf)
	put(&out, "title", s.Title)
	put(&out, "description", s.Description)
	putList(&out, "enum", s.Enum)
	put(&out, "format", s.Format)
	put(&out, "pattern", s.Pattern)
	put(&out, "minimum", s.Minimum)
	put(&out, "exclusiveMinimum", s.ExclusiveMinimum)
	put(&out, "maximum", s.Maximum)
	put(&out, "exclusiveMaximum", s.ExclusiveMaximum)
	put(&out, "multipleOf", s.MultipleOf)
	put(&out, "minLength", s.MinLength)
	put(&out, "maxLength", s.MaxLength)
	putSchemas(&out, "prefixItems", s.PrefixItems)
	putSchema(&out, "items", s.Items)
	put(&out, "minItems", s.MinItems)
	put(&out, "maxItems", s.MaxItems)
	put(&out, "uniqueItems", s.UniqueItems)
	if s.Properties != nil {
		var properties jsonutil.Object
		for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
			putSchema(&properties, pair.Key, pair.Value)
		}
		out.Set("properties", properties.JSON())
	}
	putList(&out, "required", s.Required)
	putSchema(&out, "propertyNames", s.PropertyNames)
	if s.AdditionalProperties != nil {
		values := encode(s.AdditionalProperties)
		if string(values) == "{}" {
			values = json.RawMessage("true")
		}
		out.Set("additionalProperties", values)
	}
	put(&out, "minProperties", s.MinProperties)
	put(&out, "maxProperties", s.MaxProperties)
	if s.Default != nil {
		out.Set("default", jsonutil.Must(s.Default))
	}
	putList(&out, "examples", s.Examples)
	if len(s.Definitions) > 0 {
		var defs jsonutil.Object
		for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
			putSchema(&defs, name, s.Definitions[name])
		}
		out.Set("$defs", defs.JSON())
	}
	return out.JSON()
}

func put[T comparable](out *jsonutil.Object, key string, value T) {
	var unset T
	if value != unset {
		out.Set(key, jsonutil.Must(value))
	}
}

func putList[T any](out *jsonutil.Object, key string, values []T) {
	if len(values) > 0 {
		out.Set(key, jsonutil.Must(values))
	}
}

func putSchema(out *jsonutil.Object, key string, s *jsonschema.Schema) {
	if s != nil {
		*out = append(*out, jsonutil.Member{Key: key, Value: encode(s)})
	}
}

func putSchemas(out *jsonutil.Object, key string, schemas []*jsonschema.Schema) {
	var encoded []json.RawMessage
	for _, s := range schemas {
		encoded = append(encoded, encode(s))
	}
	if encoded != nil {
		out.Set(key, jsonutil.Array(encoded))
	}
}
