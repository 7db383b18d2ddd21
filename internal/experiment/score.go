package experiment

import (
	"cmp"
	"slices"
)

// Report is the experiment as it stands, in figures and in words.
type Report struct {
	Cases []ReviewedCase `json:"cases"`
	// Scores are the baseline's, and then each variant's.
	Scores []*Score `json:"variants"`
	// Headings are those of each score's Figures. Method and Caveat go with that table.
	Headings []string `json:"headings"`
	Method   string   `json:"method"`
	Caveat   string   `json:"caveat,omitempty"`
	// Pending counts the trials that were never made or failed, and Plan says what making them takes.
	Pending int    `json:"pending"`
	Plan    string `json:"plan"`
	// Oldest and Newest are when the trials that have a date were made, in milliseconds since 1970. Undated counts the others.
	Oldest  int64 `json:"oldest,omitempty"`
	Newest  int64 `json:"newest,omitempty"`
	Undated int   `json:"undated,omitempty"`
	// Halted says why a run stopped early, unless it was cancelled.
	Halted   string `json:"halted,omitempty"`
	Markdown string `json:"markdown"`
}

// Score is how one variant did.
type Score struct {
	Name string `json:"name"`
	Key  string `json:"key"`
	// Fault says why it is not run, and Remarks what else is amiss with it but not with the baseline.
	Fault   string   `json:"fault,omitempty"`
	Remarks []string `json:"remarks,omitempty"`
	Figures []string `json:"figures"`
	// Accuracy is the mean score of the cases that were answered, if any were.
	Accuracy *float64  `json:"accuracy,omitempty"`
	Interval []float64 `json:"interval,omitempty"`
	Answered int       `json:"answered"`
	Failed   int       `json:"failed"`
	CutOff   int       `json:"cut_off"`
	// CallsInText counts the replies whose call the server left in the text. They are answered, and wrong.
	CallsInText int `json:"calls_in_text"`
	// Tokens is the mean of those sent and received in a trial, and MS the median time.
	Tokens     *float64    `json:"tokens,omitempty"`
	MS         *float64    `json:"ms,omitempty"`
	Tallies    []Tally     `json:"tallies"`
	Comparison *Comparison `json:"comparison,omitempty"`
	Matrix     Matrix      `json:"matrix"`

	variant *Prepared
	// identity is the same for two variants whose trials are.
	identity   string
	unfinished bool
	// shares has the score of each case that was answered. The others have what each trial measured.
	shares, input, output, ms []float64
}

// Tally is how one variant did on the case at a position. A failed trial is not answered.
type Tally struct {
	Case int `json:"case"`
	// Key is the case's part of the trials' slots.
	Key      string   `json:"key"`
	Right    int      `json:"right"`
	Answered int      `json:"answered"`
	Trials   []Judged `json:"trials,omitempty"`
}

// Passes reports whether more than half of the answers were right.
func (t Tally) Passes() bool { return 2*t.Right > t.Answered }

func (t Tally) share() float64 { return float64(t.Right) / float64(t.Answered) }

// Comparison holds a variant against the baseline, on the cases that both answered.
type Comparison struct {
	Verdict    string  `json:"verdict"`
	Grounds    string  `json:"grounds"`
	Difference float64 `json:"difference"`
	// Interval is the 95 % interval of the difference.
	Interval []float64 `json:"interval,omitempty"`
	// P is adjusted for the number of variants.
	P      float64      `json:"p"`
	Fixed  []CaseChange `json:"fixed,omitempty"`
	Broken []CaseChange `json:"broken,omitempty"`

	differences []float64
	// shown counts the cases that the variant was drafted from, which are not among the differences.
	shown int
}

// CaseChange tells how the case at a position came to pass, or ceased to.
type CaseChange struct {
	Case int    `json:"case"`
	Text string `json:"text"`
}

// Matrix has a variant's trials by the choice that was expected and what came of it.
// The columns begin with the rows, so that right choices lie on the diagonal.
type Matrix struct {
	Rows    []string `json:"rows,omitempty"`
	Columns []string `json:"columns,omitempty"`
	// Cells holds, by row and column, each trial's positions in the score's tallies and in that tally.
	Cells map[string]map[string][][]int `json:"cells"`
}

// Report scores the trials made so far.
func (e *Experiment) Report() *Report {
	r := &Report{Cases: e.cases}
	for i := range e.variants {
		r.Scores = append(r.Scores, e.score(i))
	}
	for _, judged := range e.judged {
		if at := judged.trial.At; at == 0 {
			r.Undated++
		} else {
			r.Oldest, r.Newest = min(cmp.Or(r.Oldest, at), at), max(r.Newest, at)
		}
	}
	e.compare(r.Scores[0], r.Scores[1:])
	e.word(r)
	return r
}

