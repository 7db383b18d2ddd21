package lint

import (
	"fmt"
	"strings"
	"testing"

	"loupe/core/schema"
	"loupe/internal/lint/sourcemap"
	"loupe/internal/project"
)

const gemini = "https://generativelanguage.googleapis.com/v1beta/openai"

func toolOf(name, description, properties string) Tool {
	return Tool{Function: schema.Function{Name: name, Description: description, Parameters: []byte(`{"type":"object","properties":{` + properties + `}}`)}}
}

// taking is a good tool with one described parameter, x.
func taking(keywords string) Tool {
	return toolOf("ship_parcel", "Sends a parcel.", `"x":{"description":"It.",`+keywords+`}`)
}

func strict(t Tool) Tool { t.Strict = true; return t }

func summary(baseURL string, tools ...Tool) string {
	var lines []string
	for _, f := range Check(tools, &project.Model{BaseURL: baseURL}) {
		lines = append(lines, fmt.Sprintf("%s %s: %s %s", f.Severity, f.Rule, f.Message, f.Fix))
	}
	return strings.Join(lines, "\n")
}

func TestEachFaultDrawsOneFinding(t *testing.T) {
	stray := toolOf("ship_parcel", "Sends.", `"weight":{"enum":["a"]},"address":{"enum":["b"]}`)
	stray.Strays = []sourcemap.Entry{{Name: "addr"}}
	for want, got := range map[string]string{
		"warning vague-name: The name getData2":       summary("", toolOf("getData2", "Reads.", "")),
		"warning no-description: ship_parcel":         summary("", toolOf("ship_parcel", " ", "")),
		"hint no-parameter-description: to[].zip has": summary("", toolOf("ship", "Sends.", `"to":{"type":"array","items":{"type":"object","properties":{"zip":{"type":"string"}}}}`)),
		"If it means address":                         summary("", stray),
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want one finding that holds %q", got, want)
		}
	}
}

func TestGoodToolsDrawNothing(t *testing.T) {
	for _, baseURL := range []string{"", gemini} {
		if got := summary(baseURL,
			toolOf("add", "Add two numbers and return the result.", `"a":{"type":"number","description":"A term."}`),
			toolOf("subtract", "Subtract two numbers and return the result.", ""),
			toolOf("get_weather", "Get the current weather for a city.", `"unit":{"anyOf":[{"type":"string","enum":["C","F"]},{"type":"null"}]}`),
			toolOf("get_forecast", "Get the weather forecast for a city.", `"not":{"type":"object","description":"Keywords as names.","default":{"allOf":1}}`),
			toolOf("celsius_to_kelvin", "Converts Celsius to Kelvin.", ""),
			toolOf("kelvin_to_celsius", "Converts Kelvin to Celsius.", ""),
			toolOf("get_user", "Reads one user by id.", ""),
			toolOf("get_users", "Lists everyone. For one, use get_user.", ""),
			toolOf("search", "查找网页。", ""),
		); got != "" {
			t.Error(got)
		}
	}
}

func TestManyTools(t *testing.T) {
	var tools []Tool
	for i := range 512 {
		tools = append(tools, toolOf(fmt.Sprint("open_door_", 100+i), fmt.Sprintf("Opens door %d.", i), ""))
	}
	for count, want := range map[int]int{20: 0, 21: 1, 128: 1, 129: 0} { // the agent warns of 129
		if got := Check(tools[:count], nil); len(got) != want {
			t.Errorf("%d tools draw %v", count, got)
		}
	}
}
