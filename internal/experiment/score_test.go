package experiment

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loupe/internal/project"
)

var (
	right   = &Trial{Calls: []TrialCall{{"a", "{}", 0}}}
	wrong   = &Trial{Text: "+cmd"}
	failure = &Trial{Failure: &TrialFailure{Message: "503"}}
)

// design is an experiment whose cases all expect the tool a.
func design(t *testing.T, variants, cases, repeats int, trials func(variant, of int) []*Trial) *Experiment {
	t.Helper()
	given, kept := project.Experiment{Repeats: repeats}, []KeptTrial{}
	for i := range cases {
		given.Cases = append(given.Cases, project.Case{Prompt: fmt.Sprint("p", i), ExpectedCall: project.ExpectedCall{Tool: "a"}})
	}
	var prepared []*Prepared
	for v := range variants {
		name := fmt.Sprint("v", v)
		prepared = append(prepared, &Prepared{Name: name, Key: name, Tools: []OfferedTool{{Name: "a", Key: "a", checker: anything}}})
		for i, c := range given.Cases {
			for repeat, trial := range trials(v, i) {
				kept = append(kept, KeptTrial{Slot{name, c.Prompt, repeat}, trial})
			}
		}
	}
	e, err := New(given, prepared, kept)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func either(isRight bool) *Trial { return map[bool]*Trial{true: right, false: wrong}[isRight] }

func TestEqualVariantsSeldomGetAVerdictAndABetterOneMostlyDoes(t *testing.T) {
	const rounds = 400
	random := rand.New(rand.NewPCG(1, 1))
	// In each round, every variant gets its own chance of being right on each case.
	simulate := func(variants, repeats int, chanceOf func(variant int) float64) (verdicts, covered float64) {
		for range rounds {
			scores := design(t, variants, 30, repeats, func(variant, _ int) (trials []*Trial) {
				for chance := chanceOf(variant); len(trials) < repeats; {
					trials = append(trials, either(random.Float64() < chance))
				}
				return trials
			}).Report().Scores
			if slices.ContainsFunc(scores[1:], func(s *Score) bool { return s.Comparison.Verdict == "Better" || s.Comparison.Verdict == "Worse" }) {
				verdicts++
			}
			if interval := scores[0].Interval; interval[0] <= 0.7 && 0.7 <= interval[1] {
				covered++
			}
		}
		return verdicts / rounds, covered / rounds
	}
	for _, c := range []struct {
		name              string
		variants, repeats int
		// A case is easy this often, and then has the first chance, and otherwise the second.
		easy, first, second float64
	}{{"independent repeats", 2, 5, 1, 0.7, 0}, {"identical repeats", 2, 5, 0.7, 1, 0}, {"eight variants", 9, 3, 0.75, 0.9, 0.1}} {
		verdicts, covered := simulate(c.variants, c.repeats, func(int) float64 { return map[bool]float64{true: c.first, false: c.second}[random.Float64() < c.easy] })
		if verdicts > 0.05 || covered < 0.92 {
			t.Errorf("%s: %v have a verdict, and %v an interval that holds the truth", c.name, verdicts, covered)
		}
	}
	if verdicts, _ := simulate(2, 3, func(variant int) float64 { return 0.65 + 0.25*float64(variant) }); verdicts < 0.9 {
		t.Errorf("only %v of better variants have a verdict", verdicts)
	}
}

func TestRepeatsAreNotCasesAndAVerdictWaitsForEveryTrial(t *testing.T) {
	for _, c := range []struct {
		cases, repeats, made, winner int
		want                         string
	}{
		{5, 100, 100, 1, "About 1 more case needed. +100.0 points on 5 cases (95 % interval +19.6 to +100.0; p = 0.062). Chance"},
		{6, 1, 1, 1, "Better. +100.0 points on 6 cases (95 % interval +29.2 to +100.0; p = 0.031)."},
		{12, 1, 1, 0, "Worse. −100.0 points on 12 cases (95 % interval −100.0 to −58.7; p < 0.001)."},
		{40, 1, 1, 2, "No difference larger than 7 points. +0.0 points on 40 cases (95 % interval −6.6 to +6.6; p = 1.000)."},
		{10, 1, 1, 2, "About 34 more cases needed. +0.0 points on 10 cases"},
		{30, 2, 1, 1, "Unfinished."},
	} {
		got := design(t, 2, c.cases, c.repeats, func(v, _ int) []*Trial { return times(c.made, either(v == c.winner)) }).Report().Scores[1].Comparison
		if said := got.Verdict + ". " + got.Grounds; !strings.HasPrefix(said, c.want) {
			t.Errorf("got %q, want %q", said, c.want)
		}
	}
}

func TestOnlyTheEndpointsFailuresAreLeftOut(t *testing.T) {
	cut := &Trial{Failure: &TrialFailure{"the output limit was reached " + cutOffMark, 200}}
	r := design(t, 1, 3, 2, func(_, of int) []*Trial { return [][]*Trial{{failure, failure}, {failure, right}, {cut, wrong}}[of] }).Report()
	s := r.Scores[0]
	if got := fmt.Sprint(s.Figures[:7], s.Matrix.Columns, r.Pending); got != "[50 % 9–91 %  2 3 1 3] [a no tool cut off endpoint failed] 3" {
		t.Error(got)
	}
}

func TestTheVariantsTakeTurnsAndFailedTrialsComeLast(t *testing.T) {
	e := design(t, 2, 2, 2, func(v, of int) []*Trial { return times(max(0, 1-v-of), failure) })
	if got := fmt.Sprint(slices.Concat(e.pending())); got != "[{1 0 0} {1 1 0} {0 1 0} {1 0 1} {0 0 1} {0 1 1} {1 1 1} {0 0 0}]" {
		t.Error(got)
	}
	e.variants[1].Key = e.variants[0].Key
	if r := e.Report(); r.Pending != 4 || r.Scores[1].Comparison.Verdict != "Same as the baseline" {
		t.Errorf("with one key: %s, %+v", r.Plan, r.Scores[1].Comparison)
	}
}

func TestCasesThatCannotBeAskedSayWhy(t *testing.T) {
	var cases []project.Case
	if err := json.Unmarshal([]byte(`[{"prompt": "One", "tool": "new"}, {"prompt": "One "}, {"prompt": "One", "messages": [{"role": "user", "content": "Hi"}]},
		{"prompt": " "}, {"prompt": "a", "calls": [{"tool": "gone"}]}, {"prompt": "b", "tool": "old", "arguments": [1]},
		{"prompt": "c", "tool": "old", "calls": [{"tool": "old"}]}, {"prompt": "d", "messages": [{"content": "Hi"}]}]`), &cases); err != nil {
		t.Fatal(err)
	}
	reviewed := review(cases, []*Prepared{{Tools: []OfferedTool{{Name: "new", Key: "old"}}}})
	for i, want := range []string{
		"", "Case 1 has the same prompt.", "", "It has no prompt.", "No tool named gone is offered.", "Its arguments are not a JSON object.",
		"It has both a tool and calls.", "Its message 1 needs the role system, user, assistant or tool.",
	} {
		if reviewed[i].Fault != want {
			t.Errorf("case %d: got %q, want %q", i+1, reviewed[i].Fault, want)
		}
	}
}

func TestExportedTextStaysText(t *testing.T) {
	prompts := []string{"=1+1\nx", " @SUM(A1)", "-2", "00123", "12345678901234567890", `<b>|"é"</b> [a](b) __c__ d_e`}
	e := design(t, 2, len(prompts), 1, func(v, _ int) []*Trial { return []*Trial{either(v == 1)} })
	for i, prompt := range prompts {
		e.cases[i].Prompt = prompt
	}
	e.variants[1].Name = "a|b"
	r := e.Report()
	rows, err := csv.NewReader(strings.NewReader(r.CSV())).ReadAll()
	if err != nil || len(rows) != 13 || strings.Join(rows[1], ",") != "v0,,'=1+1\nx,1,a,,wrong choice,no tool,,'+cmd,,,," {
		t.Fatal(rows, err)
	}
	for i, prompt := range prompts {
		if want := map[bool]string{true: "'"}[i < 3] + prompt; rows[i+1][2] != want {
			t.Errorf("got %q, want %q", rows[i+1][2], want)
		}
	}
	for _, want := range []string{`| a\|b |  | 100 % | 61–100 % | Better | 6 | 6 | 0 | 0 |  |  |`, `- “\<b\>\|"é"\</b\> \[a\](b) \_\_c\_\_ d_e”`, "| a |  | 6 |"} {
		if !strings.Contains(r.Markdown, want) {
			t.Errorf("no %s in:\n%s", want, r.Markdown)
		}
	}
}
