package arguments

import (
	"fmt"
	"strings"
	"testing"

	"loupe/internal/jsonutil"
)

func check(t *testing.T, schema, text string) (string, []string, error) {
	t.Helper()
	checker, err := NewChecker([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	given, err := Parse(text)
	if err != nil {
		return "", nil, err
	}
	before := string(jsonutil.Must(given))
	mended, changes, err := checker.Check(given, false)
	if after := string(jsonutil.Must(given)); after != before {
		t.Errorf("Check changed its input from %s to %s", before, after)
	}
	return string(jsonutil.Must(mended)), changes, err
}

func withX(property string) string {
	return `{"type":"object","properties":{"x":` + property + `},"required":["x"]}`
}

const (
	integer  = `{"type":"integer"}`
	text     = `{"type":"string"}`
	notAdmin = `{"type":"string","pattern":"^(?!admin@)[a-z]+@[a-z]+$"}`
	nullable = `{"anyOf":[{"type":"integer","minimum":1},{"type":"null"}]}`
)

func TestCoercion(t *testing.T) {
	for _, c := range []struct {
		property, given, want string
		noticed               bool
	}{
		{integer, `"5"`, `5`, true},
		{integer, `"9007199254740993"`, `9007199254740993`, true},
		{integer, `5.0`, `5`, false},
		{integer, `1e3`, `1000`, false},
		{integer, `-0`, `0`, false},
		{`{"type":"boolean"}`, `"true"`, `true`, true},
		{text, `"null"`, `"null"`, false},
		{text, `1.50`, `"1.50"`, true},
		{`{}`, `"5"`, `"5"`, false},
		{`{"enum":[1,"a"]}`, `"1"`, `1`, true},
		{nullable, `"5"`, `5`, true},
		{nullable, `null`, `null`, false},
		{`{"anyOf":[{"type":"integer"},{"type":"string"}]}`, `"5"`, `"5"`, false},
		{`{"type":"array","items":` + integer + `}`, `"[1,\"2\"]"`, `[1,2]`, true},
		{`{"type":"array","prefixItems":[` + text + `,` + integer + `]}`, `[1,"2"]`, `["1",2]`, true},
		{`{"type":"object","additionalProperties":` + integer + `}`, `{"a":"1"}`, `{"a":1}`, true},
		{`{"type":"object","properties":{"a":` + integer + `}}`, `{"a":null}`, `{}`, true},
	} {
		got, changes, err := check(t, withX(c.property), `{"x":`+c.given+`}`)
		if err != nil || got != `{"x":`+c.want+`}` || (changes != nil) != c.noticed {
			t.Errorf("%s for %s: got %s %q, %v", c.given, c.property, got, changes, err)
		}
	}
}

func TestWholeSchemas(t *testing.T) {
	for _, c := range []struct{ schema, given, want string }{
		{`{"type":"object","properties":{}}`, ` `, `{}`},
		{`{"type":"object","properties":{}}`, `{"stray":1}`, `{}`},
		{`{"type":"object","properties":{},"additionalProperties":true}`, `{"more":1}`, `{"more":1}`},
		{withX(text), `{"x":"","stray":null}`, `{"x":""}`},
		{withX(`{"anyOf":[{"properties":{"a":` + text + `}},{"properties":{"b":` + text + `}}]}`), `{"x":{"b":""}}`, `{"x":{"b":""}}`},
		{withX(notAdmin), `{"x":"ann@x"}`, `{"x":"ann@x"}`},
		{withX(`{"pattern":"^(?=.)\\p{L}\\u00e9$"}`), `{"x":"Жé"}`, `{"x":"Жé"}`},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"x":{"items":` + integer + `}}}`, `{"x":["1"]}`, `{"x":[1]}`},
		{`{"properties":{"x":{"$ref":"#/$defs/A"}},"$defs":{"A":{"anyOf":[{"$ref":"#/$defs/A"},` + integer + `]}}}`, `{"x":"1"}`, `{"x":1}`},
	} {
		if got, _, err := check(t, c.schema, c.given); err != nil || got != c.want {
			t.Errorf("%s for %s: got %s, %v", c.given, c.schema, got, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct{ property, given, want string }{
		{integer, `{"x":1.5}`, "x: got number, want integer"},
		{integer, `{"x":"007"}`, "x: got string, want integer"},
		{integer, `{"x":true}`, "x: got boolean, want integer"},
		{integer, `{"x":null}`, "x: got null, want integer"},
		{integer, `{"y":1}`, "missing property 'x'; y is not a parameter"},
		{integer, `{"x":1,"X":2}`, "X is not a parameter (there are: x)"},
		{`{"items":{"anyOf":[{"properties":{"dry_run":{}}},{"type":"null"}]}}`, `{"x":[{"dryRun":true}]}`, "x.0.dryRun is not a parameter (there are: dry_run)"},
		{notAdmin, `{"x":"admin@x"}`, "does not match pattern"},
		{notAdmin, `{"x":"ann@x\n"}`, "does not match pattern"},
		{`{"not":{"pattern":"^(?=a)(a+)+$"}}`, `{"x":"` + strings.Repeat("a", 60) + `b"}`, "could not be checked within"},
		{nullable, `{"x":[]}`, "x: got array, want integer or null"},
		{nullable, `{"x":0}`, "x: minimum: got 0, want 1"},
		{`{"enum":["a","b"]}`, `{"x":"c"}`, "x: value must be one of 'a', 'b'"},
		{`{"items":` + withX(text) + `}`, `{"x":[{"x":""},{"x":[]}]}`, "x.1.x: got array, want string"},
		{`{"items":` + text + `}`, `{"x":[` + strings.Repeat("[],", 12) + `[]]}`, "and 3 more"},
		{integer, `{"x":1`, "not valid JSON"},
		{integer, `{"x":1}{"x":1}`, "not valid JSON"},
		{integer, `[1]`, "must be a JSON object"},
		{integer, `{"x":1e999999}`, "out of range"},
		{integer, `{"x":1e-9223372036854775808}`, "out of range"},
		{integer, `{"x":` + strings.Repeat("9", 20_000) + `}`, "out of range"},
		{integer, strings.Repeat(`{"x":`, 200), "nested more than 100"},
	} {
		if _, _, err := check(t, withX(c.property), c.given); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.40s: got %v, want %s", c.given, err, c.want)
		}
	}
}

func TestReferencesStayInsideTheSchema(t *testing.T) {
	if _, err := NewChecker([]byte(`{"$ref":"other.json"}`)); err == nil {
		t.Error("a reference to another document compiled")
	}
}

func TestAnOpenSchemaDecidesForItself(t *testing.T) {
	given := map[string]any{"x": "", "more": nil}
	for schema, accepted := range map[string]bool{withX(text): true, `{"properties":{"x":{}},"additionalProperties":false}`: false} {
		checker, _ := NewChecker([]byte(schema))
		if mended, _, err := checker.Check(given, true); (err == nil && len(mended) == 2) != accepted {
			t.Errorf("%s: got %v, %v", schema, mended, err)
		}
	}
}

func TestAnInvalidSchemaNamesItsFault(t *testing.T) {
	for property, want := range map[string]string{`{"maximum":"1500"}`: "properties.x.maximum: got string, want number", `{"pattern":"(a"}`: "properties.x.pattern"} {
		if _, err := NewChecker([]byte(withX(property))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", property, err)
		}
	}
}
