package gotype_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"loupe/internal/gotype"
)

func TestWhatOnlyASourceReaderSees(t *testing.T) {
	unit := &gotype.Type{Kind: reflect.String, Name: "Unit", Doc: "A unit.", Constants: []json.RawMessage{[]byte(`"c"`), []byte(`"f"`)}}
	signature, err := gotype.Func{Params: []gotype.Field{{Name: "from", Type: unit}, {Name: "to", Type: unit, Comment: "Target."}}}.Signature()
	if err != nil {
		t.Fatal(err)
	}
	got, err := signature.Build()
	want := `{"type":"object","properties":{"from":{"type":"string","description":"A unit.","enum":["c","f"]},` +
		`"to":{"type":"string","description":"Target.","enum":["c","f"]}},"required":["from","to"]}`
	if err != nil || string(got.Parameters) != want {
		t.Errorf("got %s, %v", got.Parameters, err)
	}
}
