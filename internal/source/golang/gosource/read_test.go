package gosource

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loupe/internal/diag"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// summary is what a source comes to: each tool's function and options, and the diagnostics.
func summary(code string) string {
	declaration := Read(code)
	var lines []string
	for _, declared := range declaration.Tools {
		function, err := declared.Signature.Build()
		if declaration.Diagnostics.AddErr(diag.Error, 0, err); err == nil {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %q %s %s", function.Name, function.Description, function.Parameters, declared.Options)))
		}
	}
	if len(declaration.Agent) > 0 {
		agent, _ := json.Marshal(declaration.Agent)
		lines = append(lines, "agent "+string(agent))
	}
	for _, diagnostic := range declaration.Diagnostics {
		lines = append(lines, fmt.Sprintf("%s at %d: %s", diagnostic.Severity, diagnostic.Line, diagnostic.Message))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestSamplesMatchTheirGoldenFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.go.txt")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	for _, path := range paths {
		code, _ := os.ReadFile(path)
		got, golden := summary(string(code)), strings.TrimSuffix(path, "go.txt")+"golden"
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(golden); got != string(want) {
			t.Errorf("%s gives\n%swant\n%s", path, got, want)
		}
		if saved := summary("\uFEFF" + strings.ReplaceAll(string(code), "\n", "\r\n")); saved != got {
			t.Errorf("%s, as Windows saves it, gives\n%s", path, saved)
		}
	}
}

