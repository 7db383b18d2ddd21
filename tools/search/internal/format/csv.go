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

	"loupe/core/knowledge"
)

const (
	// sampleRows is how many rows decide the delimiter and the header.
	sampleRows = 200
	// maxColumns is also the most that a spreadsheet has.
	maxColumns = 16384
)

// Table is a CSV file without its title, its empty rows and the space around its cells.
type Table struct {
	// Title is whatever stands above the header.
	Title string
	// Columns has a different name for each cell of the longest row.
	Columns []string
	// Rows may be shorter than Columns.
	Rows iter.Seq[[]string]
}

func readCSV(data []byte) ([]knowledge.Passage, error) {
	table, err := ReadTable(data)
	if err != nil {
		return nil, err
	}
	var all records
	if err := all.add("above the table", table.Title); err != nil {
		return nil, err
	}
	number := 0
	for row := range table.Rows {
		var text strings.Builder
		for i, cell := range row {
			if cell != "" {
				text.WriteString(table.Columns[i] + ": " + cell + "\n")
			}
		}
		number++
		if err := all.add(fmt.Sprintf("row %d", number), text.String()); err != nil {
			return nil, err
		}
	}
	if number == 0 {
		return nil, fmt.Errorf("it has a header (%s) but no rows", brief(strings.Join(table.Columns, ", ")))
	}
	return all.passages, nil
}

// delimiterLine is how Excel lets a file name its delimiter.
var delimiterLine = regexp.MustCompile(`^"?sep=([,;|\t:^~ ])"?\n`)

// ReadTable reads a table as spreadsheets and people save it.
func ReadTable(data []byte) (Table, error) {
	text, err := knowledge.Decode(data)
	if err != nil {
		return Table{}, err
	}
	var delimiter rune
	if match := delimiterLine.FindStringSubmatch(text); match != nil {
		delimiter, text = rune(match[1][0]), text[len(match[0])-1:] // the line end stays, for the numbers in errors
	} else if delimiter, err = findDelimiter(text); err != nil {
		return Table{}, err
	}
	if err := checkQuotes(text, delimiter); err != nil {
		return Table{}, err
	}
	rows := rowsOf(text, delimiter)
	sample := firstRows(rows)
	if sample == nil {
		return Table{}, errors.New("it is empty")
	}

	// The header is the first row as long as most are, unless that starts with a number.
	width, _ := commonWidth(sample, 1)
	skipped := slices.IndexFunc(sample, func(row []string) bool { return len(row) >= width })
	var table Table
	for _, row := range sample[:skipped] {
		table.Title += strings.Join(row, " ") + "\n"
	}
	var header []string
	if first := sample[skipped][0]; first == "" || strings.Trim(first, "0123456789.,-") != "" {
		header = sample[skipped]
		skipped++
	}
	table.Rows = after(rows, skipped)
	for row := range table.Rows {
		width = max(width, len(row))
	}
	if width = max(width, len(header)); width > maxColumns {
		return Table{}, fmt.Errorf("it has %d columns, and the limit is %d", width, maxColumns)
	}
	table.Columns = columnNames(header, width)
	return table, nil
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

// rowsOf yields the rows that have something in them, up to their last such cell.
func rowsOf(text string, delimiter rune) iter.Seq[[]string] {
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

func after(rows iter.Seq[[]string], skipped int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		seen := 0
		for row := range rows {
			if seen++; seen > skipped && !yield(row) {
				return
			}
		}
	}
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
		sample := firstRows(rowsOf(text, delimiter))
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

func columnNames(header []string, width int) []string {
	names, taken := make([]string, width), map[string]bool{}
	for i := range names {
		names[i] = fmt.Sprintf("column %d", i+1)
		if i < len(header) && header[i] != "" {
			names[i] = brief(strings.Join(strings.Fields(header[i]), " "))
		}
		for taken[names[i]] {
			names[i] += fmt.Sprintf(" (%d)", i+1)
		}
		taken[names[i]] = true
	}
	return names
}
