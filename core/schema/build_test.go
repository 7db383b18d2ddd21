package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"loupe/core/schema"
)

// build reads a signature as JSON, the way that it arrives from another language.
func build(t *testing.T, signature string) (schema.Function, error) {
	t.Helper()
	parsed := schema.Signature{Name: "f"}
	if err := json.Unmarshal([]byte(signature), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Build()
}

func TestTypes(t *testing.T) {
	for given, want := range map[string]string{
		`{"kind":"any"}`:                                 `{}`,
		`{"kind":"any","enum":["a","b"]}`:                `{"type":"string","enum":["a","b"]}`,
		`{"kind":"any","enum":[1,2.5]}`:                  `{"type":"number","enum":[1,2.5]}`,
		`{"kind":"any","enum":["a",9007199254740993]}`:   `{"enum":["a",9007199254740993]}`,
		`{"kind":"array"}`:                               `{"type":"array","items":{}}`,
		`{"kind":"array","limits":{"unique":true}}`:      `{"type":"array","items":{},"uniqueItems":true}`,
		`{"kind":"array","parts":[{"kind":"string"}]}`:   `{"type":"array","prefixItems":[{"type":"string"}],"items":{},"minItems":1,"maxItems":1}`,
		`{"kind":"object","elem":{"kind":"any"}}`:        `{"type":"object","additionalProperties":true}`,
		`{"kind":"object","key":{"kind":"integer"}}`:     `{"type":"object","propertyNames":{"pattern":"^-?[0-9]+$"}}`,
		`{"kind":"named","name":"Id"}`:                   `{"type":"string","description":"An id."}`,
		`{"kind":"string","limits":{"pattern":"^<a>$"}}`: `{"type":"string","pattern":"^<a>$"}`,
		`{"kind":"union","parts":[{"kind":"named","name":"Id"},{"kind":"union","parts":[{"kind":"integer"},{"kind":"null"}]}],"limits":{"minimum":1,"max_length":2}}`: `{"anyOf":[{"type":"string","maxLength":2},{"type":"integer","minimum":1},{"type":"null"}],"description":"An id."}`,
	} {
		got, err := build(t, `{"types":{"Id":{"kind":"string","description":"An id."}},"params":[{"name":"x","type":`+given+`}]}`)
		if want := `{"type":"object","properties":{"x":` + want + `},"required":["x"]}`; err != nil || string(got.Parameters) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", given, got.Parameters, err, want)
		}
	}
}

func TestDescriptionsAndDefaults(t *testing.T) {
	got, err := build(t, `{"doc":"Do.\n\nArgs:\n  pageURL: From the doc.\n  b: Loses.\n  stale: Unused.","rest":{"kind":"integer"},"params":[
		{"name":"page_url","source_name":"pageURL","type":{"kind":"string"},"default":null},
		{"name":"b","description":"Its own.","type":{"kind":"boolean"},"default":false}]}`)
	want := `{"type":"object","properties":{"page_url":{"type":"string","description":"From the doc.","default":null},` +
		`"b":{"type":"boolean","description":"Its own.","default":false}},"additionalProperties":{"type":"integer"}}`
	if err != nil || got.Description != "Do." || string(got.Parameters) != want {
		t.Errorf("got %q %s, %v", got.Description, got.Parameters, err)
	}
}

func TestEveryProblemIsReportedAtItsLine(t *testing.T) {
	_, err := build(t, `{"line":1,"params":[
		{"name":"a","line":2,"type":{"kind":"array","elem":{"kind":"unsupported","name":"a socket"}}},
		{"name":"b","line":3,"type":{"kind":"named","name":"Gone"}},
		{"name":"c","type":{"kind":"object","key":{"kind":"array"}}},
		{"name":"b","line":5,"type":{"kind":"any"}}]}`)
	got, _ := errors.AsType[schema.Problems](err)
	if want := (schema.Problems{
		{Line: 2, Message: "f.a[]: JSON cannot carry a socket"},
		{Line: 3, Message: "f.b: the type Gone is not defined"},
		{Line: 1, Message: "f.c: JSON cannot carry a map whose keys are of type array"},
		{Line: 5, Message: "f.b: two parameters have this name"},
	}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSizeLimits(t *testing.T) {
	chain := func(depth int, fields ...string) error {
		link := func(i int) schema.Type { return schema.Type{Kind: schema.Named, Name: strconv.Itoa(i)} }
		types := map[string]schema.Type{link(depth).Name: {Kind: schema.String}}
		for i := range depth {
			object := schema.Type{Kind: schema.Object}
			for _, name := range fields {
				object.Fields = append(object.Fields, schema.Field{Name: name, Type: link(i + 1)})
			}
			types[link(i).Name] = object
		}
		_, err := schema.Signature{Types: types, Params: []schema.Field{{Name: "x", Type: link(0)}}}.Build()
		return err
	}
	if err := chain(32, "a"); err != nil {
		t.Error(err)
	}
	if err := chain(33, "a"); !strings.Contains(fmt.Sprint(err), "limit of 32") {
		t.Errorf("too deep: %v", err)
	}
	if err := chain(30, "a", "b"); !strings.Contains(fmt.Sprint(err), "limit of 20000") {
		t.Errorf("doubling: %v", err)
	}
}

func TestStrictly(t *testing.T) {
	for given, want := range map[string]string{
		`{"type":"object"}`: `{"type":"object","properties":{},"required":[],"additionalProperties":false}`,
		`{"type":"object","properties":{"default":{"type":"integer","description":"D.","default":1}}}`:                                               `{"type":"object","properties":{"default":{"anyOf":[{"type":"integer"},{"type":"null"}],"description":"D."}},"required":["default"],"additionalProperties":false}`,
		`{"type":"object","properties":{"a":{"anyOf":[{"type":"array","items":{"type":"object"}},{"type":"null"}]}}}`:                                `{"type":"object","properties":{"a":{"anyOf":[{"type":"array","items":{"type":"object","properties":{},"required":[],"additionalProperties":false}},{"type":"null"}]}},"required":["a"],"additionalProperties":false}`,
		`{"type":"object","properties":{"a":{"$ref":"#/$defs/N","description":"A."}},"required":["a"],"$defs":{"N":{"type":"null","default":null}}}`: `{"type":"object","properties":{"a":{"description":"A.","anyOf":[{"$ref":"#/$defs/N"}]}},"required":["a"],"$defs":{"N":{"type":"null"}},"additionalProperties":false}`,
	} {
		got, err := schema.Function{Parameters: []byte(given)}.Strictly()
		if err != nil || !got.Strict || string(got.Parameters) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", given, got.Parameters, err, want)
		}
	}
	open := schema.Function{Parameters: []byte(`{"type":"object","properties":{"m":{"type":"object","additionalProperties":true}}}`)}
	if _, err := open.Strictly(); err == nil {
		t.Error("a map was made strict")
	}
}

func TestWithout(t *testing.T) {
	f := schema.Function{Parameters: []byte(`{"properties":{"a":{},"pin":{}},"required":["pin"]}`)}
	if got, err := f.Without("pin"); err != nil || string(got.Parameters) != `{"properties":{"a":{}}}` {
		t.Errorf("got %s, %v", got.Parameters, err)
	}
	if _, err := f.Without("pun"); !strings.Contains(fmt.Sprint(err), `"pun"`) {
		t.Errorf("got %v", err)
	}
}
