package govalue

import "reflect"

// editor is shown each part of a value that JSON sees, outermost first, with the place of
// that part in a copy. It may set the place, and reports whether it is done with the part.
type editor func(to, from reflect.Value) (done bool)

// copyOf returns the edited copy. The value itself stays as it is.
func (e editor) copyOf(from reflect.Value) reflect.Value {
	to := reflect.New(from.Type()).Elem()
	to.Set(from)
	e.edit(to, from)
	return to
}

func (e editor) edit(to, from reflect.Value) {
	if e(to, from) || from.IsZero() {
		return
	}
	switch from.Kind() {
	case reflect.Pointer:
		to.Set(e.copyOf(from.Elem()).Addr())
	case reflect.Interface:
		to.Set(e.copyOf(from.Elem()))
	case reflect.Map:
		to.Set(reflect.MakeMap(from.Type()))
		for entries := from.MapRange(); entries.Next(); {
			to.SetMapIndex(e.copyOf(entries.Key()), e.copyOf(entries.Value()))
		}
	case reflect.Slice:
		to.Set(reflect.AppendSlice(reflect.MakeSlice(from.Type(), 0, from.Len()), from))
		fallthrough
	case reflect.Array:
		for i := range from.Len() {
			e.edit(to.Index(i), from.Index(i))
		}
	case reflect.Struct:
		e.editFields(to, from)
	}
}

func (e editor) editFields(to, from reflect.Value) {
	for i := range from.NumField() {
		switch field := from.Type().Field(i); {
		case field.Tag.Get("json") == "-":
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			e.editFields(to.Field(i), from.Field(i))
		case field.IsExported():
			e.edit(to.Field(i), from.Field(i))
		}
	}
}
