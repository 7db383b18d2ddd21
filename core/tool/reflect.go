package tool

import (
	"encoding"
	"encoding/json"
	"reflect"

	"loupe/core/schema"
)

// goTypes describes compiled types to the schema builder, each once.
type goTypes map[reflect.Type]*schema.GoType

func (known goTypes) of(t reflect.Type) *schema.GoType {
	if described := known[t]; described != nil {
		return described
	}
	described := &schema.GoType{
		Kind:        t.Kind(),
		DecodesJSON: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()),
		DecodesText: reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
	}
	known[t] = described
	if t.PkgPath() != "" || t == errorType {
		described.Name = t.String()
	}
	switch t.Kind() {
	case reflect.Interface:
		described.HasMethods = t.NumMethod() > 0
	case reflect.Pointer, reflect.Slice:
		described.Elem = known.of(t.Elem())
	case reflect.Array:
		described.Elem, described.Len = known.of(t.Elem()), t.Len()
	case reflect.Map:
		described.Elem, described.Key = known.of(t.Elem()), known.of(t.Key())
	case reflect.Struct:
		for field := range t.Fields() {
			described.Fields = append(described.Fields, schema.GoField{
				Name: field.Name, Type: known.of(field.Type), Tag: field.Tag,
				Embedded: field.Anonymous, Exported: field.IsExported(),
			})
		}
	}
	return described
}
