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
	const inOrder = `"whole_run": true, "calls": [{"tool": "any"}, {"tool": "old"}]`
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
		{`"tool": "old", "alternatives": [[{"tool": "any"}], []]`, ``, Right},
		{`"tool": "old", "alternatives": [[{"tool": "any", "arguments": {"a": 1}}]]`, `any={"a": 2}`, WrongArguments},
		{`"tool": "any", "arguments": {"a": 1}, "alternatives": [[{"tool": "any", "arguments": {"a": 2}}]]`, `any={"a": 2}`, Right},
		{`"tool": "old", "alternatives": [[{"tool": "any"}]]`, `any={};new={"id": 1}`, WrongChoice},
		{`"tool": "any", "other_calls": true`, `new={"id": 1};any={}`, Right},
		{`"tool": "any", "other_calls": true`, `new={};any={}`, WrongArguments},
		{`"tool": "any", "other_calls": true`, `invented={};any={}`, WrongChoice},
		{`"tool": "any", "other_calls": true, "forbidden": ["old"]`, `any={};new={"id": 1}`, Forbidden},
		{`"tool": "any", "forbidden": ["old"]`, `any={};any={}`, WrongChoice},
		{`"forbidden": ["old"]`, `any={}`, Right},
		{`"forbidden": ["new"]`, `old={}`, Forbidden},
		{inOrder, `any={};|new={"id": 1}`, Right},
		{inOrder, `new={"id": 1};any={}`, Right},
		{inOrder, `new={"id": 1};|any={}`, WrongChoice},
		{inOrder + `, "other_calls": true`, `new={"id": 1};|any={};|new={"id": 1}`, Right},
		{`"tools": [{"name": "own"}], "tool": "own"`, `own={}`, Right},
	} {
		var given project.Case
		if err := json.Unmarshal([]byte(`{"prompt": "Go.", `+c[0]+`}`), &given); err != nil {
			t.Fatal(err)
		}
		trial := &Trial{}
		for call := range strings.SplitSeq(c[1], ";") {
			call, isNextTurn := strings.CutPrefix(call, "|")
			if isNextTurn {
				trial.turns++
			}
			if name, written, ok := strings.Cut(call, "="); ok {
				trial.Calls = append(trial.Calls, TrialCall{name, written, trial.turns})
			}
		}
		if outcome, _, reason := judge(v, &review([]project.Case{given}, []*Prepared{v})[0], trial); outcome != c[2] || (reason == "") != (outcome == Right) {
			t.Errorf("%q: %s (%s)", c, outcome, reason)
		}
	}
}

func TestMatchers(t *testing.T) {
	for _, c := range [][3]string{ // the rules, the arguments that pass them, and those that do not
		{`{"like": "New York, NY"}`, `{"a":"new-york ny"}`, `{"a":"York"};{}`},
		{`{"contains": "paris"}`, `{"a":"To PARIS"}`, `{"a":["paris"]}`},
		{`{"regex": "^A\\d$"}`, `{"a":"A1"}`, `{"a":"A12"};{"a":1}`},
		{`{"min": 1, "max": 2.5}`, `{"a":1.0};{"a":2.5}`, `{"a":0};{"a":3};{"a":"2"}`},
		{`{"one_of": [null, [{"$match": {"min": 1}}]], "optional": true}`, `{};{"a":null};{"a":[4]}`, `{"a":[0]};{"a":{}}`},
		{`{"one_of": [{"b": {"$match": {"optional": true}}}]}`, `{"a":{}};{"a":{"b":1}}`, `{"a":{"c":1}};{"a":1}`},
		{`{"absent": true}`, `{}`, `{"a":null}`},
		{`{}`, `{"a":0}`, `{}`},
	} {
		wanted, _ := arguments.Parse(`{"a": {"$match": ` + c[0] + `}}`)
		tests, err := fieldsOf(wanted)
		for i, all := range c[1:] {
			for text := range strings.SplitSeq(all, ";") {
				if given, _ := arguments.Parse(text); err != nil || tests.pass(given) != (i == 0) {
					t.Errorf("%s is wrong about %s (%v)", c[0], text, err)
				}
			}
		}
	}
	for _, rules := range []string{`1`, `{"regex": "("}`, `{"min": "1"}`, `{"contain": "a"}`, `{"one_of": [{"$match": 1}]}`} {
		wanted, _ := arguments.Parse(`{"a": {"$match": ` + rules + `}}`)
		if _, err := fieldsOf(wanted); err == nil {
			t.Errorf("%s is taken for rules", rules)
		}
	}
}

func TestACallLeftInTheTextIsCountedApart(t *testing.T) {
	v := &Prepared{Tools: []OfferedTool{{Name: "any", Key: "any"}}, Framing: Framing{ToolsJSON: `[{"name": "any", "parameters": {}}]`}}
	judged := Judged{trial: &Trial{Text: `{"name": "any", "arguments": {}}`}}
	judged.Outcome, _, _ = judge(v, &ReviewedCase{answers: [][]WantedCall{nil}}, judged.trial)
	var score Score
	var tally Tally
	if score.count(&tally, judged); judged.Outcome != CallInText || score.CallsInText != 1 || tally.Answered != 1 || tally.Right != 0 {
		t.Errorf("%s is counted as %+v", judged.Outcome, score)
	}
}
