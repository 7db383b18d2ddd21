package goexport_test

import (
	"strings"
	"testing"
)

func TestATypesOutputSchemaIsWrittenOut(t *testing.T) {
	const code = "type Bill struct {\n\tTotal int // In cents.\n}"
	answer, _ := newPlayground().ask(t, "export", projectOf(code, "http://model.test/v1", `"agent":{"output_schema":"Bill"}`), "")
	const want = "a.Settings.OutputSchema = `" + `{"type":"object","title":"Bill","properties":{"Total":{"type":"integer","description":"In cents."}},"required":["Total"]}` + "`"
	if main := answer.Get(`result.files.#(name=="main.go").text`).Str; !strings.Contains(main, want) {
		t.Errorf("got %s", answer.Raw)
	}
}
