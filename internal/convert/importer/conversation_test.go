package importer

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"loupe/core/chat"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const (
	wantMessages = `[{"role":"user","content":"High water at Leith?"},` +
		`{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"tide","arguments":"{\"port\":\"Leith\"}"}}]},` +
		`{"role":"tool","tool_call_id":"c1","content":"{\"high\":6}"},{"role":"assistant","content":"At six."},{"role":"user","content":"And low?"}]`
	wantReply = `[{"role":"assistant","tool_calls":[{"id":"c2","type":"function","function":{"name":"tide","arguments":"{\"port\":\"Oban\"}"}}]}]`
	wantAgent = `{"instructions":["You tell the tide."],"temperature":0.5,"tool_choice":"required","max_tokens":90}`
	wantTools = `[{"name":"tide","description":"Tell the tide.","parameters":{"type":"object","properties":{"port":{"type":"string"}},"required":["port"]}}]`
)

func only(t *testing.T, text string) Conversation {
	t.Helper()
	read := ReadLog([]byte(text))
	if len(read.Conversations) != 1 {
		t.Fatalf("%d conversations in %.200s: %v", len(read.Conversations), text, read.Diagnostics)
	}
	return read.Conversations[0]
}

func expectJSON(t *testing.T, got any, want string) {
	t.Helper()
	var a, b any
	if encoded := jsonutil.Must(got); json.Unmarshal(encoded, &a) != nil || json.Unmarshal([]byte(want), &b) != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got  %s\nwant %s", encoded, want)
	}
}

// logs are one conversation in every form. Those named bare have only its messages.
func logs(t testing.TB) map[string]string {
	t.Helper()
	texts := map[string]string{}
	paths, _ := filepath.Glob("testdata/*.*")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(path)] = string(data)
	}
	return texts
}

func TestEveryFormGivesTheSameConversation(t *testing.T) {
	for name, text := range logs(t) {
		t.Run(name, func(t *testing.T) {
			c, read := only(t, text), ReadLog([]byte(text))
			expectJSON(t, read, string(read.JSON()))
			own := func(messages string) string { // Gemini gets back the ids that it gave
				if strings.HasPrefix(name, "gemini") {
					return regexp.MustCompile(`"id":"c\d"`).ReplaceAllString(messages, `$0,"native":{$0}`)
				}
				return messages
			}
			expectJSON(t, c.Project.Messages, own(wantMessages))
			expectJSON(t, c.Reply, own(wantReply))
			if encoded := string(jsonutil.Must(c)); strings.Contains(encoded, "planted") || len(c.Problems) != 1 || c.Problems[0].Severity != diag.Hint {
				t.Errorf("it has a key or a problem: %s", encoded)
			}
			if strings.HasPrefix(name, "bare") {
				expectJSON(t, c.Project.Agent, `{"instructions":["You tell the tide."]}`)
				return
			}
			expectJSON(t, c.Project.Agent, wantAgent)
			expectJSON(t, c.Project.ImportedTools, wantTools)
			if found, err := Read(text); err != nil || len(found.Tools) != 1 || found.ModelID != "m" {
				t.Errorf("as a list of tools: %+v, %v", found, err)
			}
		})
	}
}

func TestEachFieldIsKeptOrNamed(t *testing.T) {
	const hello = `"messages":[{"role":"user","content":"Hi"}]`
	for text, want := range map[string]struct{ sent, named string }{
		`{"model":"m","seed":7,"response_format":{"type":"json_object"},"min_p":0.1,"timeout":3,` + hello + `}`: {
			`{"seed":7,"response_format":{"type":"json_object"},"min_p":0.1}`, "timeout"},
		`{"model":"m","took_ms":5,"parallel_tool_calls":false,"response":{},` + hello + `}`: {`{"parallel_tool_calls":false}`, "took_ms"},
		`{"model":"m","system":"S","top_k":5,"container":"c","stop_sequences":["x"],"tool_choice":{"type":"auto","disable_parallel_tool_use":true},` + hello + `}`: {
			`{"top_k":5,"stop":["x"],"parallel_tool_calls":false}`, "container"},
		`{"contents":[{"parts":[{"text":"Hi"}]}],"cachedContent":"c","generationConfig":{"topP":0.9,"responseSchema":{"type":"ARRAY","minItems":"2"}}}`: {
			`{"top_p":0.9,"response_format":{"type":"json_schema","json_schema":{"name":"response","schema":{"type":"array","minItems":2}}}}`, "cachedContent"},
		`[{"role":"user","mood":"glad","content":[{"type":"hologram"},{"type":"text","text":"Hi","cache_control":{"a":1}}]}]`: {`{}`, "hologram, a part's cache_control, a message's mood"},
	} {
		c := only(t, text)
		if expectJSON(t, c.Project.Agent.ExtraBody, want.sent); !strings.Contains(strings.Join(c.Notes, "\n"), want.named) {
			t.Errorf("%q is not among %q", want.named, c.Notes)
		}
	}
}

func TestWithNothingToSayTheListsAreEmpty(t *testing.T) {
	c := only(t, `{"model":"m","tools":`+wantTools+`,"messages":`+wantMessages+`}`)
	expectJSON(t, []any{c.Notes, c.Problems}, `[[],[]]`)
}

func TestKeysInTheMessagesAreMasked(t *testing.T) {
	c := only(t, `{"model":"m","api_key":"hunter2-hunter2","messages":[{"role":"user","content":"hunter2-hunter2 or `+key+`"}]}`)
	expectJSON(t, c.Project, `{"version":1,"model":{"base_url":"","id":"m"},"agent":{},"messages":[{"role":"user","content":"[key] or [key]"}]}`)
}