func TestSources(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"iota":               {"type P int\nconst (\n\t_ P = 1 << iota\n\tA\n\tB\n)\nfunc F(p P) {}", `"enum":[2,4]`},
		"converted constant": {"type U string\nconst A, B = U(\"a\"), U(\"b\" + \"c\")\nfunc F(u []U) {}", `"items":{"type":"string","enum":["a","bc"]}`},
		"constant from afar": {"import \"math\"\ntype N int\nconst (A N = 1; B N = math.MaxInt8)\nfunc F(n N) {}", `"n":{"type":"integer"}`},
		"endless constant":   {"type N int\nconst C N = " + strings.Repeat("1+", 900) + "1\nfunc F(n N) {}", `"n":{"type":"integer"}`},
		"generic struct":     {"type Page[T any] struct{ Items []T }\nfunc F(a Page[int], b Page[bool]) {}", `"items":{"type":"boolean"}`},
		"alias":              {"type ID = string\nfunc F(id ID) {}", `"id":{"type":"string"}`},
		"array length":       {"const n = 1 + 1\nfunc F(at [n]float64) {}", `"minItems":2,"maxItems":2`},
		"renamed import":     {"import t \"time\"\nfunc F(at t.Time) {}", `"at":{"type":"string","format":"date-time"}`},
		"own decoding":       {"type C struct{ r int }\nfunc (c *C) UnmarshalText([]byte) error { return nil }\nfunc F(c C) {}", `"c":{"type":"string"}`},
		"variadic":           {"func F(sep string, words ...string) {}", `"required":["sep"]`},
		"comment above":      {"func F(\n\t// The city.\n\tcity string,\n\tn int, /* How many. */\n) {}", `"The city."},"n":{"type":"integer","description":"How many."}`},
		"foreign result":     {"import \"net/url\"\nfunc F() (*url.URL, error) { return nil, nil }", `f "" {"type":"object","properties":{}}`},
		"name as a prefix":   {"// Adding is fun.\nfunc Add() {}", `"Adding is fun."`},
		"directive":          {"//loupe:tool description=\"Says \\\"hi\\\".\" strict=false\n//loupe:tool tool_hooks=h,h cache_ttl=0.5\nfunc F() {}\nfunc h() int", `{"cache_ttl":0.5,"description":"Says \"hi\".","strict":false,"tool_hooks":["h","h"]}`},
		"agent directive":    {"//loupe:agent tools_factory=pick markdown instructions=\"A, b.\"\nfunc pick() {}", `agent {"instructions":"A, b.","markdown":true,"tools_factory":"pick"}`},
		"plain tag":          {"type A struct {\n\tB int `jsonschema:\"How many, if n=1\"` // Not this.\n}\nfunc F(a A) {}", `"description":"How many, if n=1"`},
		"tag of one word":    {"type A struct {\n\tB *int `jsonschema:\"required, in metres\"`\n}\nfunc F(a A) {}", `"description":"required, in metres"`},
		"description tag":    {"type A struct {\n\tB int `jsonschema:\"required,minimum=1\" jsonschema_description:\"How many.\"`\n}\nfunc F(a A) {}", `"description":"How many.","minimum":1`},
		"toolkit":            {"type K struct{}\nfunc (K) Ping() {}\n//loupe:toolkit\nvar k = new(K)", `ping ""`},

		"syntax error":      {"\nfunc F(a int {", "error at 2: missing ','"},
		"no-break space":    {"func\u00a0F() {}", "no-break space"},
		"undefined type":    {"\nfunc F(a Strin) {}", "error at 2: undefined: Strin"},
		"missing import":    {"func F(a time.Time) {}", "undefined: time; import it"},
		"foreign type":      {"import \"net/url\"\nfunc F(a url.URL) {}", "error at 2: f.a: JSON cannot carry the type url.URL"},
		"bad field":         {"type A struct {\n\tOK int\n\tDone chan bool\n}\nfunc F(a A) {}", "error at 3: f.Done: JSON cannot carry"},
		"bad result":        {"func F() chan int { return nil }", "cannot carry a result"},
		"two results":       {"func F() (a, b int) { return }", "a tool returns T, (T, error)"},
		"unnamed parameter": {"func F(int) {}", "parameter 1 needs a name"},
		"generic function":  {"func F[T any](a T) {}", "is generic"},
		"context by value":  {"import \"loupe/core/tool\"\nfunc F(run tool.RunContext) {}", "only a parameter of type *tool.RunContext"},
		"unreadable tag":    {"type A struct {\n\tB int `json: \"b\"`\n}\nfunc F(a A) {}", "error at 2: Go cannot read this tag"},
		"misspelt keyword":  {"type A struct {\n\tB int `jsonschema:\"requird,minimum=1\"`\n}\nfunc F(a A) {}", `"requird" is not a keyword`},
		"another SDK":       {"import (\n\t\"github.com/mark3labs/mcp-go/mcp\"\n)\nfunc F(a mcp.CallToolRequest) {}", "error at 2: Loupe cannot run mcp-go, so keep only the body"},
		"mistyped option":   {"//loupe:tool cache_ttl=soon\nfunc F() {}", "cache_ttl must be set to a number"},
		"alias of itself":   {"type A = A\nfunc F(a A) {}", "nested deeper"},
		"endless generic":   {"type G[T any] struct{ A *G[[]T]; B *G[*T] }\nfunc F(g G[int]) {}", "nested deeper"},
		"deep brackets":     {"var x " + strings.Repeat("[]", 5000) + "int", "nested deeper than can be read"},
	} {
		if got := summary(c.code); !strings.Contains(got, c.want) {
			t.Errorf("%s: got\n%swant it to hold %s", name, got, c.want)
		}
	}
}

func TestAMisspellingInADirectiveComesWithItsFix(t *testing.T) {
	for _, c := range [][3]string{
		{"//loupe:tool requires_confirmaton", "requires_confirmaton", "requires_confirmation"},
		{"//loupe:tool strict requires-confirmation", "requires-confirmation", "requires_confirmation"},
		{"//loupe:agent exclude_tool=wipe", "exclude_tool", "exclude_tools"},
		{"//loupe:tool pre_hook=chekPath", "chekPath", "checkPath"},
		{"//loupe:tools requires_confirmation", "//loupe:tools", "//loupe:tool"},
		{"//Loupe:tool strict", "//Loupe:tool", "//loupe:tool"},
		{"// loupe:tool strict", "// loupe:tool", "//loupe:tool"},
		{"///loupe:agents markdown", "///loupe:agents", "//loupe:agent"},
		{"// loupe: tool requires_confirmation", "// loupe: tool", "//loupe:tool"},
		{"//loupe tool requires_confirmation", "//loupe tool", "//loupe:tool"},
		{"//lupe:tool pre_hook=checkPath", "//lupe:tool", "//loupe:tool"},
	} {
		code := "func checkPath() error\n" + c[0] + "\nfunc Wipe() {}"
		got := Read(code).Diagnostics
		if len(got) != 1 || got[0].Severity != diag.Error || got[0].Line != 2 || got[0].Fix != (diag.Respelling{From: c[1], To: c[2]}) || !strings.Contains(got[0].Message, c[2]) {
			t.Errorf("%s gives %+v", c[0], got)
		}
		if left := Read(strings.Replace(code, c[1], c[2], 1)).Diagnostics; left != nil {
			t.Errorf("%s, fixed, gives %+v", c[0], left)
		}
	}
}

