package importer

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const (
	key    = "sk-test-0123456789abcdefghij"
	schema = `{"type":"object","properties":{"2":{"maximum":9223372036854775807},"1":{"$ref":"#"}}}`
	tide   = `{"name":"tide","description":"Tell the tide.","parameters":` + schema + `}`
	body   = `{"tools":[{"type":"function","function":` + tide + `}]}`
	route  = "https://models.example/v1/chat/completions"
)

func withSchemaKey(name string) string { return strings.Replace(tide, "parameters", name, 1) }

var listing = `{"jsonrpc":"2.0","id":1,"result":{"tools":[` + withSchemaKey("inputSchema") + `]}}`

var forms = map[string]string{
	"Chat Completions":  `[{"type":"function","function":` + tide + `}]`,
	"Responses":         `[{"type":"function",` + tide[1:] + `]`,
	"functions":         `{"functions":[` + tide + `]}`,
	"one tool":          tide,
	"Anthropic":         `[{"type":"custom",` + withSchemaKey("input_schema")[1:] + `]`,
	"MCP":               listing,
	"event stream":      ": hi\r\nevent: message\r\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"ping\"}\r\n\r\nid: 2\r\ndata: " + listing + "\r\n\r\n",
	"Gemini":            `[{"functionDeclarations":[` + withSchemaKey("parametersJsonSchema") + `]}]`,
	"Bedrock":           `{"toolConfig":{"tools":[{"toolSpec":{"name":"tide","description":"Tell the tide.","inputSchema":{"json":` + schema + `}}}]}}`,
	"Python":            "tools = [" + strings.ReplaceAll(tide, `"`, "'") + ",]",
	"terminal colours":  "\x1b[1;32m" + tide + "\x1b[0m",
	"BOM and fence":     "\uFEFF```json\r\n" + body + "\r\n```\r\n",
	"batch line":        `{"custom_id":"1","url":"/v1/chat/completions","body":` + body + `}`,
	"HAR entry":         fmt.Sprintf(`{"request":{"url":%q,"postData":{"text":%q}}}`, route, body),
	"curl":              "$ curl -sS " + route + " \\ \r\n  -X POST \\\n  -d '" + body + "' | jq .",
	"curl, joined":      "export A=1 # it's set\ncurl -sd'" + body + "' " + route,
	"curl --json":       "curl --json=" + fmt.Sprintf("%q", body) + " " + route,
	"curl, no-break":    "curl\u00a0" + route + "\u00a0-d\u00a0'" + body + "'",
	"here-document":     "curl " + route + " -d @- <<'EOF' | jq\n" + body + "\nEOF\n",
	"unquoted document": "curl " + route + " -d @- <<-EOF\n" + strings.ReplaceAll(body, "$", `\$`) + "\n\tEOF",
	"piped document":    "cat <<EOF | curl " + route + " --data-binary @-\n" + body + "\nEOF",
	"substitution":      "curl " + route + " -d \"$(cat <<'EOF'\n" + body + "\nEOF\n)\" -s",
	"here-string":       "curl " + route + " -d @- <<< '" + body + "'",
	"echo":              "echo '" + body + "' | curl " + route + " -d @-",
	"cmd, by hand":      "curl.exe " + route + " ^\r\n -d " + fmt.Sprintf("%q", body),
}

func TestEveryFormGivesTheSameTool(t *testing.T) {
	parameters, _ := jsonutil.Marshal(schema)
	want := []project.ImportedTool{{Name: "tide", Description: "Tell the tide.", Parameters: parameters}}
	for name, text := range forms {
		if found, err := Read(text); err != nil || !reflect.DeepEqual(found.Tools, want) || found.Notes != nil {
			t.Errorf("%s: %+v, %v", name, found, err)
		}
	}
}

