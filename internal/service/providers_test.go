package service

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/host"
)

func TestMarksPointIntoWhatEachProviderIsSent(t *testing.T) {
	const tool = `{"name":"mail","strict":true,"parameters":{"type":"object","additionalProperties":false,"required":["to"],` +
		`"properties":{"to":{"type":"string","pattern":"^(?!<)$","minLength":2}}}}`
	views := describeGo(t, "providers", "", `"model":{"base_url":"http://localhost:11434/v1"},"imported_tools":[`+tool+`]`)
	want(t, views, "#(in_use==true)#.title", `["Ollama"]`)
	for _, view := range views.Array() {
		sent, marks := gjson.Parse(view.Get("tools.0.json").Str), view.Get(`tools.0.marks.#(keyword!="strict")#`).Array()
		for _, mark := range marks {
			if pointer := mark.Get("pointer").Str; !strings.HasSuffix(pointer, mark.Get("keyword").Str) || !sent.Get(strings.ReplaceAll(pointer[1:], "/", ".")).Exists() {
				t.Errorf("%s: %s is not in %s", view.Get("title"), pointer, sent.Raw)
			}
		}
		if len(marks) == 0 {
			t.Errorf("%s marks nothing", view.Get("title"))
		}
	}
}

func TestTheSimulatedModelAnswersInTheOutputSchema(t *testing.T) {
	const schema = `{"type":"object","properties":{"result":{"type":"number"},"note":{"type":"string"},"mood":{"enum":["calm"]}},"required":["result","note","mood"]}`
	const request = `{"project":{"version":1,"prompt":"Look up order A1.","agent":{"output_schema":` + schema + `},` +
		`"imported_tools":[{"name":"look_up_order","parameters":{"type":"object","properties":{}},"result":"{\"result\":2.5}"}]}}`
	var last gjson.Result
	New(Engine()).Handle(host.With(t.Context(), &pythonHost{t: t}), "run", []byte(request), func(events []byte, _ bool) { last = gjson.GetBytes(events, "@reverse.0") })
	want(t, last, "content", `{"result":2.5,"note":"simulated","mood":"calm"}`)
}
