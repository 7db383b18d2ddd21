package experiment

import (
	"encoding/json"
	"strings"
	"testing"

	"loupe/internal/arguments"
	"loupe/internal/project"
)

var anything, _ = arguments.NewChecker([]byte(`{}`))

func TestJudge(t *testing.T) {
	v := &Prepared{
		Tools: []OfferedTool{{Name: "new", Key: "old"}, {Name: "any", Key: "any"}},
		Framing: Framing{ToolsJSON: `[{"name": "new", "parameters": {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}},
			{"name": "any", "parameters": {}}]`},
	}
	const both = `"calls": [{"tool": "any"}, {"tool": "any", "arguments": {"id": 1}}]`
	for _, c := range [][3]string{ // what is expected, the reply's calls, and the outcome
		{`"tool": "old"`, `new={"id": 1}`, Right},
		{`"tool": "old"`, `new={"id": 1, "unknown": null}`, Right},
		{`"tool": "old"`, `old={"id": 1}`, WrongChoice},
		{`"tool": "old"`, ``, WrongChoice},
		{`"tool": "old"`, `new={"id": 1};any={}`, WrongChoice},
		{`"tool": "old"`, `new={"id": 1};new={"id": 1}`, WrongChoice},
		{`"tool": "old"`, `new={}`, WrongArguments},
		{`"tool": "old"`, `new={"id": "1"}`, WrongArguments},
		{`"tool": "old"`, `new={"id": 1, "unknown": 1}`, WrongArguments},
		{`"tool": "any"`, `any={`, WrongArguments},
		{`"tool": null`, ``, Right},
		{`"calls": []`, `any={}`, WrongChoice},
		{`"tool": "any", "arguments": {"a": {"x": null, "y": [1, "é"]}}`, `any={"more": 1, "a": {"y": [1.0, "\u00e9"], "x": null}}`, Right},
		{`"tool": "any", "arguments": null`, `any={"id": 1}`, Right},
		{`"tool": "any", "arguments_json": "{\"id\": 9007199254740993}"`, `any={"id": 9007199254740992}`, WrongArguments},
		{`"tool": "any", "arguments": {"id": 5}`, `any={"id": "5"}`, WrongArguments},
		{`"tool": "any", "arguments": {"id": "5"}`, `any={"id": ["5"]}`, WrongArguments},
		{`"tool": "any", "arguments": {"id": null}`, `any={}`, WrongArguments},
		{both, `any={"id": 1};any={"id": 2}`, Right},
		{both, `any={"id": 2};any={"id": 1}`, Right},
		{both, `any={"id": 2};any={"id": 2}`, WrongArguments},
		{both, `any={"id": 1}`, WrongChoice},
		{`"calls": [{"tool": "old"}, {"tool": "any"}]`, `any={};new={"id": 1}`, Right},
	} {
		var given project.Case
		if err := json.Unmarshal([]byte(`{"prompt": "Go.", `+c[0]+`}`), &given); err != nil {
			t.Fatal(err)
		}
		trial := &Trial{}
		for call := range strings.SplitSeq(c[1], ";") {
			if name, written, ok := strings.Cut(call, "="); ok {
				trial.Calls = append(trial.Calls, TrialCall{name, written})
			}
		}
		if outcome, _, reason := judge(v, &review([]project.Case{given}, []*Prepared{v})[0], trial); outcome != c[2] || (reason == "") != (outcome == Right) {
			t.Errorf("%q: %s (%s)", c, outcome, reason)
		}
	}
}
