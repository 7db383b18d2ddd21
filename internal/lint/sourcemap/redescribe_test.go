package sourcemap

import (
	"testing"

	"loupe/internal/runner/protocol"
)

// Go's comments are tested with its reader, in package service.
func TestADocstringIsRewrittenOrAdded(t *testing.T) {
	for _, c := range []struct {
		code, old, description, want string
		docLines                     int
	}{
		{"def f(a):\n    \"\"\"Old\n    text.\n\n    Args:\n        a: One.\n    \"\"\"\n", "Old\ntext.", "New.\n\nMore.",
			"def f(a):\n    \"\"\"New.\n\n    More.\n\n    Args:\n        a: One.\n    \"\"\"\n", 6},
		{"def f():\r\n    'Old.'\r\n", "Old.", "It's\n\\n", "def f():\r\n    'It\\'s\\n\\\\n'\r\n", 1},
		{"def f(\n  a: int,\n):  # note\n\n  pass", "", `"""; evil()`, "def f(\n  a: int,\n):  # note\n  \"\"\"\\\"\\\"\\\"; evil()\"\"\"\n\n  pass", 0},
	} {
		declared := &protocol.DeclaredTool{NameAt: protocol.Range{Line: 1, Column: 5, EndLine: 1, EndColumn: 6}}
		if c.docLines > 0 {
			declared.DocAt = protocol.Range{Line: 2, Column: 5, EndLine: 1 + c.docLines, EndColumn: -1}
		}
		if got, _ := New(c.code, protocol.Declaration{}).Redescribed(declared, c.old, c.description); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
