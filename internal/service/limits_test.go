package service

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func goTools(count int) string {
	return repeated(count, "func T%[1]d(a, b%[2]d int) int { return a }\n")
}

// Each case is a source at a usual size, at ten times that, and past its limit.
var limitCases = []struct {
	name           string
	source         func(size int) string
	usual, tooMany int
	refusal        string
}{
	{"tools", goTools, 50, 20_000, "limit is 512"},
	{"source", func(lines int) string { return repeated(lines, "var v%d = %d\n") }, 5000, 500_000, "limit of 1 MB"},
	{"project", func(lines int) string { return strings.Repeat("// A comment.\n", lines) }, 5000, 1_500_000, "limit of 16 MB"},
	{"nesting", func(depth int) string {
		return repeated(depth, "type T%d struct{ Next T%d }\n") + fmt.Sprintf("type T%d int\nfunc F(x T0) {}", depth)
	}, 3, 25_000, "limit of 32"},
	{"else-ifs", func(count int) string {
		return "func F(n int) {" + strings.Repeat("if n == 0 {"+strings.Repeat("\nn++\n} else if n == 1 {", count)+"}\n", 2) + "}"
	}, 40, 15_000, "nested deeper"},
	{"labels", func(count int) string { return "func F() {" + repeated(count, "l%d_%d: ") + "}" }, 50, 50_000, "nested deeper"},
}

func describeParams(code string) []byte {
	source, _ := json.Marshal(code) // strings always encode
	return fmt.Appendf(nil, `{"project":{"version":1,"source":{"language":"go","code":%s}}}`, source)
}

func BenchmarkLimits(b *testing.B) {
	for _, c := range limitCases {
		for _, size := range []int{c.usual, 10 * c.usual, c.tooMany} {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				params := describeParams(c.source(size))
				b.ReportAllocs()
				for b.Loop() {
					New(Engine(), Workbench()).Handle(b.Context(), "describe", params, nil)
				}
			})
		}
	}
}

func TestEachLimitIsNamedWhenItIsPassed(t *testing.T) {
	for _, c := range limitCases {
		for size, refused := range map[int]bool{10 * c.usual: false, c.tooMany: true} {
			answer := string(New(Engine(), Workbench()).Handle(t.Context(), "describe", describeParams(c.source(size)), nil))
			if strings.Contains(answer, `"error"`) != refused || refused && (!strings.Contains(answer, c.refusal) || len(answer) > 1000) {
				t.Errorf("%s of %d: %.300s", c.name, size, answer)
			}
		}
	}
}
