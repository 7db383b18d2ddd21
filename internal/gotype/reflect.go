package gotype

import (
	"encoding"
	"encoding/json"
	"reflect"
)

// Reflected describes compiled types, each once.
type Reflected map[reflect.Type]*Type

// Of returns the description of t.
func (known Reflected) Of(t reflect.Type) *Type {
	if described := known[t]; described != nil {
		return described
	}
	described := &Type{
		Kind:        t.Kind(),
		DecodesJSON: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()),
		DecodesText: reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
	}
	known[t] = described
	if t.PkgPath() != "" || t == reflect.TypeFor[error]() {
		described.Name = t.String()
	}
	switch t.Kind() {
	case reflect.Interface:
		described.HasMethods = t.NumMethod() > 0
	case reflect.Pointer, reflect.Slice:
		described.Elem = known.Of(t.Elem())
	case reflect.Array:
		described.Elem, described.Len = known.Of(t.Elem()), t.Len()
	case reflect.Map:
		described.Elem, described.Key = known.Of(t.Elem()), known.Of(t.Key())
	case reflect.Struct:
		for field := range t.Fields() {
			described.Fields = append(described.Fields, Field{
				Name: field.Name, Type: known.Of(field.Type), Tag: field.Tag,
				Embedded: field.Anonymous, Exported: field.IsExported(),
			})
		}
	}
	return described
}
