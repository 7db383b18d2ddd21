package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/endpoint"
)

const simulatedCaveat = "The demo model is simulated, so its results tell nothing about real models."

// word puts a report's figures into the words that the page, the command line and the Markdown all use.
func (e *Experiment) word(r *Report) {
	r.Headings = []string{"Accuracy", "Interval", "Verdict", "Cases", "Answered", "Cut off", "Failed", "Mean tokens", "Median time"}
	r.Method = "Accuracy is the mean over cases, with a 95 % Wilson interval. A verdict is an exact paired permutation test over cases, " +
		"with Holm's adjustment, at 5 %. Repeats never count as further cases, a reply that is cut off counts as wrong, and endpoint failures count as neither right nor wrong."
	for _, s := range r.Scores {
		if s.Figures, s.Remarks = s.figures(), e.remarks(s); s.variant.Model.Simulated {
			r.Caveat = simulatedCaveat
		}
	}
	unasked, failed := e.pending()
	r.Pending, r.Plan, r.Markdown = len(unasked)+len(failed), e.plan(unasked, failed), r.markdown()
}

func (s *Score) figures() []string {
	var accuracy, interval, tokens, time, verdict string
	whole := func(value float64) int { return int(math.Round(value)) }
	if s.Accuracy != nil {
		accuracy, interval = fmt.Sprint(whole(100**s.Accuracy), " %"), fmt.Sprintf("%d–%d %%", whole(100*s.Interval[0]), whole(100*s.Interval[1]))
	}
	if s.input != nil {
		tokens = fmt.Sprint(whole(mean(s.input)), " → ", whole(mean(s.output)))
	}
	if s.MS != nil {
		ms := whole(*s.MS)
		if time = fmt.Sprint(ms, " ms"); ms >= 1000 {
			time = fmt.Sprintf("%.1f s", float64(ms)/1000)
		}
	}
	if s.Comparison != nil {
		verdict = s.Comparison.Verdict
	}
	return []string{accuracy, interval, verdict, strconv.Itoa(len(s.shares)), strconv.Itoa(s.Answered), strconv.Itoa(s.CutOff), strconv.Itoa(s.Failed), tokens, time}
}

func (e *Experiment) remarks(s *Score) []string {
	v, baseline := s.variant, e.variants[0]
	remarks := slices.DeleteFunc(slices.Clone(v.Warnings), func(warning string) bool { return v != baseline && slices.Contains(baseline.Warnings, warning) })
	var lacking []string
	for _, tally := range s.Tallies {
		for _, call := range e.cases[tally.Case].Calls {
			if e.cases[tally.Case].tools == nil && len(e.cases[tally.Case].answers) == 1 && v.rank(call.Tool) < 0 && !slices.Contains(lacking, call.Tool) {
				lacking = append(lacking, call.Tool)
			}
		}
	}
	if lacking != nil {
		remarks = append(remarks, "Cases that expect "+strings.Join(lacking, " or ")+" will be wrong, as it is not offered.")
	}
	if s.CallsInText > 0 {
		remarks = append(remarks, "In "+counted(s.CallsInText, "trial")+" the server left the model's call in the text, which counts as wrong. "+
			"Check its tool-call parser before you change the tools.")
	}
	if c := s.Comparison; c != nil && c.shown > 0 {
		remarks = append(remarks, "Its accuracy includes "+counted(c.shown, "case")+" that it was drafted from, but its verdict does not.")
	}
	return remarks
}

func (e *Experiment) plan(unasked, failed []job) string {
	var hosts []string
	seen, runs := map[int]bool{}, 0
	for _, j := range slices.Concat(unasked, failed) {
		if e.cases[j.of].wholeRun {
			runs++
		}
		if model := e.variants[j.variant].Endpoint; !seen[j.variant] {
			host := "the demo model"
			if seen[j.variant] = true; model != nil {
				host = cmp.Or(Origin(model.BaseURL), e.variants[j.variant].Model.ID)
			}
			hosts = append(hosts, host)
		}
	}
	retries := ""
	switch {
	case e.casesOf(e.variants[0]) == nil:
		return "There is no case to ask yet."
	case hosts == nil:
		return "Every trial has been made. Add cases or repeats, or run afresh to ask again."
	case failed != nil:
		retries = fmt.Sprintf(", %d of them for trials that failed", len(failed))
	}
	slices.Sort(hosts)
	requests, tools := counted(len(unasked)+len(failed), "request"), "No tool runs."
	if runs > 0 {
		requests = "at least " + requests
		tools = "Tools will run, in " + counted(runs, "whole run") + ". They reach only origins that are already allowed, no pause is approved, and changes to files are not kept."
	}
	return fmt.Sprintf("This takes %s to %s%s. %s", requests, strings.Join(slices.Compact(hosts), " and "), retries, tools)
}

// Origin is that of a base URL, as a browser spells it, or "" for one that cannot be read.
func Origin(base string) string {
	at, err := endpoint.Parse(base)
	if err != nil {
		return ""
	}
	return at.Scheme + "://" + strings.TrimSuffix(at.Host, map[string]string{"http": ":80", "https": ":443"}[at.Scheme])
}

func verdict(baseline, s *Score, among int) (verdict, grounds string) {
	c := s.Comparison
	switch {
	case s.identity == baseline.identity:
		return "Same as the baseline", "It sends exactly the baseline's requests."
	case s.unfinished:
		return "Unfinished", "The verdict comes when every trial has been made."
	case c.differences == nil:
		return "Nothing to compare", "No case that counts was answered by both it and the baseline."
	}
	grounds = fmt.Sprintf("%s points on %s", points(c.Difference), counted(len(c.differences), "case"))
	if c.shown > 0 {
		grounds += " that it was not drafted from"
	}
	if s.variant.Skips != nil {
		grounds += ", leaving out those that expect " + strings.Join(s.variant.Skips, " or ")
	}
	p := fmt.Sprintf("p = %.3f", c.P)
	if c.P < 0.001 {
		p = "p < 0.001"
	}
	if among > 1 {
		p += fmt.Sprintf(", adjusted for %d variants", among)
	}
	grounds += fmt.Sprintf(" (95 %% interval %s to %s; %s).", points(c.Interval[0]), points(c.Interval[1]), p)
	switch bound := max(-c.Interval[0], c.Interval[1]); {
	case c.P < alpha && c.Difference > 0:
		return "Better", grounds
	case c.P < alpha:
		return "Worse", grounds
	case bound <= margin:
		return "No difference larger than " + counted(int(math.Ceil(100*bound)), "point"), grounds
	}
	more := casesLacking(c.differences, among)
	if unit := int(math.Pow10(len(strconv.Itoa(more)) - 2)); unit > 1 { // two figures are all that it has
		more = (more + unit - 1) / unit * unit
	}
	return "About " + counted(more, "more case") + " needed",
		grounds + fmt.Sprintf(" Chance could explain that. So many more like these should either show the difference or bound it within %.0f points.", 100*margin)
}

func points(share float64) string {
	return strings.Replace(fmt.Sprintf("%+.1f", 100*share), "-", "−", 1)
}

func (e *Experiment) change(before, after Tally) CaseChange {
	text := fmt.Sprintf("%s: %d of %d right, then %d of %d", e.cases[after.Case].Choice, before.Right, before.Answered, after.Right, after.Answered)
	return CaseChange{after.Case, text}
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
