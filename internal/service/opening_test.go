package service

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheOpeningIsTheFirstRequestOfARun(t *testing.T) {
	project := goProject(finders(2))
	project["model"], project["prompt"] = map[string]string{"api": "local"}, "Find it."
	project["agent"] = map[string]any{"instructions": "Be brief.", "exclude_tools": []string{"find0"}}
	params := map[string]any{"project": project}
	opening := gjson.Get(gjson.GetBytes(answerOf(t, "opening", params), "body").Str, "[model,messages.#.content,tools.#.function.name]")
	if want := `["granite-4.0-350m",["Be brief.","Find it."],["find1"]]`; opening.Raw != want {
		t.Errorf("it has %s, want %s", opening, want)
	}
}
