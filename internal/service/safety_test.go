package service

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/host"
)

const plantedKey = "sk-planted0123456789planted"

// handled returns a request's events and then its answer, for a project with these keys.
func handled(t *testing.T, method, keys string) string {
	t.Helper()
	var out strings.Builder
	params := fmt.Appendf(nil, `{"project": {"version": 1, %s}}`, keys)
	answer := New(Engine(), Workbench()).Handle(host.With(t.Context(), &choosingHost{}), method, params, func(list []byte, _ bool) { out.Write(list) })
	return out.String() + string(answer)
}

func TestAMisspeltGuardIsAnErrorWithAFix(t *testing.T) {
	for agent, want := range map[string]string{
		`{"tool_options": {"wipe": {"requires_confirmaton": true}}}`:                           "requires_confirmaton requires_confirmation",
		`{"tool_options": {"wippe": {"requires_confirmation": true}}}`:                         "wippe wipe",
		`{"excluded_tools": ["wipe"]}`:                                                         "excluded_tools exclude_tools",
		`{"members": [{"tools": ["wipe"], "exclude_tools": ["wip"]}], "tools": ["wipe"]}`:      "wip wipe",
		`{"tools": [{"toolkit": "CalculatorTools", "options": {"exclude_tools": ["divde"]}}]}`: "divde divide",
		`{"tools": [{"toolkit": "CalculatorTools", "options": {"exclude_tool": ["add"]}}]}`:    "exclude_tool exclude_tools",
	} {
		described := gjson.Get(handled(t, "describe", `"source": {"language": "go", "code": "func Wipe() {}"}, "agent": `+agent), "result")
		fix := described.Get(`diagnostics.#(severity=="error").fix`)
		if got := fix.Get("from").Str + " " + fix.Get("to").Str; got != want || described.Get("tools.0.function.name").Str != "wipe" {
			t.Errorf("%s gives %.600s", agent, described.Raw)
		}
	}
}

func TestAKeyInTheProjectIsInNoEventOrExport(t *testing.T) {
	inEvents := handled(t, "run", `"prompt": "Use `+plantedKey+`.", "agent": {"instructions": "`+plantedKey+`"}`)
	if strings.Contains(inEvents, plantedKey) || !strings.Contains(inEvents, "Use [key].") {
		t.Errorf("the events are %s", inEvents)
	}
	for _, keys := range []string{
		`"source": {"language": "go", "code": "func A() {}\nconst key = \"` + plantedKey + `\""}`,
		`"model": {"base_url": "https://models.example/v1?key=planted0123456789", "id": "m"}`,
		`"agent": {"dependencies": {"api_key": "planted0123456789planted"}}`,
	} {
		if answer := handled(t, "export", keys); strings.Contains(answer, "planted") {
			t.Errorf("%s is exported as %s", keys, answer)
		}
	}
}

func TestAnInvalidSchemaIsNotedOnImport(t *testing.T) {
	answer, _ := New().importTools(t.Context(), request{params: []byte(`{"text": ` + strconv.Quote(`[{"name": "pay", "parameters": {"properties": {"amount": {"maximum": "1500"}}}}]`) + `}`)})
	found, _ := answer.(Imported)
	if len(found.Tools) != 1 || !strings.Contains(strings.Join(found.Notes, ""), "amount.maximum: got string, want number") {
		t.Errorf("got %+v", found)
	}
}
