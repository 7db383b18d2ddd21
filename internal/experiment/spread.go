package experiment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/arguments"
	"loupe/internal/jsonutil"
)

const timesAskedAgain = 10

// Spread is what a model chose when it was sent one request many times.
type Spread struct {
	Asked int `json:"asked"`
	// Choices have the commonest first.
	Choices []SpreadChoice `json:"choices"`
	Caveat  string         `json:"caveat,omitempty"`
	Halted  string         `json:"halted,omitempty"`
}

// SpreadChoice is a choice of tools, or an outcome without one, and the ways in which it was put.
type SpreadChoice struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
	// Forms are the arguments, the replies' texts, or the failures.
	Forms []SpreadChoice `json:"forms,omitempty"`
}

// tallied counts a text, and within it any further ones.
func tallied(choices []SpreadChoice, texts ...string) []SpreadChoice {
	if len(texts) == 0 {
		return choices
	}
	at := slices.IndexFunc(choices, func(c SpreadChoice) bool { return c.Text == texts[0] })
	if at < 0 {
		at, choices = len(choices), append(choices, SpreadChoice{Text: texts[0]})
	}
	choices[at].Count, choices[at].Forms = choices[at].Count+1, tallied(choices[at].Forms, texts[1:]...)
	slices.SortFunc(choices, func(a, b SpreadChoice) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Text, b.Text)) })
	return choices
}

// AskAgain sends a request ten times, paced as trials are. No tool runs.
func AskAgain(ctx context.Context, model chat.Model, request chat.Request) Spread {
	v := &Prepared{Name: model.Info().ID, Framing: Framing{System: request.System, Settings: request.Settings}, functions: request.Tools}
	e := &Experiment{
		variants: []*Prepared{v}, cases: []ReviewedCase{{messages: request.Messages}}, trials: map[Slot]*Trial{},
		repeats: timesAskedAgain, concurrency: usualConcurrency,
	}
	spread := Spread{Choices: []SpreadChoice{}}
	if err := e.Run(ctx, []chat.Model{model}, func(TrialProgress) {}); err != nil {
		spread.Halted = err.Error()
	}
	if model.Info().Simulated {
		spread.Caveat = simulatedCaveat
	}
	for _, trial := range e.trials {
		choice, form := trial.gist(request.Tools)
		spread.Asked, spread.Choices = spread.Asked+1, tallied(spread.Choices, choice, form)
	}
	return spread
}

// gist spells a reply so that two with the same calls are the same, whatever their order and spacing.
func (t *Trial) gist(offered []schema.Function) (choice, form string) {
	switch {
	case t.failed():
		return Failed, t.Failure.Message
	case t.cutOff():
		return CutOff, t.Text
	case t.callInText(offered) != "":
		return CallInText, t.Text
	}
	var tools, calls []string
	for _, call := range t.Calls {
		if values, err := arguments.Parse(call.Arguments); err == nil {
			call.Arguments = string(jsonutil.Must(values))
		}
		tools, calls = append(tools, call.Name), append(calls, call.Name+" "+call.Arguments)
	}
	slices.Sort(calls)
	return choiceOf(tools), cmp.Or(strings.Join(calls, "\n"), t.Text)
}
