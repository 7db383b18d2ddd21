package sourcemap

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"loupe/internal/runner/protocol"
)

// Span is a part of the source as an editor counts it: lines and UTF-16
// units, from 1, with the end left out.
type Span struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
}

// text is the source's lines.
type text []textLine

type textLine struct {
	string
	// narrow says that each byte is a character, so that columns need no counting.
	narrow bool
}

func textOf(code string) (t text) {
	for line := range strings.SplitSeq(code, "\n") {
		line = strings.TrimSuffix(line, "\r")
		t = append(t, textLine{line, utf8.RuneCountInString(line) == len(line)})
	}
	return t
}

// holds is false for nowhere, and for where a //line comment has sent a range astray.
func (t text) holds(r protocol.Range) bool {
	return 1 <= r.Line && r.Line <= r.EndLine && r.EndLine <= len(t) && r.Column != 0
}

func (t text) spans(ranges ...protocol.Range) (spans []Span) {
	for _, r := range ranges {
		if t.holds(r) {
			spans = append(spans, Span{r.Line, t[r.Line-1].column(r.Column), r.EndLine, t[r.EndLine-1].column(r.EndColumn)})
		}
	}
	return spans
}

// column turns a column of a [protocol.Range] into one of a [Span].
func (l textLine) column(column int) int {
	if column < 0 {
		column += len(l.string) + 2
	}
	before := l.string[:min(max(column-1, 0), len(l.string))]
	if l.narrow {
		return len(before) + 1
	}
	return len(utf16.Encode([]rune(before))) + 1
}

// docMarks open and close comments and docstrings.
const docMarks = " \t/*\"'"

// findLines looks in a doc comment for trimmed lines of its text, in order, and
// stops at the first that is not there. startsWell judges what precedes a match.
func (t text) findLines(doc protocol.Range, wanted []string, startsWell func(before string) bool) (found []protocol.Range) {
	if !t.holds(doc) {
		return nil
	}
	for number := doc.Line; number <= doc.EndLine && len(found) < len(wanted); number++ {
		line, want := t[number-1].string, wanted[len(found)]
		at := strings.LastIndex(line, want)
		if at < 0 { // Go's reader raises the first letter
			at = strings.LastIndex(line, lowerFirst(want))
		}
		if at >= 0 && startsWell(line[:at]) {
			found = append(found, protocol.Range{Line: number, Column: at + 1, EndLine: number, EndColumn: at + 1 + len(want)})
		}
	}
	return found
}

func lowerFirst(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToLower(s[:size]) + s[size:]
}

func anywhere(string) bool { return true }

// startsEntry is true at the start of a line's text, and after a heading such as "Args:".
func startsEntry(before string) bool {
	before = strings.Trim(before, docMarks+"0123456789") // digits are pasted line numbers
	return before == "" || strings.HasSuffix(before, ":")
}
