package demo

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
)

type booking struct {
	Guests int      `json:"guests"`
	Meal   string   `json:"meal" jsonschema:"enum=lunch,enum=dinner"`
	Window bool     `json:"window,omitempty"`
	Names  []string `json:"names,omitempty"`
}

var tools = tool.List{
	tool.Must(tool.New("get_weather", "Reports the forecast for a city.", func(city string) string { return "mild in " + city }, "city")),
	tool.Must(tool.New("multiply", "Multiplies two numbers.", func(a, b float64) float64 { return a * b }, "a", "b")),
	tool.Must(tool.New("word_count", "Counts the words in a text.", func(text string) map[string]int {
		return map[string]int{"words": len(strings.Fields(text))}
	}, "text")),
	tool.Must(tool.New("book_table", "Books a table.", func(booking) error { return fmt.Errorf("the *kitchen* is closed") })),
	tool.Must(tool.New("track_parcel", "Finds a parcel.", func(code string) string { return code }, "code")),
	tool.Must(tool.New("read_page", "Reads a web page.", func(url string) string { return url }, "url")),
}

func play(t *testing.T, a *agent.Agent, prompt string) (calls, answer string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		a.Model = Model()
		result, err := a.Run(context.Background(), agent.Input{Prompt: prompt})
		if err != nil {
			t.Fatal(err)
		}
		var turns []string
		for _, event := range result.Log {
			if reply, ok := event.(*agent.ModelRequestCompleted); ok && reply.Message.Calls != nil {
				var made []string
				for _, call := range reply.Message.Calls {
					made = append(made, call.Name+call.Arguments)
				}
				turns = append(turns, strings.Join(made, " "))
			}
		}
		calls, answer = strings.Join(turns, " | "), result.Content
	})
	return calls, answer
}

func TestItPicksAndFillsByThePrompt(t *testing.T) {
	for _, c := range []struct{ prompt, calls, answer string }{
		{"What is the forecast for New York?", `get_weather{"city":"New York"}`, "mild in New York"},
		{"weather in bergen", `get_weather{"city":"bergen"}`, "mild in bergen"},
		{"Weather in Oslo, Lima and Rome", `get_weather{"city":"Oslo"} get_weather{"city":"Lima"} get_weather{"city":"Rome"}`, "mild in Rome"},
		{"What's 1,500 * -2.5?", `multiply{"a":1500,"b":-2.5}`, "-3750"},
		{`How many words are in "salt and pepper. Then more"?`, `word_count{"text":"salt and pepper. Then more"}`, "**words**: 5"},
		{"Book dinner for 4 by the window", `book_table{"guests":4,"meal":"dinner","window":true}`, `failed: the \*kitchen\* is closed`},
		{"Track XK-42b and get the weather in Oslo", `track_parcel{"code":"XK-42b"} get_weather{"city":"Oslo"}`, "XK-42b"},
		{"Read https://example.com/a?b=1, then multiply 2 by 3", `read_page{"url":"https://example.com/a?b=1"} | multiply{"a":2,"b":3}`, "returned: 6"},
		{"Count the words: Rain fell and fell. Then the weather turned", `word_count{"text":"Rain fell and fell. Then the weather turned"}`, "**words**: 8"},
		{"How many words are in this text? One word. Two words!", `word_count{"text":"One word. Two words!"}`, "**words**: 4"},
		{"Count the words\n\nShe said \"go\".\nWe went.", `word_count{"text":"She said \"go\".\nWe went."}`, "**words**: 5"},
		{"Weather in Oslo and Lima, one at a time", `get_weather{"city":"Oslo"} | get_weather{"city":"Lima"}`, "mild in Lima"},
		{"The weather of two large towns", `get_weather{"city":"EXAMPLE1"} get_weather{"city":"EXAMPLE2"}`, "mild in EXAMPLE2"},
		{"Track 2 parcels one by one", `track_parcel{"code":"EXAMPLE1"} | track_parcel{"code":"EXAMPLE2"}`, "are placeholders"},
		{"Track parcel 7 status", `track_parcel{"code":"7"}`, "returned: 7"},
		{"Book lunch for 3 guests", `book_table{"guests":3,"meal":"lunch"}`, "failed"},
		{"Track AB1 and CD2 and their weather", `track_parcel{"code":"AB1"} track_parcel{"code":"CD2"} get_weather{"city":"AB1"} get_weather{"city":"CD2"}`, "mild in CD2"},
		{"Sing me a song", "", "shares none with `get_weather`"},
	} {
		calls, answer := play(t, &agent.Agent{Tools: tools}, c.prompt)
		if calls != c.calls || !strings.Contains(answer, c.answer) || !strings.Contains(answer, "Simulated") {
			t.Errorf("%s\ncalls  %s\nwant   %s\nanswer %s", c.prompt, calls, c.calls, answer)
		}
	}
}

func TestItHeedsToolChoice(t *testing.T) {
	for choice, want := range map[string]string{"none": "", "track_parcel": `track_parcel{"code":"Oslo"}`} {
		if calls, _ := play(t, &agent.Agent{Tools: tools, Settings: chat.Settings{ToolChoice: choice}}, "Weather in Oslo?"); calls != want {
			t.Errorf("with %s: %s, want %s", choice, calls, want)
		}
	}
}

func TestItFillsASchemaThatThePromptSaysNothingOf(t *testing.T) {
	type node struct {
		Label    string `json:"label"`
		Weight   int    `json:"weight" jsonschema:"minimum=3"`
		Children []node `json:"children"`
	}
	plant := tool.Must(tool.New("plant", "", func(root node, _ [2]int) string { return "planted " + root.Label }, "root", "at"))
	if _, answer := play(t, &agent.Agent{Tools: tool.List{plant}}, "plant oaks"); !strings.Contains(answer, "planted oaks") {
		t.Errorf("the answer is %s", answer)
	}
}

func TestItSaysWhatALimitLeftUndone(t *testing.T) {
	calls, answer := play(t, &agent.Agent{Tools: tools, ToolCallLimit: new(2)}, "Track six parcels in turn")
	if strings.Count(calls, "|") != 2 || !strings.Contains(answer, "leaves 3 unmade") {
		t.Errorf("calls %s\nanswer %s", calls, answer)
	}
}

func TestItCitesResultsThatHaveAnAddress(t *testing.T) {
	const hits = `[{"title":"A [draft]","url":"https://a.test/x_(y)"},{"link":"https://b.test/"},{"title":"C","url":"javascript:c()"}]`
	for result, want := range map[string]string{
		hits:                                 "\n\n- [A \\[draft\\]](<https://a.test/x_(y)>)\n- [https://b.test/](<https://b.test/>)",
		`{"note":"old","hits":` + hits + `}`: "- **note**: old\n- **hits**:\n  - [A \\[draft\\]](<https://a.test/x_(y)>)\n  - [https://b.test/](<https://b.test/>)",
	} {
		if got := describe("find", result); !strings.HasSuffix(got, want) {
			t.Errorf("%s\nis told as\n%s", result, got)
		}
	}
}

func TestItQuotesAMembersAnswer(t *testing.T) {
	team := &agent.Agent{Members: []*agent.Agent{{Name: "Scout", Tools: tools, Model: Model()}}}
	if _, answer := play(t, team, "Ask the scout about the weather in Oslo"); !strings.HasSuffix(answer, "\n\n> `get_weather` returned: mild in Oslo") {
		t.Errorf("the answer is %s", answer)
	}
}
