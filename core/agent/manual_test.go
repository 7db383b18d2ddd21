package agent_test

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualsCodeComesFromTheExamples(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(data)), " ")
	}
	examples, blocks := read("example_test.go"), strings.Split(read("../../docs/library.md"), "```go ")[1:]
	if len(blocks) == 0 {
		t.Fatal("the manual has no Go code")
	}
	for _, block := range blocks {
		if code, _, _ := strings.Cut(block, " ```"); !strings.Contains(examples, code) {
			t.Errorf("no example holds: %s", code)
		}
	}
}
