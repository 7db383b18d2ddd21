package experiment

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"loupe/internal/arguments"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const mostFileBytes, mostDepth = 8 << 20, 100

// headings has the names of each part, without case, spaces or punctuation. The first that a file has is used.
var headings = [][]string{
	{"prompt", "input", "question", "query"},
	{"expectedtool", "expected", "tool"},
	{"expectedarguments", "argumentsjson", "arguments", "args"},
}

// ReadCases returns the known cases and then those of a CSV, JSON Lines or BFCL file that
// are not among them, or names the place and the cause of a fault.
func ReadCases(file []byte, known []project.Case) (cases []project.Case, err error) {
	if len(file) > mostFileBytes {
		return nil, errors.New("it is larger than the limit of 8 MB")
	}
	unmarked := encoding.Nop
	if !utf8.Valid(file) {
		unmarked = charmap.Windows1252 // as Excel saves plain CSV
	}
	if file, _, err = transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), file); err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(file))
	if first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); isBenchmark(gjson.Parse(first)) {
		return readLines(text, slices.Clone(known), readBenchmark)
	}
	if strings.HasPrefix(strings.TrimLeft(text, " \t\n[")+"{", "{") {
		cases, err = readLines(text, nil, readLine)
	} else {
		cases, err = readTable(text)
	}
	if err != nil || cases == nil {
		return nil, cmp.Or(err, errors.New("it holds no cases"))
	}
	have := map[string]bool{}
	for _, c := range known {
		c.ShownTo = nil
		have[fingerprint(c)] = true
	}
	return slices.Concat(known, slices.DeleteFunc(cases, func(c project.Case) (repeated bool) {
		repeated, have[fingerprint(c)] = have[fingerprint(c)], true
		return repeated
	})), nil
}

func meansNoTool(name string) bool {
	return slices.Contains([]string{"", "none", noTool}, strings.ToLower(name))
}

var punctuation = regexp.MustCompile(`[^a-z\d]`)

// positions finds the prompt, the tool and the arguments among names. One that is absent is at -1.
func positions(given []string) (at [3]int, err error) {
	names := make([]string, len(given))
	for i, name := range given {
		names[i] = punctuation.ReplaceAllString(strings.ToLower(name), "")
	}
	for part, known := range headings {
		at[part] = -1
		if first := slices.IndexFunc(known, func(name string) bool { return slices.Contains(names, name) }); first >= 0 {
			if at[part] = slices.Index(names, known[first]); slices.Contains(names[at[part]+1:], known[first]) {
				err = fmt.Errorf("it names “%s” twice", given[at[part]])
			}
		}
	}
	return at, err
}

// caseOf completes a case from the cells of a row or line.
func caseOf(c project.Case, cells []string, at [3]int) (project.Case, error) {
	var parts [3]string
	for part, position := range at {
		if position >= 0 && position < len(cells) {
			parts[part] = strings.TrimSpace(cells[position])
		}
	}
	if c.Prompt = parts[0]; !meansNoTool(parts[1]) {
		c.Tool = parts[1]
	}
	switch values, err := arguments.Parse(parts[2]); {
	case c.Prompt == "" && len(c.Messages) == 0:
		return c, errors.New("has no prompt")
	case (at[1] < 0 || at[1] >= len(cells)) && c.Calls == nil && c.Forbidden == nil:
		return c, errors.New("has no “tool”; write “none” if none is expected")
	case err != nil && parts[2] != "null":
		return c, fmt.Errorf("has arguments that are not a JSON object: %.80s", parts[2])
	case len(values) > 0 && c.Tool == "":
		return c, errors.New("has arguments but no tool")
	case len(values) > 0:
		c.ArgumentsJSON = parts[2]
	}
	return c, nil
}

// readTable takes the first separator with which some row names the columns.
func readTable(text string) ([]project.Case, error) {
	for _, separator := range ",;\t|" {
		if cases, headed, err := readRows(text, separator); headed {
			return cases, err
		}
	}
	return nil, errors.New("no row names the columns “prompt” and “tool”, and it does not begin as JSON Lines")
}

func readRows(text string, separator rune) (cases []project.Case, headed bool, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	var head []string
	var at [3]int
	for {
		start := reader.InputOffset()
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return cases, head != nil, nil
		}
		line := 0
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			if line = fault.StartLine; errors.Is(err, csv.ErrBareQuote) { // as people type it inside a cell
				lenient := csv.NewReader(strings.NewReader(text[start:reader.InputOffset()]))
				lenient.Comma, lenient.LazyQuotes = separator, true
				row, err = lenient.Read()
			}
		} else {
			line, _ = reader.FieldPos(0)
		}
		place := fmt.Sprint("line ", line)
		switch {
		case head == nil:
			if at, err = positions(row); at[0] >= 0 && at[1] >= 0 {
				if head = row; err != nil {
					return nil, true, err
				}
			}
		case err != nil:
			return nil, true, fmt.Errorf("%s has a quotation mark that is not closed or doubled", place)
		case strings.TrimSpace(strings.Join(row, "")) == "" || slices.Equal(row, head):
		case strings.TrimSpace(strings.Join(row[min(len(head), len(row)):], "")) != "":
			return nil, true, fmt.Errorf("%s has more cells than the header; put text that holds “%c” in quotation marks", place, separator)
		default:
			c, err := caseOf(project.Case{}, row, at)
			if cases = append(cases, c); err != nil {
				return nil, true, fmt.Errorf("%s %w", place, err)
			}
		}
	}
}

// readLines lets read add each line to the cases. Its error continues "line 7 …".
func readLines(text string, cases []project.Case, read func(gjson.Result, []project.Case) ([]project.Case, error)) (_ []project.Case, err error) {
	for i, line := range strings.Split(text, "\n") {
		switch {
		case strings.TrimSpace(line) == "":
		case !json.Valid([]byte(line)) || !gjson.Parse(line).IsObject():
			err = errors.New("is not a whole JSON object of a case, as each line of JSON Lines must be")
		case jsonutil.Depth(line) > mostDepth:
			err = fmt.Errorf("is nested deeper than the limit of %d", mostDepth)
		default:
			cases, err = read(gjson.Parse(line), cases)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d %w", i+1, err)
		}
	}
	return cases, nil
}

func readLine(line gjson.Result, cases []project.Case) ([]project.Case, error) {
	var names, cells []string
	for name, value := range line.ForEach {
		names, cells = append(names, name.Str), append(cells, value.String())
	}
	at, err := positions(names)
	if err != nil {
		return nil, fmt.Errorf("is ambiguous: %w", err)
	}
	for _, position := range at[:2] {
		if position >= 0 && line.Get(gjson.Escape(names[position])).Type == gjson.JSON {
			return nil, fmt.Errorf("has a %s that is not a string", names[position])
		}
	}
	var c project.Case
	if err := json.Unmarshal([]byte(line.Get("{messages,tools,calls,alternatives,other_calls,forbidden,whole_run,draft}").Raw), &c); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("has a %s where %s needs %s", mismatch.Value, mismatch.Field, project.Expected(mismatch.Type))
		}
		return nil, err
	}
	c, err = caseOf(c, cells, at)
	return append(cases, c), err
}
