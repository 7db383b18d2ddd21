package doctext

import (
	"regexp"
	"strings"
)

// nameMarks may stand around a name without being part of it.
const nameMarks = " *`\\"

var (
	// "x, *y" at the start of an entry, with the bullets and marks that people put around them
	namesPattern = regexp.MustCompile("^(?:[-*•+] +|\\d+[.)] +)?((?:[*`\\\\]*[\\pL_](?:[-.]?[\\pL\\pN_])*[*`]*(?:, *)?)+)")
	// a bare type, such as "int, optional" or "list[str]"
	typePattern = regexp.MustCompile(`^[*\[\]]*(?i:str|string|bytes|u?int\d*|integer|float\d*|number|bool|boolean|list|dict|set|tuple|any|optional|union|literal)(?:\[.*\])?(?: ?\| ?\w+)*(?:, *(?:optional|required))?$`)
)

// readEntries reads a parameter section: an entry starts at the indentation of
// the first one, and anything else continues the entry before it.
func (d *Doc) readEntries(lines []docLine, numpy bool) {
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
		// NumPy puts the type after the colon, and the description below it.
		below, spaced := len(more) > 0 && more[0].text != "", strings.Contains(first.text, " : ")
		oneWord := !strings.Contains(strings.TrimSuffix(text, ", optional"), " ")
		if typePattern.MatchString(text) || !strings.HasSuffix(text, ".") && (numpy && (below || spaced) || below && spaced && oneWord) {
			text = ""
		}
		d.describe(names, text, lines[:1+len(more)])
		lines = lines[1+len(more):]
	}
}

// splitEntry reads "name (type): text" and its near misses.
func splitEntry(line string) (names []string, text string, ok bool) {
	match := namesPattern.FindStringSubmatch(line)
	if match == nil {
		return nil, "", false
	}
	names, afterNames := strings.Split(match[1], ","), strings.TrimSpace(line[len(match[0]):])
	text = skipBrackets(afterNames)
	for _, separator := range []string{":", "：", "--", "- ", "–", "—"} {
		if after, found := strings.CutPrefix(text, separator); found {
			return names, dropLeadingType(strings.TrimSpace(strings.TrimPrefix(after, "**"))), true
		}
	}
	if rest := dropLeadingType(text); rest != text { // "name int: text"
		return names, rest, true
	}
	return names, text, text == "" || text != afterNames
}

// splitField reads what follows ":param" or "@param". Sphinx ends the name with
// a colon and may put a type before it; the others need no colon.
func splitField(field string, sphinx bool) (names []string, text string) {
	field = skipBrackets(strings.TrimSpace(field))
	before, after, found := strings.Cut(field, ":")
	if words := strings.Fields(before); found && len(words) > 1 && (sphinx || typePattern.MatchString(words[0])) {
		last := words[len(words)-1]
		if namesPattern.FindString(last) == last && !strings.HasSuffix(words[len(words)-2], ",") && !strings.Contains(before, " - ") {
			return []string{last}, strings.TrimSpace(after)
		}
	}
	if names, text, ok := splitEntry(field); ok {
		return names, text
	}
	name, text, _ := strings.Cut(field, " ")
	return []string{name}, text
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

// describe takes in an entry. first is what its first line says after the names.
func (d *Doc) describe(names []string, first string, lines []docLine) {
	var text strings.Builder
	text.WriteString(first)
	written := []string{lines[0].text}
	for _, line := range lines[1:] {
		if line.text != "" {
			written = append(written, line.text)
		}
		switch {
		case strings.HasPrefix(line.text, "- "), strings.HasPrefix(line.text, "* "):
			text.WriteString("\n" + line.text)
		case line.text != "":
			text.WriteString(" " + line.text)
		}
	}
	for _, name := range names {
		if name = strings.Trim(name, nameMarks); name != "" && d.Params[name] == "" {
			d.Params[name] = strings.TrimSpace(text.String())
			d.Entries = append(d.Entries, Entry{name, written})
		}
	}
}