func asking(name, arguments string) string {
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"a","function":{"name":%q,"arguments":%q}}]}`, name, arguments)
}

func answering(id string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":"6"}`, id)
}

const prompting = `{"role":"user","content":"Hi"}`

func TestProblemsAreNamedAtTheirMessage(t *testing.T) {
	good := asking("tide", `{"port":"Leith"}`)
	for want, test := range map[string]struct {
		at       int
		model    string
		messages []string
	}{
		"call a of tide has no result":  {1, "m", []string{good, prompting}},
		"result for b has no call":      {1, "m", []string{answering("b")}},
		"second result for the call a":  {3, "m", []string{good, answering("a"), answering("a")}},
		"call id a is repeated":         {3, "m", []string{good, answering("a"), good, answering("a")}},
		"not valid JSON":                {1, "m", []string{asking("tide", `{"port":`), answering("a")}},
		"break the schema of tide":      {1, "m", []string{asking("tide", `{}`), answering("a")}},
		"does not offer tyde":           {1, "m", []string{asking("tyde", `{}`), answering("a")}},
		"has no thought signature":      {1, "gemini-3-pro", []string{good, answering("a")}},
		"its thinking has no signature": {1, "m", []string{`{"role":"assistant","content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"So"}]}`, prompting}},
	} {
		c := only(t, fmt.Sprintf(`{"model":%q,"tools":%s,"messages":[%s,%s]}`, test.model, wantTools, prompting, strings.Join(test.messages, ",")))
		if len(c.Problems) != 1 || c.Problems[0].At != test.at || !strings.Contains(c.Problems[0].Message, want) {
			t.Errorf("want %q at %d, got %+v", want, test.at, c.Problems)
		}
	}
}

func TestABrokenFileNamesItsLine(t *testing.T) {
	line := `{"messages":[` + prompting + "]}\n"
	for text, want := range map[string]int{
		line + line[:30]:                           2,
		line + line[:24] + "\n" + line:             2,
		line + line + "oops\n" + line:              3,
		"{'messages': [\n{'role': 'user'},\n...]}": 3,
		"curl " + route + " \\\n -d '{\n\"a\" 1}'": 3,
	} {
		if read := ReadLog([]byte(text)); len(read.Conversations) > 0 || len(read.Diagnostics) != 1 || read.Diagnostics[0].Line != want {
			t.Errorf("%q gives %+v, want line %d", text, read, want)
		}
	}
}

func TestEachLineOfAFileInUTF16IsAConversation(t *testing.T) {
	file := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(`{"messages":[{"role":"user","content":"潮"}]}` + "\r\n\r\n" + `{"messages":[` + prompting + `]}`)) {
		file = append(file, byte(unit), byte(unit>>8))
	}
	if read := ReadLog(file).Conversations; len(read) != 2 || read[0].Title != "潮" || read[1].Title != "Hi" {
		t.Errorf("%+v", read)
	}
}

func TestALoggersLinesAreRead(t *testing.T) {
	record := `[INFO] 12:00 sent {'messages': [{'role': 'user', 'content': "it's \xe9"}], 'n': None}` + "\n[DEBUG] waiting\n"
	if read := ReadLog([]byte(record + record)); len(read.Conversations) != 2 || read.Conversations[1].Title != "it's é" {
		t.Errorf("%+v", read)
	}
}

func TestTheEventsOfAnyConversationRebuildItsRequest(t *testing.T) {
	pieces := []string{
		prompting, `{"role":"user","content":""}`, `{"role":"assistant","content":"So"}`, `{"role":"system","content":"Be brief"}`,
		asking("tide", "{}"), answering("a"), answering("b"),
		`{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"x"}},{"id":"b","function":{"name":"y"}}]}`,
	}
	rapid.Check(t, func(t *rapid.T) {
		list := append(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 9).Draw(t, "messages"), rapid.SampledFrom(pieces[4:]).Draw(t, "last"))
		c := ReadLog([]byte(`{"model":"m","messages":[` + strings.Join(list, ",") + `]}`)).Conversations[0]
		_, messages, _ := c.Project.Messages.Read()
		_, reply, _ := project.Messages{[]byte(rapid.SampledFrom([]string{pieces[2], pieces[4]}).Draw(t, "reply"))}.Read()
		log := Events(chat.ModelInfo{ID: "m"}, chat.Request{System: "S", Messages: messages}, reply[:rapid.IntRange(0, 1).Draw(t, "replies")], c.Problems)
		if rebuilt, _, err := log.Request(); err != nil || rebuilt.System != "S" || !reflect.DeepEqual(rebuilt.Messages, messages) {
			t.Fatalf("%v\ngot  %s\nwant %s", err, jsonutil.Must(rebuilt.Messages), jsonutil.Must(messages))
		}
		if shown := strings.Count(string(jsonutil.Must(log)), `"Notice"`); shown != len(c.Problems) {
			t.Fatalf("%d notices for %+v", shown, c.Problems)
		}
	})
}

// FuzzReadLog checks that whatever is read makes a valid project.
func FuzzReadLog(f *testing.F) {
	for _, text := range logs(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range ReadLog([]byte(text)).Conversations {
			p, diagnostics := project.Parse(jsonutil.Must(c.Project))
			if _, _, err := p.Messages.Read(); err != nil || diagnostics != nil {
				t.Fatalf("%v, %v", err, diagnostics)
			}
		}
	})
}