func (e *Experiment) score(variant int) *Score {
	v := e.variants[variant]
	s := &Score{Name: v.Name, Key: v.Key, Fault: v.Fault, Tallies: []Tally{}, variant: v, identity: v.Key + e.environments[variant].Revision}
	for _, of := range e.casesOf(v) {
		tally := Tally{Case: of, Key: e.slot(job{variant, of, 0}).Case}
		for repeat := range e.repeats {
			j := job{variant, of, repeat}
			trial, judged := e.trials[e.slot(j)], e.judged[j]
			if trial == nil {
				s.unfinished = true
				continue
			}
			if judged.trial != trial {
				judged = Judged{Repeat: repeat, trial: trial}
				judged.Outcome, judged.Chosen, judged.Reason = judge(v, &e.cases[of], trial)
				e.judged[j] = judged
			}
			s.count(&tally, judged)
		}
		if s.Tallies = append(s.Tallies, tally); tally.Answered > 0 {
			s.shares = append(s.shares, tally.share())
		}
	}
	if s.shares != nil {
		s.Accuracy, s.Interval = new(mean(s.shares)), wilson(s.shares)
	}
	if s.input != nil {
		s.Tokens = new(mean(s.input) + mean(s.output))
	}
	if s.ms != nil {
		s.MS = new(median(s.ms))
	}
	s.Matrix = e.matrix(s)
	return s
}

func (s *Score) count(tally *Tally, judged Judged) {
	switch tally.Trials = append(tally.Trials, judged); judged.Outcome {
	case Failed:
		s.Failed++
		return
	case CutOff:
		s.CutOff++
	case CallInText:
		s.CallsInText++
	case Right:
		tally.Right++
	}
	s.Answered, tally.Answered = s.Answered+1, tally.Answered+1
	if tokens := judged.trial.Tokens; len(tokens) == 2 {
		s.input, s.output = append(s.input, float64(tokens[0])), append(s.output, float64(tokens[1]))
	}
	if ms := judged.trial.MS; ms != nil {
		s.ms = append(s.ms, float64(*ms))
	}
}

func (e *Experiment) matrix(s *Score) Matrix {
	m := Matrix{Cells: map[string]map[string][][]int{}}
	var others []string
	for i, tally := range s.Tallies {
		for j, judged := range tally.Trials {
			row, column := e.cases[tally.Case].Choice, judged.Outcome
			switch column {
			case Right: // also by an alternative
				column = row
			case WrongChoice:
				column = judged.Chosen
			}
			if m.Cells[row] == nil {
				m.Rows, m.Cells[row] = append(m.Rows, row), map[string][][]int{}
			}
			m.Cells[row][column] = append(m.Cells[row][column], []int{i, j})
			if len(m.Cells[row][column]) == 1 {
				others = append(others, column)
			}
		}
	}
	rank := func(name string) int { // the tools as offered, any other choices, and then these
		if at := s.variant.rank(name); at >= 0 {
			return at
		}
		return len(s.variant.Tools) + 1 + slices.Index([]string{noTool, WrongArguments, Forbidden, CallInText, CutOff, RunFailed, Failed}, name)
	}
	byRank := func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) }
	slices.SortFunc(m.Rows, byRank)
	slices.SortFunc(others, byRank)
	m.Columns = slices.Concat(m.Rows, slices.DeleteFunc(slices.Compact(others), func(name string) bool { return m.Cells[name] != nil }))
	return m
}

// compare gives each variant its comparison. A verdict waits for every trial, since one taken early can be picked.
func (e *Experiment) compare(baseline *Score, scores []*Score) {
	scores = slices.DeleteFunc(slices.Clone(scores), func(s *Score) bool { return s.Fault != "" })
	earlier := map[int]Tally{}
	for _, tally := range baseline.Tallies {
		earlier[tally.Case] = tally
	}
	var tested []float64
	for _, s := range scores {
		c := &Comparison{P: 1}
		for _, after := range s.Tallies {
			before := earlier[after.Case]
			if before.Answered == 0 || after.Answered == 0 {
				continue
			}
			if slices.Contains(e.cases[after.Case].shownTo, s.Name) {
				c.shown++
			} else {
				c.differences = append(c.differences, after.share()-before.share())
			}
			if after.Passes() && !before.Passes() {
				c.Fixed = append(c.Fixed, e.change(before, after))
			} else if before.Passes() && !after.Passes() {
				c.Broken = append(c.Broken, e.change(before, after))
			}
		}
		if s.Comparison, c.Difference = c, mean(c.differences); c.differences != nil {
			c.Interval = differenceInterval(c.differences)
		}
		if s.unfinished = s.unfinished || baseline.unfinished; !s.unfinished {
			c.P = signFlipTest(c.differences)
		}
		if s.identity != baseline.identity {
			tested = append(tested, c.P)
		}
	}
	for _, s := range scores {
		s.Comparison.P = max(s.Comparison.P, holm(s.Comparison.P, tested))
		s.Comparison.Verdict, s.Comparison.Grounds = verdict(baseline, s, len(tested))
	}
}