func TestARequestOffersItsTextsAndModel(t *testing.T) {
	for address, request := range map[string]string{
		"chat/completions": `"messages":[{"role":"system","content":"A"},{"role":"developer","content":"B"},{"role":"user","content":"old"},{"role":"user","content":[{"type":"text","text":"new"}]}]`,
		"responses":        `"instructions":"A\n\nB","input":"new"`,
		"messages":         `"system":[{"text":"A"},{"text":"B"}],"messages":[{"role":"user","content":"new"},{"role":"user","content":[{"type":"tool_result","content":"7"}]}]`,
	} {
		found, err := Read(fmt.Sprintf(`curl 'https://models.example/v1/%s?api-version=1' -d '{"model":"m",%s,%s'`, address, request, body[1:]))
		want := Found{Tools: found.Tools, System: "A\n\nB", Prompt: "new", ModelID: "m", BaseURL: "https://models.example/v1?api-version=1"}
		want.API = map[string]string{"responses": "responses", "messages": "anthropic"}[address]
		if err != nil || !reflect.DeepEqual(found, want) {
			t.Errorf("%s: %+v, %v", address, found, err)
		}
	}
}

func TestTheKeyIsDroppedWhereverItStands(t *testing.T) {
	repeating := `{"input":"My key is ` + key + `",` + strings.Replace(body[1:], "the tide", key, 1)
	texts := []string{
		`{"api_key":"` + key + `",` + repeating[1:],
		`{"headers":{"X-Api-Key":"` + key + `"},"body":` + repeating + `}`,
		`{"request":{"headers":[{"name":"authorization","value":"Bearer ` + key + `"}],"body":` + repeating + `}}`,
	}
	for _, arguments := range []string{
		route + ` -H "Authorization: Bearer KEY"`, route + ` --header 'api-key:KEY'`, route + " -u me:KEY", route + " --oauth2-bearer KEY",
		route + "?alt=sse&key=KEY", "https://me:KEY@models.example/responses", "https://KEY@models.example/responses",
		"https://models.example/KEY/responses -H x-api-key:KEY",
	} {
		texts = append(texts, "curl "+strings.ReplaceAll(arguments, "KEY", key)+" -d '"+repeating+"'")
	}
	for _, text := range texts {
		found, err := Read(text)
		if encoded, _ := json.Marshal(found); err != nil || !found.KeyDropped || strings.Contains(string(encoded), key) {
			t.Errorf("%s\ngives %s, %v", text, encoded, err)
		}
	}
}

func TestWhatIsSkippedOrChangedIsNamed(t *testing.T) {
	found, err := Read(`{"nextCursor":"2","tools":[{"type":"web_search"},{"name":"files.read","strict":true},{"name":"files_read"},{},{"name":"a","parameters":[]}]}`)
	if want := []project.ImportedTool{{Name: "files_read", Strict: true}}; err != nil || !reflect.DeepEqual(found.Tools, want) {
		t.Fatalf("%+v, %v", found, err)
	}
	for _, want := range []string{"web_search", "becomes files_read", "more than once", "no name", "a was skipped", "in pages"} {
		if !strings.Contains(strings.Join(found.Notes, "\n"), want) {
			t.Errorf("%q is not among %q", want, found.Notes)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	var many strings.Builder
	for i := range maxTools + 5 {
		fmt.Fprintf(&many, `{"name":"t%d"}`, i)
	}
	for text, want := range map[string]string{
		" ":                          "nothing to import",
		key:                          "not JSON, a curl command",
		"[\n" + tide + ",\n]":        "line 3: JSON allows no comma",
		"[{'name': 'a',\n'b': ...}]": "Python value cannot be read at line 2",
		"[{“name”: 1}]":              "U+201C",
		body[:40]:                    "Was all of it copied?",
		`{"model":"m"}`:              "No tools were found",
		schema:                       "bare schema",
		`{"jsonrpc":"2.0","error":{"code":-32601}}`: "error -32601",
		"curl " + route + " -d @body.json":          "-d @body.json",
		"curl " + route + ` -d "$BODY"`:             "from a variable",
		"curl " + route + "\n -d '" + body + "'":    "has no body",
		"curl " + route + ` -d '{"a":"it's"}'`:      "never closed",
		"curl " + route + ` -d '{"a" 1}'`:           "The body of the curl command cannot be read",
		"// mine\n" + body:                          "starts with a comment",
		`{"name":"a","parameters":{"a":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}}": "nested deeper",
		many.String():                   "limit of 512",
		strings.Repeat(" ", MaxBytes+1): "limit of 16 MB",
	} {
		if _, err := Read(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
			t.Errorf("%.80q gives %v, want %q", text, err, want)
		}
	}
}

// ansiQuoted writes $'…', with the escapes that spell gives.
func ansiQuoted(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, r := range strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(text) {
		out.WriteString(spell(r))
	}
	return "$'" + out.String() + "'"
}

var (
	unsafeInCmd = regexp.MustCompile("[^a-zA-Z0-9\\s_\\-:=+~'/.,?;()*`]")
	variableUse = regexp.MustCompile(`%(\w)`)
)

// quotings write an argument as people and browsers do.
var quotings = map[string]func(string) string{
	"single": func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
	"double": func(s string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(s) + `"`
	},
	"Chrome, bash": func(s string) string {
		return ansiQuoted(s, func(r rune) string { return strings.ReplaceAll(string(r), "!", `\u0021`) })
	},
	"Firefox, POSIX": func(s string) string {
		return ansiQuoted(s, func(r rune) string {
			switch {
			case r > 0xffff:
				return fmt.Sprintf(`\u%04x\u%04x`, 0xd800+(r-0x10000)>>10, 0xdc00+r&0x3ff)
			case r > 0xff:
				return fmt.Sprintf(`\u%04x`, r)
			case r > '~':
				return fmt.Sprintf(`\x%02x`, r)
			}
			return strings.ReplaceAll(string(r), "!", `\041`)
		})
	},
	"Chrome and Firefox, cmd": func(s string) string {
		s = unsafeInCmd.ReplaceAllString(strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s), "^$0")
		return `^"` + strings.ReplaceAll(variableUse.ReplaceAllString(s, "%^$1"), "\n", "^\n\n") + `^"`
	},
	"older Firefox, cmd": func(s string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `""`, "%", `"%"`, "\n", "\"^\r\n\r\n\"").Replace(s) + `"`
	},
}

