package format

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/internal/web"
)

const (
	// sampleRows is how many rows decide the delimiter and the header.
	sampleRows = 200
	// maxColumns is also the most that a spreadsheet has.
	maxColumns = 16384
)

// readCSV gives every row a passage, the header and any title too: what is
// taken for either may well be data.
func readCSV(data []byte) ([]retrieval.Passage, error) {
	rows, err := readRows(data)
	if err != nil {
		return nil, err
	}
	sample := firstRows(rows)
	if sample == nil {
		return nil, errors.New("it is empty")
	}
	titles, header := findHeader(sample)
	note := "The table is taken to have no header, so its columns are numbered."
	if header != nil {
		note = "The header is taken to be: " + web.Shorten(strings.Join(header, ", "), 300)
	}
	var all records
	columns, number := columnNames(header), -titles-min(len(header), 1)
	for row := range rows {
		if len(row) > maxColumns {
			return nil, fmt.Errorf("it has %d columns, and the limit is %d", len(row), maxColumns)
		}
		switch number++; {
		case number == 0 && header != nil:
			err = all.add("header", strings.Join(row, ", "))
		case number <= 0:
			err = all.add("above the table", strings.Join(row, ", "))
		default:
			err = all.add(fmt.Sprintf("row %d", number), labelled(row, columns))
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range all.passages {
		all.passages[i].Note = note
	}
	return all.passages, nil
}

var (
	numeric = regexp.MustCompile(`^[-+.,]?\d[\d.,:/ -]*$`)
	year    = regexp.MustCompile(`^(19|20)\d\d\b`)
)

// findHeader takes the first row that is as long as most are, unless that is
// the last, or holds a number. A year may head a column, but not the first.
func findHeader(sample [][]string) (titles int, header []string) {
	width, _ := commonWidth(sample, 1)
	titles = slices.IndexFunc(sample, func(row []string) bool { return len(row) >= width })
	header = sample[titles]
	isFigure := func(cell string) bool { return numeric.MatchString(cell) && !year.MatchString(cell) }
	if titles == len(sample)-1 || numeric.MatchString(header[0]) || slices.ContainsFunc(header, isFigure) {
		return titles, nil
	}
	return titles, header
}

func labelled(row, columns []string) string {
	var text strings.Builder
	for i, cell := range row {
		switch {
		case cell == "":
		case i < len(columns) && columns[i] != "":
			text.WriteString(columns[i] + ": " + cell + "\n")
		default:
			fmt.Fprintf(&text, "column %d: %s\n", i+1, cell)
		}
	}
	return text.String()
}

// delimiterLine is how Excel lets a file name its delimiter.
var delimiterLine = regexp.MustCompile(`^"?sep=([,;|\t:^~ ])"?\n`)

// readRows reads a table as spreadsheets and people save it.
func readRows(data []byte) (iter.Seq[[]string], error) {
	text, err := userfiles.Text(data)
	if err != nil {
		return nil, err
	}
	var delimiter rune
	if match := delimiterLine.FindStringSubmatch(text); match != nil {
		delimiter, text = rune(match[1][0]), text[len(match[0])-1:] // the line end stays, for the numbers in errors
	} else if delimiter, err = findDelimiter(text); err != nil {
		return nil, err
	}
	return rowsOf(text, delimiter, false), checkQuotes(text, delimiter)
}

func newCSVReader(text string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = delimiter, -1
	reader.TrimLeadingSpace = delimiter != '\t' && delimiter != ' ' // which it would trim too
	return reader
}

// checkQuotes refuses a quote that is never closed, which would swallow the rows
// after it. One inside a plain cell, as in 5" nail, is harmless.
func checkQuotes(text string, delimiter rune) error {
	for reader := newCSVReader(text, delimiter); strings.Contains(text, `"`); {
		_, err := reader.Read()
		if failure, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) {
			return fmt.Errorf(`a cell on line %d starts with a quote but does not end with one; a quote inside a quoted cell is written as ""`, failure.StartLine)
		} else if errors.Is(err, io.EOF) {
			break
		}
	}
	return nil
}

// rowsOf yields the rows that have something in them, up to their last such
// cell unless they are wanted whole.
func rowsOf(text string, delimiter rune, whole bool) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		reader := newCSVReader(text, delimiter)
		reader.LazyQuotes = true // so the only error is the end
		for row, err := reader.Read(); err == nil; row, err = reader.Read() {
			filled := 0
			for i := range row {
				if row[i] = strings.TrimSpace(row[i]); row[i] != "" {
					filled = i + 1
				}
			}
			if whole && filled > 0 {
				filled = len(row)
			}
			if filled > 0 && !yield(row[:filled]) {
				return
			}
		}
	}
}

func firstRows(rows iter.Seq[[]string]) (sample [][]string) {
	for row := range rows {
		if sample = append(sample, row); len(sample) == sampleRows {
			break
		}
	}
	return sample
}

// commonWidth is the most frequent length of a row from least up, the longer of equals.
func commonWidth(rows [][]string, least int) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		if len(row) < least {
			continue
		}
		if counts[len(row)]++; counts[len(row)] > count || counts[len(row)] == count && len(row) > width {
			width, count = len(row), counts[len(row)]
		}
	}
	return width, count
}

// findDelimiter picks the one that gives the most rows of equal length. If none
// splits even half of the rows, the table has one column.
func findDelimiter(text string) (rune, error) {
	const none = '\x1f'
	best, rival, most := none, none, 0
	for _, delimiter := range ",;\t|" {
		sample := firstRows(rowsOf(text, delimiter, true))
		split := len(sample) - len(slices.DeleteFunc(slices.Clone(sample), func(row []string) bool { return len(row) > 1 }))
		switch _, count := commonWidth(sample, 2); {
		case count == 0 || 2*split < len(sample) && len(sample[0]) == 1 && !endsSplit(sample):
		case count > most:
			best, rival, most = delimiter, none, count
		case count == most:
			rival = delimiter
		}
	}
	switch {
	case rival == '\t': // people do not type tabs into cells
		return rival, nil
	case rival != none && best != '\t':
		return 0, fmt.Errorf("both %q and %q could be its delimiter; name the right one in a first line such as sep=%c", best, rival, rival)
	}
	return best, nil
}

// endsSplit tells a short table under a long title from a list with a comma here and there.
func endsSplit(sample [][]string) bool {
	return len(sample) >= 2 && len(sample[len(sample)-1]) > 1 && len(sample[len(sample)-2]) > 1
}

// columnNames tells equal names apart by their column's number.
func columnNames(header []string) []string {
	names, taken := make([]string, len(header)), map[string]bool{}
	for i, cell := range header {
		if names[i] = brief(strings.Join(strings.Fields(cell), " ")); taken[names[i]] {
			names[i] += fmt.Sprintf(" (%d)", i+1)
		}
		taken[names[i]] = cell != ""
	}
	return names
}
