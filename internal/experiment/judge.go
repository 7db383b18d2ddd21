package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loupe/internal/arguments"
)

// The outcomes of a trial. Failed is neither right nor wrong.
const (
	Right          = "right"
	WrongChoice    = "wrong choice"
	WrongArguments = "wrong arguments"
	Forbidden      = "forbidden call"
	CutOff         = "cut off"
	CallInText     = "call left in text"
	RunFailed      = "run failed"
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
	v = c.facing(v)
	var tools []string
	for _, call := range trial.Calls {
		if tools = append(tools, v.keyOf(c, call.Name)); v.offered(call.Name) < 0 {
			tools[len(tools)-1] = call.Name + " (not offered)"
		}
	}
	chosen = c.choice(tools)
	for _, call := range trial.Calls {
		if key := v.keyOf(c, call.Name); slices.Contains(c.forbidden, key) {
			return Forbidden, chosen, fmt.Sprintf("The model called %s, which is forbidden.", key)
		}
	}
	if name := trial.callInText(v.schemas()); name != "" {
		return CallInText, chosen, fmt.Sprintf("The model wrote a call of %s into its text, and the server did not read it as one.", name)
	}
	if trial.RunError != "" {
		return RunFailed, chosen, trial.RunError
	}
	answers := slices.DeleteFunc(slices.Clone(c.answers), func(wanted []WantedCall) bool {
		return len(tools) > len(wanted) && !c.otherCalls || lacking(wanted, trial.Calls, func(want WantedCall, got int) bool { return want.Tool == tools[got] }) != nil
	})
	if len(answers) == 0 || slices.ContainsFunc(trial.Calls, func(call TrialCall) bool { return v.offered(call.Name) < 0 }) {
		return WrongChoice, chosen, fmt.Sprintf("Expected %s, but the model chose %s.", c.Expects, chosen)
	}
	given := make([]map[string]any, len(tools))
	for i, call := range trial.Calls {
		var err error
		if given[i], err = v.check(call); err != nil {
			return WrongArguments, chosen, fmt.Sprintf("The call of %s does not pass its schema: %v.", tools[i], err)
		}
	}
	for _, wanted := range answers {
		call := lacking(wanted, trial.Calls, func(want WantedCall, got int) bool { return want.Tool == tools[got] && want.fields.pass(given[got]) })
		if call == nil {
			return Right, chosen, ""
		}
		reason = cmp.Or(reason, fmt.Sprintf("The reply lacks a call of %s with %s.", call.Tool, cmp.Or(call.Arguments, "any arguments")))
	}
	return WrongArguments, chosen, reason
}

// keyOf is the name by which a case knows the tool that the model named.
func (v *Prepared) keyOf(c *ReviewedCase, name string) string {
	if at := v.offered(name); at >= 0 {
		return v.Tools[at].Key
	}
	return cmp.Or(c.keys[name], name)
}

// lacking returns the first wanted call that the calls do not supply in its place. The
// calls of one turn have no order, and each turn supplies as many as it can.
func lacking(wanted []WantedCall, calls []TrialCall, fits func(want WantedCall, got int) bool) *WantedCall {
	for start, end := 0, 0; start < len(calls); start = end {
		for end < len(calls) && calls[end].Turn == calls[start].Turn {
			end++
		}
		wanted = wanted[matched(len(wanted), end-start, func(want, got int) bool { return fits(wanted[want], start+got) }):]
	}
	if len(wanted) == 0 {
		return nil
	}
	return &wanted[0]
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

// matched gives wanted calls, from the first on, each a call of its own that fits it, and returns
// how many get one. A call may fit several, so an earlier pairing gives way where it can.
func matched(wanted, calls int, fits func(want, got int) bool) (count int) {
	holder := slices.Repeat([]int{-1}, calls)
	var place func(want int, tried []bool) bool
	place = func(want int, tried []bool) bool {
		for got := range calls {
			if !tried[got] && fits(want, got) {
				if tried[got] = true; holder[got] < 0 || place(holder[got], tried) {
					holder[got] = want
					return true
				}
			}
		}
		return false
	}
	for count < wanted && place(count, make([]bool, calls)) {
		count++
	}
	return count
}
