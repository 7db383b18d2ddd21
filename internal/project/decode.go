package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"loupe/internal/diag"
	"loupe/internal/suggest"

	"github.com/tidwall/gjson"
)

// Decode reads data into target, which stands at path in the project. A value of
// the wrong type or a negative number is an error. So is an unknown key, which may
// be a misspelt guard, except in the parts of a [Project] outside its agent.
func Decode(data []byte, target any, path string, diagnostics *diag.List) {
	inspect(gjson.ParseBytes(data), reflect.TypeOf(target), path, diag.Error, diagnostics)
	if err := json.Unmarshal(data, target); err != nil {
		reportMismatch(err, path, diagnostics)
	}
}

func reportMismatch(err error, path string, diagnostics *diag.List) {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		diagnostics.Add(diag.Error, 0, "%s cannot be read: %v.", join("project", path), err)
		return
	}
	var keys []string // without the names of embedded Go types
	for key := range strings.SplitSeq(mismatch.Field, ".") {
		if key == strings.ToLower(key) {
			keys = append(keys, key)
		}
	}
	diagnostics.Add(diag.Error, 0, "%s must be %s, not %s.", join(path, strings.Join(keys, ".")), Expected(mismatch.Type), mismatch.Value)
}

// Expected names a type for someone who writes JSON.
func Expected(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}

func join(path, key string) string { return strings.Trim(path+"."+key, ".") }

func inspect(value gjson.Result, t reflect.Type, path string, unknown diag.Severity, diagnostics *diag.List) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t {
	case reflect.TypeFor[Project]():
		unknown = diag.Warning
	case reflect.TypeFor[Overrides]():
		t = reflect.TypeFor[ToolOptions]()
		if err := json.Unmarshal([]byte(value.Raw), &ToolOptions{}); err != nil {
			reportMismatch(err, path, diagnostics)
		}
	}
	if path == "agent" {
		unknown = diag.Error
	}
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
	case value.Type == gjson.Number && value.Num < 0 && (t.Kind() == reflect.Int || t.Kind() == reflect.Float64):
		diagnostics.Add(diag.Error, 0, "%s cannot be negative.", path)
	case t.Kind() == reflect.Slice && value.IsArray():
		for i, item := range value.Array() {
			inspect(item, t.Elem(), fmt.Sprintf("%s[%d]", path, i), unknown, diagnostics)
		}
	case t.Kind() == reflect.Map && value.IsObject():
		for key, item := range value.ForEach {
			inspect(item, t.Elem(), join(path, key.Str), unknown, diagnostics)
		}
	case t.Kind() == reflect.Struct && value.IsObject():
		for key, item := range value.ForEach {
			if field := Keys(t)[key.Str]; field != nil {
				inspect(item, field, join(path, key.Str), unknown, diagnostics)
				continue
			}
			known, severity := slices.Collect(maps.Keys(Keys(t))), unknown
			if slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key.Str) }) {
				severity = diag.Error // encoding/json would take it, where the page would not
			}
			diagnostics.AddErr(severity, 0, suggest.Unknown(key.Str, known, "%s is not a setting.", join(path, key.Str)))
		}
	}
}

var keysByType sync.Map

// Keys returns the type of each JSON key of a struct.
func Keys(t reflect.Type) map[string]reflect.Type {
	known, _ := keysByType.Load(t)
	keys, ok := known.(map[string]reflect.Type)
	if ok {
		return keys
	}
	keys = map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			keys[name] = field.Type
		}
	}
	keysByType.Store(t, keys)
	return keys
}
