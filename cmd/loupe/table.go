package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"loupe/internal/experiment"
)

// mostListed is how many cases a list shows. JUnit and JSON have them all.
const mostListed = 10

// printReport prints the page's table, and under it what went wrong and what each variant changed.
func (s *session) printReport(report *experiment.Report) {
	out := s.console.Out
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "Variant\t"+strings.Join(report.Headings, "\t"))
	for _, score := range report.Scores {
		row := []string{cmp.Or(oneLine(score.Name), "(no name)")}
		for _, figure := range score.Figures {
			row = append(row, cmp.Or(figure, "–"))
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // it writes to memory
	headings, rows, _ := strings.Cut(table.String(), "\n")
	out.Line(color.Bold, "%s", headings)
	out.Print(color.Reset, rows)

	for i, score := range report.Scores {
		var wrong, failed []string
		for _, tally := range score.Tallies {
			prompt := oneLine(report.Cases[tally.Case].Prompt)
			if reasons := reasonsIn(tally, false); reasons != nil && i == 0 {
				wrong = append(wrong, fmt.Sprintf("%s (%d of %d right)\n      %s", prompt, tally.Right, tally.Answered, reasons[0]))
			}
			if reasons := reasonsIn(tally, true); reasons != nil {
				failed = append(failed, prompt+"\n      "+reasons[0])
			}
		}
		comparison := cmp.Or(score.Comparison, &experiment.Comparison{})
		if i > 0 {
			out.Line(color.Bold, "\n%s: %s", oneLine(score.Name), comparison.Verdict)
			out.Line(color.Reset, "  %s", comparison.Grounds)
		} else if len(wrong)+len(failed)+len(score.Remarks) > 0 {
			out.Line(color.Bold, "\n%s", score.Name)
		}
		for _, remark := range score.Remarks {
			out.Line(color.FgYellow, "  %s", remark)
		}
		s.printCases(color.FgRed, "Wrong", wrong)
		s.printCases(color.FgRed, "Failed", failed)
		s.printCases(color.FgGreen, "Fixed", changes(report, comparison.Fixed))
		s.printCases(color.FgRed, "Broken", changes(report, comparison.Broken))
	}
	if report.Caveat != "" {
		out.Line(color.FgYellow, "\n%s", report.Caveat)
	}
}

func (s *session) printCases(style color.Attribute, title string, cases []string) {
	if cases == nil {
		return
	}
	s.console.Out.Line(style, "  %s: %s", title, counted(len(cases), "case"))
	if len(cases) > mostListed {
		cases = append(cases[:mostListed], fmt.Sprintf("and %d more", len(cases)-mostListed))
	}
	for _, line := range cases {
		s.console.Out.Line(color.Reset, "    %s", line)
	}
}

func changes(report *experiment.Report, changed []experiment.CaseChange) (lines []string) {
	for _, change := range changed {
		lines = append(lines, oneLine(report.Cases[change.Case].Prompt)+"\n      "+change.Text)
	}
	return lines
}

// reasonsIn returns the different reasons for a case's wrong answers, or else for its failed requests.
func reasonsIn(tally experiment.Tally, failed bool) (reasons []string) {
	for _, trial := range tally.Trials {
		if trial.Outcome != experiment.Right && (trial.Outcome == experiment.Failed) == failed && !slices.Contains(reasons, trial.Reason) {
			reasons = append(reasons, trial.Reason)
		}
	}
	return reasons
}

func oneLine(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if short := fmt.Sprintf("%.100s", text); short != text {
		return short + "…"
	}
	return text
}
