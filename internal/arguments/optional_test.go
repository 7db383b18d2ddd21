package arguments

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPlaceholderForAnOptionalArgument(t *testing.T) {
	const order = `{"type":"string","enum":["age","name"]}`
	optional := func(property string) string { return `{"type":"object","properties":{"x":` + property + `}}` }
	for _, c := range []struct{ schema, given, want string }{
		{optional(order), `""`, "x is optional, so leave it out"},
		{optional(order), `"None"`, "x is optional, so leave it out"},
		{optional(integer), `""`, "x is optional, so leave it out"},
		{optional(`{"type":"array","minItems":1}`), `[]`, "x is optional, so leave it out"},
		{withX(nullable), `0`, "x is optional, so give null"},
		{withX(`{"anyOf":[` + optional(order) + `,{"type":"null"}]}`), `{"x":""}`, "x.x is optional"},
		{optional(order), `"null"`, "{} "},
		{withX(`{"type":["string","null"],"enum":["age",null]}`), `"null"`, `{"x":null}`},
		{optional(text), `""`, `{"x":""}`},
		{optional(text), `"null"`, `{"x":"null"}`},
		{withX(`{"type":"boolean"}`), `"True"`, `{"x":true}`},
		{withX(`{"allOf":[` + optional(integer) + `]}`), `"{\"x\":1}"`, `{"x":{"x":1}}`},
	} {
		if mended, _, err := check(t, c.schema, `{"x":`+c.given+`}`); !strings.Contains(fmt.Sprint(mended, " ", err), c.want) {
			t.Errorf("%s for %s gives %s and %v, want %s", c.given, c.schema, mended, err, c.want)
		}
	}
	for schema, given := range map[string]string{withX(order): `""`, optional(order): `"size"`} {
		if _, _, err := check(t, schema, `{"x":`+given+`}`); err == nil || strings.Contains(err.Error(), "optional") {
			t.Errorf("%s for %s gives %v", given, schema, err)
		}
	}
}
