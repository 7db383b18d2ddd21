package experiment

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/endpoint"
)

// word puts a report's figures into the words that the page, the command line and the Markdown all use.
func (e *Experiment) word(r *Report) {
	r.Headings = []string{"Accuracy", "Interval", "Cases", "Answered", "Failed", "Mean tokens", "Median time", "Verdict"}
	r.Method = "Accuracy is the mean over cases, with a 95 % Wilson interval. A verdict is an exact paired permutation test over cases, " +
		"with Holm's adjustment, at 5 %. Repeats never count as further cases, and endpoint failures count as neither right nor wrong."
	for _, s := range r.Scores {
		if s.Figures, s.Remarks = s.figures(), e.remarks(s); s.variant.Model.Simulated {
			r.Caveat = "The demo model is simulated, so its results tell nothing about real models."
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
	if s.ms != nil {
		ms := whole(median(s.ms))
		if time = fmt.Sprint(ms, " ms"); ms >= 1000 {
			time = fmt.Sprintf("%.1f s", float64(ms)/1000)
		}
	}
	if s.Comparison != nil {
		verdict = s.Comparison.Verdict
	}
	return []string{accuracy, interval, strconv.Itoa(len(s.shares)), strconv.Itoa(s.Answered), strconv.Itoa(s.Failed), tokens, time, verdict}
}

func (e *Experiment) remarks(s *Score) []string {
	v, baseline := s.variant, e.variants[0]
	remarks := slices.DeleteFunc(slices.Clone(v.Warnings), func(warning string) bool { return v != baseline && slices.Contains(baseline.Warnings, warning) })
	var lacking []string
	for _, tally := range s.Tallies {
		for _, call := range e.cases[tally.Case].Calls {
			if v.rank(call.Tool) < 0 && !slices.Contains(lacking, call.Tool) {
				lacking = append(lacking, call.Tool)
			}
		}
	}
	if lacking != nil {
		remarks = append(remarks, "Cases that expect "+strings.Join(lacking, " or ")+" will be wrong, as it is not offered.")
	}
	return remarks
}

func (e *Experiment) plan(unasked, failed []job) string {
	var hosts []string
	seen := map[int]bool{}
	for _, j := range slices.Concat(unasked, failed) {
		if model := e.variants[j.variant].Endpoint; !seen[j.variant] {
			host := "the demo model"
			if seen[j.variant] = true; model != nil {
				host = Origin(model.BaseURL)
			}
			hosts = append(hosts, host)
		}
	}
	retries := ""
	switch {
	case e.casesOf(e.variants[0]) == nil:
		return "There is no case to ask yet."
	case hosts == nil:
		return "Every trial has been made. Add cases or repeats, or remove the results to ask again."
	case failed != nil:
		retries = fmt.Sprintf(", %d of them for trials that failed", len(failed))
	}
	slices.Sort(hosts)
	return fmt.Sprintf("This takes %s to %s%s. No tool runs.", counted(len(unasked)+len(failed), "request"), strings.Join(slices.Compact(hosts), " and "), retries)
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
	const undecided = "Too few runs to tell"
	c := s.Comparison
	switch {
	case s.Key == baseline.Key:
		return "Same as the baseline", "It sends exactly the baseline's requests."
	case s.unfinished:
		return "Unfinished", "The verdict comes when every trial has been made."
	case c.pairs == 0:
		return undecided, "No case was answered by both it and the baseline."
	}
	grounds = strings.Replace(fmt.Sprintf("%+.1f points on %s", 100*c.Difference, counted(c.pairs, "case")), "-", "−", 1)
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
	switch grounds += " (" + p + ")."; {
	case c.P >= alpha:
		return undecided, grounds + " Chance could explain that. More cases help more than more repeats."
	case c.Difference > 0:
		return "Better", grounds
	}
	return "Worse", grounds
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
