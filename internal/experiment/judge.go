package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"loupe/internal/arguments"
)

// The outcomes of a trial. Failed is neither right nor wrong.
const (
	Right          = "right"
	WrongChoice    = "wrong choice"
	WrongArguments = "wrong arguments"
	CutOff         = "cut off"
	Failed         = "endpoint failed"
)

// Judged is a trial held against its case.
type Judged struct {
	Repeat  int    `json:"repeat"`
	Outcome string `json:"outcome"`
	// Chosen names the tools that were called, as cases know them. It is empty if there is no usable reply.
	Chosen string `json:"chosen,omitempty"`
	// Reason says what is amiss.
	Reason string `json:"reason,omitempty"`

	trial *Trial
}

func judge(v *Prepared, c *ReviewedCase, trial *Trial) (outcome, chosen, reason string) {
	switch {
	case trial.failed():
		return Failed, "", trial.Failure.Message
	case trial.cutOff():
		return CutOff, "", "The reply ran into the output limit."
	}
	tools := make([]string, len(trial.Calls))
	for i, call := range trial.Calls {
		if tools[i] = call.Name + " (not offered)"; v.offered(call.Name) >= 0 {
			tools[i] = v.Tools[v.offered(call.Name)].Key
		}
	}
	if chosen = choiceOf(tools); chosen != c.Choice {
		return WrongChoice, chosen, fmt.Sprintf("Expected %s, but the model chose %s.", c.Choice, chosen)
	}
	given := make([]map[string]any, len(tools))
	for i, call := range trial.Calls {
		var err error
		if given[i], err = v.check(call); err != nil {
			return WrongArguments, chosen, fmt.Sprintf("The call of %s does not pass its schema: %v.", tools[i], err)
		}
	}
	if lacking := unmatched(len(tools), func(want, got int) bool {
		return c.Calls[want].Tool == tools[got] && includes(given[got], c.Calls[want].values)
	}); lacking >= 0 {
		return WrongArguments, chosen, fmt.Sprintf("The reply lacks a call of %s with %s.", c.Calls[lacking].Tool, c.Calls[lacking].Arguments)
	}
	return Right, chosen, ""
}

// check returns the arguments of a call of an offered tool. The loop would coerce a
// value of the wrong type, but the agent that the experiment is about may not.
func (v *Prepared) check(call TrialCall) (map[string]any, error) {
	at := v.offered(call.Name)
	t := &v.Tools[at]
	given, err := arguments.Parse(call.Arguments)
	if err == nil && t.checker == nil {
		t.checker, err = arguments.NewChecker(v.schemas()[at].Parameters)
	}
	if err != nil {
		return nil, err
	}
	_, changes, err := t.checker.Check(given, t.Open)
	if len(changes) > 0 { // once more, without those that only drop what the tool does not have
		if _, changes, _ = t.checker.Check(given, true); len(changes) > 0 {
			err = errors.New("one would have to " + strings.Join(changes, " and "))
		}
	}
	return given, err
}

// unmatched gives each of n wanted calls a call of its own that fits it, and returns one that
// can get none, or -1. A call may fit several, so an earlier pairing gives way where it can.
func unmatched(n int, fits func(want, got int) bool) int {
	holder := slices.Repeat([]int{-1}, n)
	var place func(want int, tried []bool) bool
	place = func(want int, tried []bool) bool {
		for got := range n {
			if !tried[got] && fits(want, got) {
				if tried[got] = true; holder[got] < 0 || place(holder[got], tried) {
					holder[got] = want
					return true
				}
			}
		}
		return false
	}
	for want := range n {
		if !place(want, make([]bool, n)) {
			return want
		}
	}
	return -1
}

func includes(given, wanted map[string]any) bool {
	for name, value := range wanted {
		if other, ok := given[name]; !ok || !equal(value, other) {
			return false
		}
	}
	return true
}

// equal compares JSON values, and numbers by their exact value.
func equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case json.Number:
		b, _ := b.(json.Number)
		x, _ := new(big.Rat).SetString(string(a))
		y, ok := new(big.Rat).SetString(string(b))
		return ok && x.Cmp(y) == 0
	}
	return a == b
}
