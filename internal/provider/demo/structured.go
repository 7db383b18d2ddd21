package demo

import (
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// simulatedText fills a field for which there is nothing, and so labels the answer.
const simulatedText = "simulated"

// structured makes a final answer fit the request's output schema, if it has one. A field takes
// what the calls had or returned under its name, or else a number from their results or the prompt.
func structured(r reply, request gjson.Result) reply {
	schema := request.Get("response_format.json_schema.schema")
	// A correction ends with the schema, and is no prompt for more calls.
	corrected := strings.HasSuffix(request.Get("messages.@reverse.0.content").Str, schema.Raw)
	if !schema.Exists() || r.calls != nil && !corrected {
		return r
	}
	var results, prompts []string
	known := map[string]gjson.Result{}
	for _, message := range request.Get("messages").Array() {
		content := message.Get("content").Str
		switch message.Get("role").Str {
		case "user":
			prompts = append(prompts, content)
		case "tool":
			results = append(results, content)
			noteFields(known, content)
		}
		for _, written := range message.Get("tool_calls.#.function.arguments").Array() {
			noteFields(known, written.Str)
		}
	}
	said := strings.Join(append(results, prompts...), "\n")
	f := newFiller(gjson.Parse(`{"parameters":`+schema.Raw+`}`), said[:min(len(said), maxPromptBytes)])
	f.prompt, f.texts = simulatedText, nil
	answer := jsonutil.ParseObject([]byte(f.value("", schema, 0)))
	for name, property := range schema.Get("properties").ForEach {
		if value, ok := known[name.Str]; ok && isOfKind(value, kindOf(property)) && !property.Get("enum").Exists() {
			answer.Set(name.Str, []byte(value.Raw))
		}
	}
	return reply{text: string(answer.JSON())}
}

func noteFields(known map[string]gjson.Result, text string) {
	if object := gjson.Parse(text); object.IsObject() && gjson.Valid(text) {
		for name, value := range object.ForEach {
			known[name.Str] = value
		}
	}
}

func isOfKind(value gjson.Result, kind string) bool {
	switch value.Type {
	case gjson.String:
		return kind == "string"
	case gjson.Number:
		return kind == "number" || kind == "integer" && !strings.ContainsAny(value.Raw, ".eE")
	}
	return value.IsBool() && kind == "boolean"
}
