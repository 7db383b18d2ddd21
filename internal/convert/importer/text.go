package importer

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

const (
	// MaxBytes is the size of the largest text that is read.
	MaxBytes = 16 << 20
	// maxNesting keeps readers that recurse inside the small stack that a browser gives WebAssembly.
	maxNesting = 200
)

var (
	codeFence   = regexp.MustCompile("(?s)^\\s*```[^\n]*(\n.*)\n```\\s*$")
	colourCode  = regexp.MustCompile("\x1b\\[[\\d;]*m")
	eventField  = regexp.MustCompile(`^(data|event|id|retry)?:`)
	curlCommand = regexp.MustCompile(`(?i)\bcurl(\.exe)?[\s\p{Zs}]`)
	firstValue  = regexp.MustCompile(`(\[\s*)?\{\s*["']|\[\s*\w+Message\(`)
	pythonToken = regexp.MustCompile(`^(['(]|b['"]|True|False|None|[A-Za-z_][\w.]*\()`)

	errTooLarge = errors.New("The text is larger than the limit of 16 MB.")
	errTooDeep  = fmt.Errorf("The text is nested deeper than the limit of %d.", maxNesting)
)

// lineError is a fault at a line of the text.
type lineError struct {
	error
	line int
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func lastLine(text string) int { return lineAt(text, len(strings.TrimRight(text, " \t\n"))) }

func opensJSON(text string) bool { return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") }

func isJSON(text string) bool { return jsonutil.Depth(text) <= maxNesting && gjson.Valid(text) }

// readText returns the values that a text holds and, for a curl command, where it sends them.
func readText(text string) (values []gjson.Result, to address, err error) {
	if len(text) > MaxBytes {
		return nil, to, errTooLarge
	}
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\r", "\n")
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); strings.HasPrefix(strings.TrimSpace(text), "```") {
		text = codeFence.ReplaceAllString(text, "$1")
	}
	switch start, first := strings.TrimSpace(text), firstValue.FindStringIndex(text); {
	case start == "":
		err = errors.New("There is nothing to import.")
	case opensJSON(start) && (first == nil || strings.Trim(text[:first[0]], "[ \t\n") == "" || isJSON(text) || start[0] == '{'):
		values, err = readValues(text, "The JSON")
	case eventField.MatchString(start):
		values, err = readValues(eventData(text), "The event stream's JSON")
	case !opensJSON(start) && curlCommand.MatchString(text) && (first == nil || curlCommand.MatchString(text[:first[0]]) || strings.Contains(text, "| curl")):
		return readCurl(text)
	case strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*") || start[0] == '#':
		err = errors.New("The text starts with a comment, which JSON does not allow.")
	case first != nil:
		if values, err = readValues(text, "The JSON"); err != nil {
			values, err = readValues(withoutPrefixes(text, first[0]), "The JSON")
		}
	default:
		err = errors.New("This is not JSON, a curl command or an event stream. JSON starts with [ or {; in a browser, use Copy as cURL.")
	}
	return values, to, err
}

// withoutPrefixes blanks what a logger wrote before the first value, which begins at start.
// If that value fills the rest of its line, the text has a record a line, and each loses its prefix.
func withoutPrefixes(text string, start int) string {
	above, lines := strings.Repeat("\n", lineAt(text, start)-1), strings.Split(text[start:], "\n")
	if _, err := readValues(lines[0], ""); err != nil {
		return above + text[start:]
	}
	for i, line := range lines {
		if lines[i] = ""; firstValue.MatchString(line) {
			lines[i] = line[firstValue.FindStringIndex(line)[0]:]
		}
	}
	return above + strings.Join(lines, "\n")
}

// eventData blanks all of an event stream but its JSON, which keeps its lines.
func eventData(stream string) string {
	lines := strings.Split(stream, "\n")
	for i, line := range lines {
		data, isData := strings.CutPrefix(strings.TrimSpace(line), "data:")
		if lines[i] = ""; isData && strings.TrimSpace(data) != "[DONE]" {
			lines[i] = data
		}
	}
	return strings.Join(lines, "\n")
}

// readValues reads any number of values, as in JSON Lines, written in JSON or as Python prints them.
func readValues(text, subject string) ([]gjson.Result, error) {
	if values, whole := splitJSON(text); whole {
		return values, nil
	}
	texts, fault := jsonutil.Split(text)
	switch {
	case fault == nil && jsonutil.Depth(text) > maxNesting:
		return nil, errTooDeep
	case fault == nil:
	case errors.Is(fault.Cause, io.ErrUnexpectedEOF):
		return nil, cutShort(text, subject)
	case pythonToken.MatchString(text[fault.Offset:]):
		return readPython(text)
	default:
		return nil, syntaxError(text, fault, subject)
	}
	return gjson.Parse("[" + strings.Join(texts, ",") + "]").Array(), nil
}

// splitJSON is several times quicker than jsonutil.Split, but cannot say what is wrong with a text.
func splitJSON(text string) (values []gjson.Result, whole bool) {
	gjson.ForEachLine(text, func(value gjson.Result) bool {
		rest, next := strings.CutPrefix(strings.TrimLeft(text, " \t\n"), value.Raw)
		if next = next && isJSON(value.Raw); next {
			values, text = append(values, gjson.Parse(value.Raw)), rest
		}
		return next
	})
	return values, strings.TrimSpace(text) == ""
}

func cutShort(text, subject string) error {
	line := lastLine(text)
	return lineError{fmt.Errorf("%s ends at line %d, before its brackets close. Was all of it copied?", subject, line), line}
}

func syntaxError(text string, fault *jsonutil.Fault, subject string) error {
	cause := fault.Cause.Error()
	switch before, rest := strings.TrimSpace(text[:fault.Offset]), text[fault.Offset:]; {
	case strings.HasSuffix(before, ",") && strings.ContainsAny(rest[:1], "]}"):
		cause = "JSON allows no comma before a closing bracket"
	case strings.HasPrefix(rest, "/"), strings.HasPrefix(rest, "#"):
		cause = "JSON allows no comments"
	case rest[0] == '\n':
		cause = "the line ends inside a string. Was all of it copied?"
	case rest[0] >= 0x80:
		cause = fmt.Sprintf("%#U cannot stand there; use plain quotes and spaces", []rune(rest[:min(len(rest), 4)])[0])
	}
	if !strings.HasSuffix(cause, "?") {
		cause += "."
	}
	return lineError{fmt.Errorf("%s cannot be read at line %d: %s", subject, fault.Line, cause), fault.Line}
}
