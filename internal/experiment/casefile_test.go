package experiment

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"loupe/internal/jsonutil"
)

func read(text string) string {
	cases, err := ReadCases([]byte(text), nil)
	if err != nil {
		return err.Error()
	}
	return string(jsonutil.Must(cases))
}

func TestCasesAreReadAsPeopleSaveThem(t *testing.T) {
	const want = `[{"prompt":"Where is order 00123, please?","tool":"find_order","arguments_json":"{\"id\": 9007199254740993}"},` +
		`{"prompt":"Café à Zürich"},{"prompt":"Say \"hello\""},{"prompt":"007","tool":"count_user"}]`
	for _, name := range []string{"testdata/cases.csv", "testdata/cases.jsonl"} {
		file, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, form := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), charmap.Windows1252} {
			saved, _ := form.NewEncoder().String(strings.ReplaceAll(string(file), "\n", "\r\n") + "\r\n")
			if got := read(saved); got != want {
				t.Errorf("%s in %v: %s", name, form, got)
			}
		}
	}
}

func TestACaseFileIsReadOrItsFaultIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"My \"cases\"\n\n;Expected Tool;Prompt\n;a;One, two\n;;\n":                    `[{"prompt":"One, two","tool":"a"}]`,
		"prompt\ttool\targs\nA 5\" disk\ta\t{\"id\": 1}\n":                            `[{"prompt":"A 5\" disk","tool":"a","arguments_json":"{\"id\": 1}"}]`,
		`{"messages": [{"role": "user"}], "prompt": "One", "calls": [{"tool": "a"}]}`: `[{"messages":[{"role":"user"}],"prompt":"One","calls":[{"tool":"a"}]}]`,
		"":                                   "holds no cases",
		"prompt\nHello":                      "no row names the columns",
		"prompt,tool,Tool\nOne,a,b":          "names “tool” twice",
		"prompt,tool\nOne, two,a":            "line 2 has more cells",
		"prompt,tool\n\nOne":                 "line 3 has no “tool”",
		"prompt,tool\n\"One,a":               "line 2 has a quotation mark",
		"prompt,tool,arguments\nOne,a,id=5":  "line 2 has arguments that are not a JSON object",
		`{"prompt": "One"}`:                  "line 1 has no “tool”",
		`{"prompt": ["One"], "tool": "a"}`:   "line 1 has a prompt that is not a string",
		`[{"prompt": "One", "tool": "a"}]`:   "line 1 is not a whole JSON object",
		strings.Repeat(" ", mostFileBytes+1): "limit of 8 MB",
	} {
		if got := read(text); !strings.Contains(got, want) {
			t.Errorf("%.80q: got %s, want %s", text, got, want)
		}
	}
}

func TestBFCLsQuestionsGetTheirAnswers(t *testing.T) {
	const functions = `"function": [{"name": "post.send", "parameters": {"type": "dict", "required": ["to"], "properties": {"to": {"type": "string"},
		"kg": {"type": "float"}, "fast": {"type": "boolean"}, "box": {"type": "dict", "properties": {"size": {"type": "tuple", "items": {"type": "float"}}}}}}}]`
	question := func(id string) string {
		return strings.ReplaceAll(`{"id": "`+id+`", "question": [[{"role": "system", "content": "Hm."}, {"role": "user", "content": "`+id+`"}]], `+functions, "\n", "") + "}\n"
	}
	const answer = `{"id": "simple_0", "ground_truth": [{"post.send": {"to": ["Oslo, NO"], "kg": ["", 2.0], "box": ["", {"size": [[1, 2]]}]}}]}`
	cases, err := ReadCases([]byte(question("simple_0")+question("irrelevance_0")+question("live_relevance_0")), nil)
	v := &Prepared{}
	if err != nil || !strings.HasPrefix(review(cases, []*Prepared{v})[0].Fault, "Nothing says yet") {
		t.Fatal(cases, err)
	}
	if cases, err = ReadCases([]byte(answer), cases); err != nil {
		t.Fatal(err)
	}
	reviewed := review(cases, []*Prepared{v})
	for written, want := range map[string]string{
		`{"to": "oslo no"}`: "right,wrong choice,right,", `{"to": "Oslo, NO", "kg": 2, "box": {"size": [1, 2]}}`: "right,wrong choice,right,",
		`{"to": "Oslo, NO", "kg": 3}`: "wrong arguments,wrong choice,right,", `{"to": "Oslo, NO", "fast": true}`: "wrong arguments,wrong choice,right,",
	} {
		var got strings.Builder
		for i := range reviewed {
			outcome, _, _ := judge(v, &reviewed[i], &Trial{Calls: []TrialCall{{Name: "post_send", Arguments: written}}})
			got.WriteString(reviewed[i].Fault + outcome + ",")
		}
		if got.String() != want {
			t.Errorf("%s: %s", written, &got)
		}
	}
	for text, want := range map[string]string{
		answer: "import the file of questions first", question("simple_java_1"): "line 1 is of BFCL's Java",
		question("a") + `{"id": "b", "question": [[], []]}`: "line 2 is of a BFCL set with several turns",
	} {
		if got := read(text); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
