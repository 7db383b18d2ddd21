// Package doctext reads the description and the parameters out of a function's documentation.
package doctext

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Doc is a function's documentation, taken apart.
type Doc struct {
	// Description lacks the parameter, return, raise and example sections.
	Description string
	Params      map[string]string
	// Entries are in the order of the text. There may be no such parameter.
	Entries []Entry
}

// Entry is a name that a parameter section describes, with the trimmed lines that do so.
type Entry struct {
	Name  string
	Lines []string
}

type docLine struct {
	indent int
	text   string // trimmed; empty for a blank line
}

type sectionKind int

const (
	prose sectionKind = iota
	parameters
	omitted
)

const (
	parameterTitles = `args|arg|arguments|argument|parameters|parameter|params|param|inputs|input parameters|kwargs|
		keyword args|keyword arguments|keyword parameters|keyword params|other args|other arguments|other parameters|
		optional args|optional arguments|optional parameters|required args|required arguments|required parameters|
		positional args|positional arguments|参数|参数说明|參數|引数|매개변수`
	omittedTitles = `returns|return|return value|return values|return type|yields|yield|raises|raise|throws|exceptions|
		example|examples|example usage|usage example|usage examples|返回|返回值|返回结果|戻り値|异常|示例|반환`
)

var sectionKinds = func() map[string]sectionKind {
	kinds := map[string]sectionKind{}
	for kind, titles := range map[sectionKind]string{parameters: parameterTitles, omitted: omittedTitles} {
		for title := range strings.SplitSeq(titles, "|") {
			kinds[strings.TrimSpace(title)] = kind
		}
	}
	return kinds
}()

var (
	// "Args:", "**Returns:** text", "# Parameters", "Example 2:", "Returns (str):"
	headingPattern = regexp.MustCompile(`^(#+ )?[*:]*([\pL ]+?)(?: \d+| ?\([^()]*\))?\**\s*(?:[:：]\**\s*(.*))?$`)
	// a remark that belongs to the description even where it directly follows a section
	remarkPattern = regexp.MustCompile(`^\**(?:Notes?|NOTE|Warnings?|WARNING|Important|IMPORTANT|See [Aa]lso)\**:`)
	// ":param int x: text", "@return: text", "@param {int} x text"
	fieldPattern = regexp.MustCompile(`^[:@\\](?i:(param|parameter|arg|argument|key|keyword|kwarg|kwparam)|type|returns?|rtype|yields?|ytype|raises?|except|exception|throws|examples?)(?:[\s:](.*))?$`)
)

// Parse reads Google, NumPy, Sphinx and Epydoc text, in any mixture.
func Parse(text string) Doc {
	doc := Doc{Params: map[string]string{}}
	lines := docLines(text)
	var description []string
	for previous := ""; len(lines) > 0; {
		used, line := 0, lines[0]
		if !continuesSentence(previous, line.text) {
			used = doc.readSection(lines)
		}
		if previous = ""; used == 0 {
			used, previous = 1, line.text
			if line.text != "" || len(description) > 0 && description[len(description)-1] != "" {
				description = append(description, strings.Repeat(" ", line.indent)+line.text)
			}
		}
		lines = lines[used:]
	}
	doc.Description = strings.TrimSpace(strings.Join(description, "\n"))
	return doc
}