func TestADirectiveThatWouldNotGuardIsAnError(t *testing.T) {
	const guard = "loupe:tool requires_confirmation"
	for code, want := range map[string]string{
		"//" + guard + "\n\nfunc F() {}":                    "error at 1: This directive does nothing",
		"//" + guard + "\nfunc f() {}":                      "error at 1: This directive does nothing",
		"func F() { //" + guard + "\n}":                     "error at 1: This directive does nothing",
		"type K int\n//" + guard + "\nfunc (K) F() {}":      "error at 2: This directive does nothing",
		"//loupe:toolkit\nfunc F() {}":                      "error at 1: This directive does nothing",
		"/*" + guard + "*/\nfunc F() {}":                    "error at 1: A directive does nothing inside /* */",
		"/*\n * Wipes.\n * " + guard + "\n */\nfunc F() {}": "error at 3: A directive does nothing inside /* */",
		"//loupe:requires_confirmation\nfunc F() {}":        "error at 1: //loupe:requires_confirmation is not a directive",
		"//" + guard + "=null\nfunc F() {}":                 "requires_confirmation must be set to",

		"//loupe:tool pre_hook=a\n//loupe:tool pre_hook=b\nfunc F() {}\nfunc a()\nfunc b()": "error at 2: pre_hook is given twice",
		"//loupe:tool pre_hook=allowed\nfunc F() {}\nfunc allowed() bool":                   "allowed cannot be a pre_hook",
		"//loupe:tool tool_hooks=timed\nfunc F() {}\nfunc timed() error":                    "timed cannot be one of tool_hooks",
	} {
		if got := summary(code); !strings.Contains(got, want) {
			t.Errorf("%q gives\n%swant it to hold %s", code, got, want)
		}
	}
	for _, harmless := range []string{"// //" + guard, "/*\n//" + guard + "\nfunc Old() {}\n*/", "// Loupe: tools for orders.", "// Loupe agent instructions follow.", "// Use //loupe:tool here.", "//go:noinline", "//loupe:tool\tstrict"} {
		if got := Read(harmless + "\nfunc F() {}").Diagnostics; got != nil {
			t.Errorf("%s gives %v", harmless, got)
		}
	}
}

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"GetHTTPStatus": "get_http_status", "roomIDs": "room_ids", "userIDsByName": "user_ids_by_name", "ParseIPv4": "parse_ipv4",
		"SHA256Sum": "sha256_sum", "pauseMS": "pause_ms", "X": "x", "already_snake": "already_snake", "ØlPris": "øl_pris",
	} {
		if got := SnakeCase(name); got != want {
			t.Errorf("SnakeCase(%s) = %s, want %s", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.go.txt")
	for _, path := range paths {
		code, _ := os.ReadFile(path)
		f.Add(string(code))
	}
	f.Add("type P *P\ntype S []S\ntype G[T any] struct{ G[T] }\nconst (A S = iota << 2; B)\nfunc F(p P, s S, g G[S]) {}")
	f.Fuzz(func(t *testing.T, code string) {
		declaration := Read(code)
		for _, declared := range declaration.Tools {
			if function, err := declared.Signature.Build(); err == nil && !json.Valid(function.Parameters) {
				t.Errorf("the schema is not JSON: %s", function.Parameters)
			}
		}
		for _, diagnostic := range declaration.Diagnostics {
			if diagnostic.Severity == diag.Error && diagnostic.Message == "" {
				t.Error("an error has no message")
			}
		}
	})
}