func TestAnyPromptSurvivesAnyQuoting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := strings.Split("a|n|'|\"|\\|$|`|%|^|!|&|<<|#|;| |\n|é|潮|🌊|curl |-d|@", "|")
	for range 500 {
		chosen := make([]string, random.IntN(12))
		for i := range chosen {
			chosen[i] = pieces[random.IntN(len(pieces))]
		}
		prompt := "a" + strings.Join(chosen, "")
		encoded, _ := jsonutil.Marshal(prompt)
		for name, quoted := range quotings {
			separator := " \\\n  "
			if strings.HasSuffix(name, "cmd") {
				separator = " ^\r\n  "
			}
			command := "curl " + quoted(route) + separator + "--data-raw " + quoted("{\n\"input\":"+string(encoded)+","+body[1:])
			if found, err := Read(command); err != nil || found.Prompt != prompt || found.BaseURL != "https://models.example/v1" {
				t.Fatalf("%s: %q came back as %q, %v, from\n%s", name, prompt, found.Prompt, err, command)
			}
		}
	}
}

// FuzzRead checks that whatever is read makes a valid project, and reads the same again.
func FuzzRead(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, err := Read(text)
		if err != nil {
			return
		}
		file, err := json.Marshal(project.Project{Version: 1, ImportedTools: found.Tools})
		p, diagnostics := project.Parse(file)
		if err != nil || diagnostics != nil {
			t.Fatalf("%v, %v", err, diagnostics)
		}
		tools, _ := json.Marshal(p.ImportedTools)
		if again, err := Read(string(tools)); err != nil || len(again.Tools) != len(found.Tools) || again.Notes != nil {
			t.Fatalf("%s came back as %+v, %v", tools, again, err)
		}
	})
}

// FuzzCurl checks that no command panics, and that quoting any text for a shell can be undone.
func FuzzCurl(f *testing.F) {
	for _, quoted := range quotings {
		f.Add("curl -H a:b " + quoted(route) + " -d " + quoted(body))
	}
	f.Add(forms["substitution"])
	f.Add(forms["piped document"])
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = readCurl(text)
		text = strings.ToValidUTF8(text, "")
		for _, name := range []string{"single", "double", "Chrome, bash"} {
			commands, err := splitPOSIX("curl " + quotings[name](text))
			if err != nil || !reflect.DeepEqual(commands[0].words, []string{"curl", text}) {
				t.Fatalf("%s: %q, %v", name, commands, err)
			}
		}
	})
}
