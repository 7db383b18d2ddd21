package service

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"loupe/internal/lint/sourcemap"
)

func adviceOn(t *testing.T, project map[string]any) *Advice {
	t.Helper()
	encoded, _ := json.Marshal(project)
	answer, _ := New().lint(t.Context(), request{Project: encoded})
	advice, _ := answer.(*Advice)
	return advice
}

// textAt reads a span as an editor would.
func textAt(code string, span sourcemap.Span) string {
	lines := strings.Split(code, "\n")
	line := utf16.Encode([]rune(lines[span.Line-1]))
	if span.EndLine > span.Line {
		return string(utf16.Decode(line[span.Column-1:])) + "…"
	}
	return string(utf16.Decode(line[span.Column-1 : span.EndColumn-1]))
}

func TestOrigins(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"two on a line": {
			"// Add sums 😀 numbers.\n//\n// Args:\n//   a, b: Terms,\n//     both whole.\nfunc Add(/* é😀 */ a, b int) {}",
			"/name=Add /description=sums 😀 numbers. /a=a|int|/* é😀 */|a, b: Terms,|both whole. /b=b|int|/* é😀 */|a, b: Terms,|both whole.",
		},
		"a name inside another": {
			"// Args:\n//   data: x\n//   a: x\nfunc F(a int, data string) {}",
			"/name=F /a=a int|a: x /data=data string|data: x",
		},
		"nested, strict and renamed": {
			"type At struct{ X int `json:\"a/b\"` }\n//loupe:tool strict name=g\nfunc F(at []*At, n int) {}",
			"/name=F /at=at []*At /at/items/anyOf/0/properties/a~1b=X int `json:\"a/b\"` /n=n int",
		},
		"recursive": {
			"type Node struct {\n\tKids []Node // Below.\n}\nfunc F(root Node) {}",
			"/name=F /parameters=root Node /Kids=Kids []Node|// Below. /parameters/$defs/Node/properties/Kids=Kids []Node|// Below.",
		},
		"lines renumbered": {"//line x.go:900\nfunc F(a int) {}", ""},
	} {
		for _, code := range []string{c.code, strings.ReplaceAll(c.code, "\n", "\r\n")} {
			var got []string
			for _, origin := range adviceOn(t, goProject(code)).Tools[0].Origins {
				var texts []string
				for _, span := range origin.Spans {
					texts = append(texts, textAt(code, span))
				}
				got = append(got, strings.TrimPrefix(origin.Pointer, "/parameters/properties")+"="+strings.Join(texts, "|"))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, " "), c.want)
			}
		}
	}
}

func TestFindingsHaveTheirPlace(t *testing.T) {
	const code = `import ("context"; "loupe/core/tool")

// Ship sends a parcel.
//
// Args:
//   ctx: The run's.
//   run: Hidden.
//   parcelID: Its number.
//   addr: Where to.
func Ship(ctx context.Context, run *tool.RunContext, parcelID, address string) {}

func Process() {}

//loupe:tool name="not valid" strict description="Counts words."
func Count(words map[string]int /* By word. */) {}

func Excluded() {}
`
	project := goProject(code)
	project["agent"] = map[string]any{"exclude_tools": []string{"excluded"}}
	advice := adviceOn(t, project)
	var got []string
	for _, finding := range advice.Findings {
		got = append(got, fmt.Sprintf("%s at %q", finding.Rule, textAt(code, *finding.Span)))
	}
	want := `no-parameter-description at "address", unknown-parameter at "addr: Where to.", vague-name at "Process", no-description at "Process"`
	if strings.Join(got, ", ") != want {
		t.Errorf(" got %s\nwant %s", strings.Join(got, ", "), want)
	}
	if tools := advice.Tools; len(tools) != 4 || advice.Tokens != tools[0].Tokens+tools[1].Tokens+tools[2].Tokens {
		t.Errorf("the total of %d is not that of the offered tools in %v", advice.Tokens, tools)
	}
}

func TestTheAgentsOwnToolsDrawNoAdvice(t *testing.T) {
	advice := adviceOn(t, map[string]any{"version": 1, "agent": map[string]any{
		"read_chat_history": true, "members": []any{map[string]any{"name": "Clerk", "tools": []string{"CalculatorTools"}}},
	}})
	if len(advice.Findings) > 0 || len(advice.Tools) < 3 {
		t.Errorf("got %+v", advice)
	}
}

func FuzzAdvice(f *testing.F) {
	f.Add(finders(2))
	f.Add("type N struct{ K map[string]*N; P [2]N2 }\ntype N2 struct{ A, B any }\n// F é.\n// :param x: y\n//loupe:tool strict\nfunc F(n N, m ...N2) {}")
	f.Fuzz(func(t *testing.T, code string) {
		code = strings.ToValidUTF8(code, "?")
		for _, tool := range adviceOn(t, goProject(code)).Tools {
			for _, origin := range tool.Origins {
				for _, span := range origin.Spans {
					if span.Column < 1 || span.Line > span.EndLine || span.EndLine > strings.Count(code, "\n")+1 {
						t.Errorf("%s is at %v, outside the source", origin.Pointer, span)
					}
				}
			}
		}
	})
}
