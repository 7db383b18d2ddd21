package arguments

import (
	"strings"
	"testing"

	"loupe/internal/cost"
	"loupe/internal/jsonutil"
)

// tree is a schema that contains itself.
const tree = `{"type":"object","properties":{"x":{"$ref":"#/$defs/T"}},"$defs":{"T":{"anyOf":[` + integer + `,{"type":"array","items":{"$ref":"#/$defs/T"}}]}}}`

func FuzzCheck(f *testing.F) {
	f.Add(withX(nullable), `{"x":"5","y":null}`)
	f.Add(withX(`{"type":"array","prefixItems":[`+text+`],"items":{"enum":[1,true]}}`), `{"x":"[1.50,\"1e0\",\"true\"]"}`)
	f.Add(`{"type":"object","properties":{"a":`+integer+`},"additionalProperties":{"oneOf":[`+text+`,{"type":"object"}]}}`, `{"a":null,"b":-0}`)
	f.Add(tree, `{"x":[1,["2",[3.0]]]}`)
	f.Fuzz(func(t *testing.T, schema, text string) {
		given, unreadable := Parse(text)
		checker, err := NewChecker([]byte(schema))
		if err != nil || unreadable != nil {
			return
		}
		acceptable := checker.schema.Validate(given) == nil
		mended, _, err := checker.Check(given, false)
		if err != nil {
			if acceptable && !strings.Contains(err.Error(), "is not a parameter") {
				t.Fatalf("the schema accepts what Check refuses: %v", err)
			}
			return
		}
		again, changes, err := checker.Check(mended, false)
		if err != nil || changes != nil || string(jsonutil.Must(again)) != string(jsonutil.Must(mended)) {
			t.Fatalf("%s was mended again to %s: %q, %v", jsonutil.Must(mended), jsonutil.Must(again), changes, err)
		}
	})
}

func TestCheckingCostsTheSameForEachValue(t *testing.T) {
	for name, given := range map[string]func(size int) string{
		"mended":  func(size int) string { return `{"x":[` + strings.Repeat(`"1",`, size) + `1]}` },
		"refused": func(size int) string { return `{"x":[` + strings.Repeat(`{},`, size) + `1]}` },
	} {
		costOf := func(size int) int { return cost.Allocated(func() { _, _, _ = check(t, tree, given(size)) }) }
		if short, long := costOf(200), costOf(2000); long > 15*short {
			t.Errorf("%s: 200 take %d bytes, and 2000 take %d", name, short, long)
		}
	}
}