// continuesSentence tells a wrapped "for\nexample: …" from a heading.
func continuesSentence(previous, line string) bool {
	last, _ := utf8.DecodeLastRuneInString(previous)
	return (unicode.IsLetter(last) || last == ',') && startsLower(line) && !strings.HasSuffix(line, ":")
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// docLines splits text and removes the indentation that the lines after the first share.
func docLines(text string) []docLine {
	var lines []docLine
	margin := -1
	for raw := range strings.Lines(text) {
		line := docLine{text: strings.TrimSpace(raw)}
		if line.text != "" && len(lines) > 0 {
			lead := raw[:len(raw)-len(strings.TrimLeftFunc(raw, unicode.IsSpace))]
			line.indent = len([]rune(lead)) + 3*strings.Count(lead, "\t")
			if margin < 0 || line.indent < margin {
				margin = line.indent
			}
		}
		lines = append(lines, line)
	}
	for i := range lines {
		lines[i].indent = max(0, lines[i].indent-max(0, margin))
	}
	return lines
}

// readSection consumes the section that starts at lines[0] and returns its
// length, or 0 if that line belongs to the description.
func (d *Doc) readSection(lines []docLine) int {
	first := lines[0]
	if field := fieldPattern.FindStringSubmatch(first.text); field != nil {
		end := 1 + countParagraphs(lines[1:], func(rest []docLine, afterBlank bool) bool {
			return !fieldPattern.MatchString(rest[0].text) && (rest[0].indent > first.indent || !afterBlank && !startsSection(rest))
		})
		if field[1] != "" {
			names, text := splitField(field[2], first.text[0] == ':')
			d.describe(names, text, lines[:end])
		}
		return end
	}
	if strings.HasPrefix(first.text, ">>>") {
		return countWhile(lines, func(rest []docLine) bool { return rest[0].text != "" })
	}
	h := headingOf(lines)
	if h.kind == prose {
		return 0
	}
	body := h.body(first.indent, lines[h.length:])
	if h.kind == parameters {
		entries := body
		if h.inline != "" {
			inline := docLine{text: h.inline}
			if len(body) > 0 {
				inline.indent = body[0].indent
			}
			entries = append([]docLine{inline}, body...)
		}
		d.readEntries(entries, h.underlined)
	}
	return h.length + len(body)
}

type heading struct {
	kind       sectionKind
	length     int
	underlined bool
	inline     string // text after the colon
}

func headingOf(lines []docLine) heading {
	if text := lines[0].text; strings.HasSuffix(text, ".") && !strings.ContainsAny(text, ":：") {
		return heading{} // as the pattern would find of a sentence, at many times the cost
	}
	underlined := len(lines) > 1 && len(lines[1].text) >= 3 && strings.Trim(lines[1].text, "-=") == ""
	match := headingPattern.FindStringSubmatch(lines[0].text)
	switch {
	case match == nil:
		return heading{}
	case underlined:
		return heading{kind: sectionKinds[strings.ToLower(match[2])], length: 2, underlined: true}
	}
	return heading{kind: sectionKinds[strings.ToLower(match[2])], length: 1, inline: match[3]}
}

func startsSection(lines []docLine) bool {
	text := lines[0].text
	return headingOf(lines).kind != prose || remarkPattern.MatchString(text) || fieldPattern.MatchString(text)
}

// body returns the lines, of those after the heading, that belong to it.
func (h heading) body(indent int, lines []docLine) []docLine {
	blanks := countWhile(lines, isBlank)
	if blanks == len(lines) {
		return lines
	}
	isEntry := func(line docLine) bool {
		names, _, ok := splitEntry(line.text)
		return ok && h.kind == parameters && startsLower(strings.TrimLeft(names[0], nameMarks))
	}
	var belongs func(rest []docLine, afterBlank bool) bool
	switch {
	case h.underlined:
		belongs = func(rest []docLine, afterBlank bool) bool {
			_, _, entry := splitEntry(rest[0].text)
			closingProse := h.kind == parameters && afterBlank && rest[0].indent <= indent && !entry
			return !headingOf(rest).underlined && !closingProse
		}
	case lines[blanks].indent > indent:
		belongs = func(rest []docLine, _ bool) bool { return rest[0].indent > indent }
	case h.inline != "" && blanks > 0:
		return nil
	default: // not indented: the section runs to the end of its paragraph, entries or code
		fenced := false
		belongs = func(rest []docLine, afterBlank bool) bool {
			if strings.HasPrefix(rest[0].text, "```") {
				fenced = !fenced
				return true
			}
			namesParameter := isEntry(rest[0]) && !strings.HasSuffix(rest[0].text, ":")
			return fenced || namesParameter || rest[0].indent > indent || !afterBlank && !startsSection(rest)
		}
	}
	return lines[:blanks+countParagraphs(lines[blanks:], belongs)]
}

func isBlank(rest []docLine) bool { return rest[0].text == "" }

// countParagraphs is countWhile for a test that is not asked about blank lines.
// Those count only between lines that pass.
func countParagraphs(lines []docLine, holds func(rest []docLine, afterBlank bool) bool) int {
	for count := 0; ; count++ {
		blanks := countWhile(lines[count:], isBlank)
		if count+blanks == len(lines) || !holds(lines[count+blanks:], blanks > 0) {
			return count
		}
		count += blanks
	}
}

func countWhile(lines []docLine, holds func(rest []docLine) bool) int {
	count := 0
	for count < len(lines) && holds(lines[count:]) {
		count++
	}
	return count
}
