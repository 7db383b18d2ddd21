package lint

import (
	"slices"
	"strings"
	"testing"

	"loupe/core/schema"
	"loupe/internal/project"
)

func rooted(parameters string) Tool {
	return Tool{Function: schema.Function{Name: "ship_parcel", Description: "Sends a parcel.", Parameters: []byte(parameters)}}
}

// closed is a tool with one parameter, in strict form.
func closed(keywords string) Tool {
	return strict(rooted(`{"type":"object","properties":{"x":{"description":"It.",` + keywords + `}},"required":["x"],"additionalProperties":false}`))
}

func TestWhatMakesAProviderRefuseTheRequest(t *testing.T) {
	const openAI, llama = "https://api.openai.com/v1", "http://localhost:8081/v1"
	deep := `"type":"string"`
	for range 10 {
		deep = `"type":"object","additionalProperties":false,"required":["x"],"properties":{"x":{"description":"It.",` + deep + `}}`
	}
	for _, c := range []struct {
		baseURL string
		tool    Tool
		want    string
	}{
		{"", taking(`"type":["array","null"]`), "warning refused: ship_parcel.x: OpenAI and Gemini's Chat Completions refuse the whole request for an array with no items."},
		{"", rooted(`{"type":"object"}`), "warning refused: ship_parcel: OpenAI refuses the whole request for parameters without properties."},
		{"", rooted(`{"properties":{}}`), `without "type": "object"`},
		{"", rooted(`{"type":"object","properties":{},"anyOf":[{"required":[]}]}`), "OpenAI and Anthropic refuse the whole request for anyOf at the top"},
		{"", taking(`"type":"string","pattern":"^(?<!x)$"`), "OpenAI, Groq and llama.cpp refuse the whole request for a pattern with lookahead"},
		{"", taking(`"type":"string","pattern":"^[(?=]\\(?!\\\\d[\\\\d]$"`), ""},
		{"", taking(`"type":"string","pattern":"^[a\\d]$"`), "warning refused: ship_parcel.x: llama.cpp refuses"},
		{openAI, taking(`"type":"string","pattern":"a"`), "hint refused: ship_parcel.x: llama.cpp refuses"},
		{llama, taking(`"type":"string","pattern":"a"`), "warning refused"},
		{"", taking(`"type":"str"`), "ship_parcel.x: Anthropic and Groq refuse the whole request for an invalid value for type"},
		{"", taking(`"type":"number","exclusiveMinimum":true`), "an invalid value for exclusiveMinimum"},
		{"", taking(`"$ref":"#/$defs/gone"`), "a $ref that leads to nothing"},
		{"", rooted(`{"type":"object","properties":{"x":{"$ref":"#/definitions/a.b~1c"}},"definitions":{"a.b/c":{"type":"string"}}}`), ""},
		{"", toolOf("ship", "Sends.", `"ids[]":{"type":"string","description":"It."}`), "Anthropic and Gemini's Chat Completions refuse the whole request for this name"},

		{"", closed(`"type":"string"`), ""},
		{"", closed(`"type":["object","null"],"properties":{}`), "warning strict: ship_parcel.x: OpenAI and Anthropic refuse the whole request for an object that is not closed in a strict tool."},
		{"", closed(`"type":"array","items":{"type":"string"},"uniqueItems":true`), "for uniqueItems in a strict tool"},
		{"", closed(`"type":"integer","minimum":1`), "hint strict: ship_parcel.x: Anthropic refuses"},
		{"", closed(`"title":"X"`), "a value of any type"},
		{"", closed(deep), "more than 10 levels"},
		{"", closed(`"type":"string","enum":[` + strings.Repeat(`"a",`, 1000) + `"b"]`), "more than 1000 enum values"},
		{"", taking(`"type":"string","format":"uri"`), "hint strict: x: OpenAI's strict mode would refuse the format uri"},

		{gemini, taking(`"type":"integer","enum":[1,2]`), "warning gemini: ship_parcel.x: Gemini's Chat Completions may refuse"},
		{"", taking(`"type":"integer","enum":[1,2]`), ""},
		{gemini, taking(`"type":["string","null"]`), "a list of types"},
		{gemini, toolOf("3d_print", "Prints.", ""), "starts with a digit"},
	} {
		if got := summary(c.baseURL, c.tool); !strings.Contains(got, c.want) || strings.Contains(got, "\n") || c.want == "" && got != "" {
			t.Errorf("%.200s draws %q, want one finding that holds %q", c.tool.Parameters, got, c.want)
		}
	}
}

func TestEachProviderMarksWithASource(t *testing.T) {
	const tree = `{"type":"object","properties":{"n":{"type":"number","minimum":1,"default":2},"tags":{"type":"array","items":{"type":"string","maxLength":3}},` +
		`"child":{"$ref":"#"}},"required":["n","tags","child"],"additionalProperties":false}`
	want := map[string]string{
		"OpenAI": "", "Groq": "", "Anthropic": "refused minimum, refused maxLength, refused $ref", "Gemini": "ignored strict, ignored default, ignored maxLength, refused $ref",
		"llama.cpp": "ignored minimum", "Ollama": "ignored additionalProperties, ignored strict, ignored minimum, ignored default, ignored $ref",
		"Gemini's Chat Completions": "refused additionalProperties, refused $ref",
	}
	for i, marks := range Marks(strict(rooted(tree)).Function) {
		var got []string
		for _, mark := range marks {
			got = append(got, string(mark.Effect)+" "+mark.Keyword)
		}
		p := Providers[i]
		if strings.Join(got, ", ") != want[p.Title] || slices.ContainsFunc(marks, func(m Mark) bool { return m.Source.URL == "" }) {
			t.Errorf("%s marks %v", p.Title, marks)
		}
		if !p.Serves(p.Model()) {
			t.Errorf("%s does not serve its own model", p.Title)
		}
	}
}

func TestARefusalIsTracedToItsToolAndKeyword(t *testing.T) {
	tools := []schema.Function{
		toolOf("ship", "", `"zip":{"type":"string"}`).Function,
		toolOf("read", "", `"paths":{"type":"array"},"a b":{"type":"string"}`).Function,
		toolOf("mail", "", `"to":{"type":"string","pattern":"^(?!-)[a-z]$"}`).Function,
	}
	for message, want := range map[string]string{
		"Invalid schema for function 'read': In context=('properties', 'paths'), array schema missing items.": "keyword items in read.paths",
		"Invalid JSON schema: regex lookaround is not supported. Found at $.properties.to.pattern":            "keyword pattern in mail.to",
		"Failed to initialize samplers: failed to parse grammar":                                              "keyword pattern in mail.to",
		"tools.1.custom.input_schema.properties: Property keys should match pattern":                          "keyword properties in read.a b",
		"* GenerateContentRequest.tools[0].function_declarations[1].parameters.properties[paths].items: gone": "keyword items in read.paths",
		"tools.0.custom.input_schema: something new":                                                          "the tool ship",
		"tools.99999999999999999999.custom: odd":                                                              "",
		"max_tokens is too large":                                                                             "",
		"tool call validation failed: parameters for tool read did not match schema":                          "",
	} {
		if got := blame(tools, message, "", &project.Model{}); !strings.Contains(got, want) || strings.Contains(got, "\n") || want == "" && got != "" {
			t.Errorf("%s\ngives %q, want %q", message, got, want)
		}
	}
}
