package schema

import (
	"regexp"
	"strings"
	"unicode"
)

// docText is a function's documentation, taken apart.
type docText struct {
	// description lacks the parameter, return, raise and example sections.
	description string
	params      map[string]string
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

var sectionKinds = func() map[string]sectionKind {
	kinds := map[string]sectionKind{}
	for title := range strings.SplitSeq("args|arg|arguments|argument|parameters|parameter|params|inputs|keyword args|keyword arguments|keyword parameters|kwargs|other parameters|optional args|optional arguments|optional parameters|required args|required arguments|required parameters|参数|參數|引数", "|") {
		kinds[title] = parameters
	}
	for title := range strings.SplitSeq("returns|return|return value|yields|yield|raises|raise|throws|exceptions|example|examples|example usage|usage example|返回|返回值|戻り値|异常|示例", "|") {
		kinds[title] = omitted
	}
	return kinds
}()

var (
	// "Args:", "**Returns:** text", "# Parameters"
	headingPattern = regexp.MustCompile(`^(#+ )?\**([\pL ]+?)\**\s*(?:([:：])\**\s*(.*))?$`)
	// ":param int x: text", "@return: text", "@param {int} x text"
	fieldPattern = regexp.MustCompile(`^[:@](?:(param|parameter|arg|argument|key|keyword|kwarg)|type|returns?|rtype|yields?|ytype|raises?|except|exception|throws|example)(?:[\s:](.*))?$`)
	// "x, *y" at the start of an entry, with the bullets and marks that people put around them
	namesPattern = regexp.MustCompile("^(?:[-*•+] +|\\d+[.)] +)?((?:[*`\\\\]*[\\pL_][\\pL\\pN_]*[*`]*(?:, *)?)+)")
	// a bare type, such as "int, optional" or "list[str]"
	typePattern = regexp.MustCompile(`^(?i:str|string|int|integer|float|number|bool|boolean|list|dict|set|tuple|any|optional|union|literal)(?:\[.*\])?(?: \| \w+)*(?:, *optional)?$`)
)

// parseDoc reads Google, NumPy, Sphinx and Epydoc text, in any mixture.
func parseDoc(text string) docText {
	doc := docText{params: map[string]string{}}
	lines := docLines(text)
	var description []string
	for len(lines) > 0 {
		used := doc.readSection(lines)
		if used == 0 {
			used = 1
			line := lines[0]
			if line.text != "" || len(description) > 0 && description[len(description)-1] != "" {
				description = append(description, strings.Repeat(" ", line.indent)+line.text)
			}
		}
		lines = lines[used:]
	}
	doc.description = strings.TrimSpace(strings.Join(description, "\n"))
	return doc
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
func (d *docText) readSection(lines []docLine) int {
	first := lines[0]
	if field := fieldPattern.FindStringSubmatch(first.text); field != nil {
		end := 1 + countWhile(lines[1:], func(rest []docLine) bool {
			return rest[0].text != "" && !fieldPattern.MatchString(rest[0].text) && headingOf(rest).kind == prose
		})
		if field[1] != "" {
			name, text := splitField(field[2])
			d.describe(name, text, lines[1:end])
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
		if h.inline != "" {
			d.readEntries([]docLine{{text: h.inline}}, false)
		}
		d.readEntries(body, h.underlined)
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
	underlined := len(lines) > 1 && len(lines[1].text) >= 3 && strings.Trim(lines[1].text, "-=") == ""
	match := headingPattern.FindStringSubmatch(lines[0].text)
	switch {
	case match == nil:
		return heading{}
	case underlined:
		return heading{kind: sectionKinds[strings.ToLower(match[2])], length: 2, underlined: true}
	}
	return heading{kind: sectionKinds[strings.ToLower(match[2])], length: 1, inline: match[4]}
}

// body returns the lines, of those after the heading, that belong to it.
func (h heading) body(indent int, lines []docLine) []docLine {
	blanks := countWhile(lines, func(rest []docLine) bool { return rest[0].text == "" })
	if blanks == len(lines) {
		return lines
	}
	var belongs func(rest []docLine) bool
	switch {
	case h.underlined:
		belongs = func(rest []docLine) bool { return !headingOf(rest).underlined }
	case lines[blanks].indent > indent:
		belongs = func(rest []docLine) bool { return rest[0].text == "" || rest[0].indent > indent }
	case h.inline != "" && blanks > 0:
		return nil
	default: // not indented: the section runs to the end of its paragraph
		belongs = func(rest []docLine) bool {
			next := headingOf(rest)
			namesParameter := h.kind == parameters && next.inline != "" && unicode.IsLower([]rune(rest[0].text)[0])
			return rest[0].text != "" && (next.kind == prose || namesParameter)
		}
	}
	return lines[:blanks+countWhile(lines[blanks:], belongs)]
}

func countWhile(lines []docLine, holds func(rest []docLine) bool) int {
	count := 0
	for count < len(lines) && holds(lines[count:]) {
		count++
	}
	return count
}

// readEntries reads a parameter section: an entry starts at the indentation of
// the first one, and anything else continues the entry before it.
func (d *docText) readEntries(lines []docLine, numpy bool) {
	for len(lines) > 0 {
		first := lines[0]
		names, text, ok := splitEntry(first.text)
		if !ok {
			lines = lines[1:]
			continue
		}
		more := lines[1:][:countWhile(lines[1:], func(rest []docLine) bool {
			_, _, starts := splitEntry(rest[0].text)
			return rest[0].indent > first.indent || !starts
		})]
		hasMore := len(more) > 0 && more[0].text != ""
		if typePattern.MatchString(text) || numpy && (hasMore || strings.Contains(first.text, " : ")) {
			text = ""
		}
		for _, name := range names {
			d.describe(name, text, more)
		}
		lines = lines[1+len(more):]
	}
}

// splitEntry reads "name (type): text" and its near misses.
func splitEntry(line string) (names []string, text string, ok bool) {
	match := namesPattern.FindStringSubmatch(line)
	if match == nil {
		return nil, "", false
	}
	afterNames := strings.TrimSpace(line[len(match[0]):])
	text = skipBrackets(afterNames)
	ok = text == "" || text != afterNames
	for _, separator := range []string{":", "：", "--", "- ", "–", "—"} {
		if after, found := strings.CutPrefix(text, separator); found {
			text, ok = dropLeadingType(strings.TrimSpace(strings.TrimPrefix(after, "**"))), true
			break
		}
	}
	return strings.Split(match[1], ","), text, ok
}

// splitField reads what follows ":param": "type name: text" or "{type} name text".
func splitField(field string) (name, text string) {
	field = skipBrackets(strings.TrimSpace(field))
	if names, text, ok := splitEntry(field); ok {
		return names[len(names)-1], text
	}
	before, after, found := strings.Cut(field, ":")
	if words := strings.Fields(before); found && len(words) > 0 && (len(words) == 2 || strings.ContainsAny(before, "[|")) {
		return words[len(words)-1], strings.TrimSpace(after)
	}
	name, text, _ = strings.Cut(field, " ")
	return name, text
}

// dropLeadingType turns "(int) text", "int - text" and "int: text" into "text".
func dropLeadingType(text string) string {
	if rest := skipBrackets(text); rest != text && rest != "" {
		if inner := strings.Trim(text[:len(text)-len(rest)], "() "); typePattern.MatchString(inner) && !strings.EqualFold(inner, "optional") {
			return strings.TrimLeft(rest, "-: ")
		}
	}
	for _, separator := range []string{" - ", ": "} {
		if before, after, found := strings.Cut(text, separator); found && typePattern.MatchString(before) && !strings.EqualFold(before, "optional") {
			return after
		}
	}
	return text
}

// skipBrackets drops a leading bracketed group, however it nests.
func skipBrackets(text string) string {
	depth := 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("([{（", r):
			depth++
		case depth == 0:
			return text
		case strings.ContainsRune(")]}）", r):
			if depth--; depth == 0 {
				return strings.TrimSpace(text[i+len(string(r)):])
			}
		}
	}
	return text
}

func (d *docText) describe(name, first string, more []docLine) {
	var text strings.Builder
	text.WriteString(first)
	for _, line := range more {
		switch {
		case strings.HasPrefix(line.text, "- "), strings.HasPrefix(line.text, "* "):
			text.WriteString("\n" + line.text)
		case line.text != "":
			text.WriteString(" " + line.text)
		}
	}
	if name = strings.Trim(name, " *`\\"); name != "" {
		d.params[name] = strings.TrimSpace(text.String())
	}
}
