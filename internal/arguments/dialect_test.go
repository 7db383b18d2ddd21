package arguments

import (
	"testing"

	"loupe/internal/jsonutil"
)

func TestSchemasFromElsewhereValidate(t *testing.T) {
	const exclusive = `"properties":{"a":{"minimum":0,"exclusiveMinimum":true}}}`
	for _, c := range []struct{ schema, good, bad string }{
		{`{"$schema":"http://json-schema.org/draft-04/schema#","required":[],` + exclusive, `1`, `0`},
		{`{"$schema":"http://json-schema.org/draft-07/schema#",` + exclusive, `1`, `0`},
		{`{` + exclusive, `1`, `0`},
		{`{"properties":{"a":{"items":[{"type":"integer"}]}}}`, `[1]`, `["x"]`},
		{`{"properties":{"a":{"$ref":"#/definitions/n"}},"definitions":{"n":{"type":"integer","required":true}}}`, `1`, `"x"`},
		{`{"properties":{"a":{"type":"string","enum":["x"],"nullable":true}}}`, `null`, `"y"`},
		{`{"properties":{"a":{"$ref":"#/$defs/n","nullable":true}},"$defs":{"n":{"type":"integer"}}}`, `null`, `"x"`},
		{`{"properties":{"a":{"properties":{"required":{"type":"integer"}}}}}`, `{"required":1}`, `{"required":"x"}`},
	} {
		document, _ := jsonutil.Decode([]byte(c.schema))
		schema, err := compile(document)
		if err != nil {
			t.Errorf("%s: %v", c.schema, err)
			continue
		}
		good, _ := Parse(`{"a":` + c.good + `}`)
		bad, _ := Parse(`{"a":` + c.bad + `}`)
		if schema.Validate(good) != nil || schema.Validate(bad) == nil {
			t.Errorf("%s must take %s and refuse %s", c.schema, c.good, c.bad)
		}
	}
}
