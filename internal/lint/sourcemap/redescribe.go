package sourcemap

import (
	"regexp"
	"slices"
	"strings"

	"loupe/internal/runner/protocol"
)

var (
	docstringOpening = regexp.MustCompile(`^[a-zA-Z]?("""|'''|"|')`)
	headerEnd        = regexp.MustCompile(`:\s*(#.*)?$`)
	// takesComment matches the header of a function that is described above it, and not in a docstring.
	takesComment = regexp.MustCompile(`^\s*(func|export |async function|const )`)
)

// Redescribed returns the source with a new description in place of the old one in a tool's doc
// text, whose other sections stay. The text cannot leave its comment or string, but it may
// be read otherwise there, as a heading would be, so the caller should read the result again.
func (m *Map) Redescribed(declared *protocol.DeclaredTool, old, description string) (code string, ok bool) {
	if !m.text.holds(declared.NameAt) || strings.Contains(description, "*/") || strings.Contains(description, "\r") {
		return "", false
	}
	lines, wanted := strings.Split(m.code, "\n"), trimmedLines(old)
	found, header := m.text.findLines(declared.DocAt, wanted, anywhere), declared.NameAt.Line-1
	var from, to int
	var text string
	switch {
	case len(found) < len(wanted):
		return "", false
	case len(wanted) > 0:
		first, last := found[0], found[len(found)-1]
		from, to = first.Line-1, last.Line
		before := m.text[from].string[:first.Column-1]
		if !strings.HasPrefix(m.text[from].string[len(before):], wanted[0]) { // it follows the function's name
			description = lowerFirst(description)
		}
		margin := indentOf(before)
		if opening := docstringOpening.FindStringSubmatch(m.text.from(declared.DocAt)); opening != nil {
			description = escaped(description, opening[1])
		} else if strings.HasPrefix(before, margin+"//") {
			margin += "// "
		} else if strings.HasSuffix(before, "*") || strings.HasPrefix(description, "/") {
			return "", false
		}
		text = before + continued(description, margin) + m.text[to-1].string[last.EndColumn-1:]
	case takesComment.MatchString(lines[header]):
		if from = header; m.text.holds(declared.DocAt) {
			from, description = declared.DocAt.Line-1, description+"\n"
		}
		to, text = from, strings.TrimSpace("// "+continued(description, "// "))
	default:
		end := slices.IndexFunc(m.text[header:], func(line textLine) bool { return headerEnd.MatchString(line.string) })
		from, to = header+end+1, header+end+1
		body := slices.IndexFunc(m.text[from:], func(line textLine) bool { return strings.TrimSpace(line.string) != "" })
		if end < 0 || body < 0 || m.text.holds(declared.DocAt) {
			return "", false
		}
		margin := indentOf(lines[from+body])
		text = margin + `"""` + continued(escaped(description, `"""`), margin) + `"""`
	}
	if strings.HasSuffix(lines[header], "\r") {
		text = strings.ReplaceAll(text, "\n", "\r\n") + "\r"
	}
	return strings.Join(slices.Replace(lines, from, to, text), "\n"), true
}

// from returns the rest of the line on which a range starts.
func (t text) from(r protocol.Range) string {
	line := t[r.Line-1].string
	return line[min(max(r.Column-1, 0), len(line)):]
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// continued begins each line but the first with a margin.
func continued(text, margin string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		lines[i+1] = strings.TrimRight(margin+line, " \t")
	}
	return strings.Join(lines, "\n")
}

// escaped is text as it stands between such quotation marks in Python.
func escaped(text, marks string) string {
	text, mark := strings.ReplaceAll(text, `\`, `\\`), marks[:1]
	if strings.Contains(text, marks) || strings.HasSuffix(text, mark) || strings.HasPrefix(text, mark) {
		text = strings.ReplaceAll(text, mark, `\`+mark)
	}
	if marks == mark {
		text = strings.ReplaceAll(text, "\n", `\n`)
	}
	return text
}
