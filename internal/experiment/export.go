package experiment

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// CSV has a row for each trial. The arguments of several calls take a line each.
func (r *Report) CSV() string {
	var out strings.Builder
	out.WriteString("\ufeff") // without the mark, Excel does not read it as UTF-8
	rows := [][]string{strings.Fields(`variant model prompt repeat expected_tool expected_arguments outcome
		chosen_tool chosen_arguments reply error input_tokens output_tokens milliseconds`)}
	for _, s := range r.Scores {
		for _, tally := range s.Tallies {
			for _, judged := range tally.Trials {
				rows = append(rows, csvRow(s.variant, &r.Cases[tally.Case], judged))
			}
		}
	}
	writer := csv.NewWriter(&out)
	writer.UseCRLF = true
	_ = writer.WriteAll(rows) // a builder takes everything
	return out.String()
}

var formula = regexp.MustCompile(`^(\s*[=+\-@]|[\t\r])`)

func csvRow(v *Prepared, c *ReviewedCase, judged Judged) []string {
	var expected, written []string
	var input, output, ms string
	model, trial := v.Model.ID, judged.trial
	if v.Model.Simulated {
		model += " (simulated)"
	}
	for _, call := range c.Calls {
		expected = append(expected, call.Arguments)
	}
	for _, call := range trial.Calls {
		written = append(written, call.Arguments)
	}
	if len(trial.Tokens) == 2 {
		input, output = strconv.Itoa(trial.Tokens[0]), strconv.Itoa(trial.Tokens[1])
	}
	if trial.MS != nil {
		ms = fmt.Sprint(*trial.MS)
	}
	row := []string{
		v.Name, model, c.Prompt, strconv.Itoa(judged.Repeat + 1), c.Expects, strings.Join(expected, "\n"), judged.Outcome,
		judged.Chosen, strings.Join(written, "\n"), trial.Text, cmp.Or(trial.Failure, &TrialFailure{}).Message, input, output, ms,
	}
	for i, cell := range row {
		if formula.MatchString(cell) { // or a spreadsheet would evaluate it
			row[i] = "'" + cell
		}
	}
	return row
}

func (r *Report) markdown() string {
	summary, sections := [][]string{append([]string{"Variant", "Model"}, r.Headings...)}, []string{}
	for _, s := range r.Scores {
		if s.Fault != "" {
			continue
		}
		summary, sections = append(summary, append([]string{s.Name, s.variant.Model.ID}, s.Figures...)), append(sections, "## "+plain(s.Name))
		if c := s.Comparison; c != nil {
			sections = append(sections, "**"+c.Verdict+".** "+plain(c.Grounds), r.list("Cases fixed", c.Fixed), r.list("Cases broken", c.Broken))
		}
		matrix := [][]string{append([]string{"Expected ↓ chosen →"}, s.Matrix.Columns...)}
		for _, row := range s.Matrix.Rows {
			cells := []string{row}
			for _, column := range s.Matrix.Columns {
				cells = append(cells, strings.TrimPrefix(strconv.Itoa(len(s.Matrix.Cells[row][column])), "0"))
			}
			matrix = append(matrix, cells)
		}
		sections = append(sections, table(matrix))
	}
	parts := append([]string{"# Experiment results", r.Caveat, table(summary), r.Method}, sections...)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func (r *Report) list(title string, changes []CaseChange) string {
	if changes == nil {
		return ""
	}
	lines := []string{title + ":", ""}
	for _, change := range changes {
		lines = append(lines, fmt.Sprintf("- “%s” (%s)", plain(r.Cases[change.Case].Prompt), plain(change.Text)))
	}
	return strings.Join(lines, "\n")
}

func table(rows [][]string) string {
	lines := make([]string, len(rows))
	for i, cells := range rows {
		for _, cell := range cells {
			lines[i] += "| " + plain(cell) + " "
		}
		lines[i] += "|"
	}
	return strings.Join(slices.Insert(lines, 1, "|"+strings.Repeat("---|", len(rows[0]))), "\n")
}

// markup leaves out an underscore inside a word, which is none.
var markup = regexp.MustCompile("[\\\\`*[\\]<>|&~#$]|\\b_+|_+\\b")

// plain is text on one line, which Markdown shows as it is.
func plain(text string) string {
	return markup.ReplaceAllStringFunc(strings.Join(strings.Fields(text), " "), func(marks string) string {
		return `\` + strings.Join(strings.Split(marks, ""), `\`)
	})
}
