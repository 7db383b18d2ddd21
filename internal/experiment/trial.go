package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/lint"
	"loupe/internal/textcall"
)

// Trial is what came of asking one case under one variant. It is stored.
type Trial struct {
	Text  string      `json:"text,omitempty"`
	Calls []TrialCall `json:"calls,omitempty"`
	// Tokens are those sent and received, if the endpoint counted them.
	Tokens []int `json:"tokens,omitempty"`
	// At is when it was asked, in milliseconds since 1970. The oldest stored trials lack it.
	At int64 `json:"at,omitempty"`
	// CutOff says that a reply ran into the output limit. RunError is why a whole run came to no answer.
	CutOff   bool   `json:"cut_off,omitempty"`
	RunError string `json:"run_error,omitempty"`
	// MS is the time from the last attempt's start to the reply's end. It and the tokens are summed over a whole run.
	MS      *int64        `json:"ms,omitempty"`
	Failure *TrialFailure `json:"failure,omitempty"`
	Notices []TrialNotice `json:"notices,omitempty"`
	// Framing is set in a stored trial that was not framed as its variant is.
	Framing *Framing `json:"framing,omitempty"`

	turns int
}

// TrialCall has its arguments as the model wrote them.
type TrialCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Turn counts the replies of a whole run, from 0.
	Turn int `json:"turn,omitempty"`
}

// TrialFailure says why there is no usable reply.
type TrialFailure struct {
	Message string `json:"message"`
	Status  int    `json:"status,omitempty"`
}

// TrialNotice tells of a repair, or of a retry and the body's fields that it changed.
type TrialNotice struct {
	Message string                     `json:"message"`
	Changed map[string]json.RawMessage `json:"changed,omitempty"`
}

// cutOffMark is in a provider's error for a reply that met the output limit, and is all that undated trials have of that.
const cutOffMark = `(finish reason "length")`

func (f *TrialFailure) isCutOff() bool {
	return f != nil && f.Status < 300 && strings.Contains(f.Message, cutOffMark)
}

func (t *Trial) cutOff() bool {
	switch {
	case t.At != 0:
		return t.CutOff
	case t.Failure != nil:
		return t.Failure.isCutOff()
	}
	return slices.ContainsFunc(t.Notices, func(notice TrialNotice) bool { return strings.Contains(notice.Message, cutOffMark) })
}

// failed reports a failure of the endpoint's, as against the model's.
func (t *Trial) failed() bool { return t.Failure != nil && !t.cutOff() }

// callInText names an offered tool that the last reply only wrote a call of.
func (t *Trial) callInText(offered []schema.Function) string {
	name := textcall.Find(t.Text, offered)
	if slices.ContainsFunc(t.Calls, func(call TrialCall) bool { return call.Name == name }) {
		return ""
	}
	return name
}

func (t *Trial) note(message string) { t.Notices = append(t.Notices, TrialNotice{Message: message}) }

func (c *ReviewedCase) request(v *Prepared, f Framing) chat.Request {
	v = c.facing(v)
	return chat.Request{System: c.systemAfter(f.System), Messages: c.conversation(v), Tools: v.schemas(), Settings: f.Settings}
}

func (c *ReviewedCase) systemAfter(instructions string) string {
	return strings.Join(slices.DeleteFunc(append([]string{instructions}, c.system...), func(part string) bool { return part == "" }), "\n\n")
}

// ask adds a reply to the trial, and tells onWait of each wait before a retry.
func (t *Trial) ask(ctx context.Context, model chat.Model, request chat.Request, onWait func(time.Duration)) (chat.Reply, error) {
	sent := time.Now()
	reply, err := lint.Blaming{Model: model}.Complete(ctx, request, func(progress chat.Progress) {
		notice, ok := progress.(chat.Notice)
		if ok {
			t.Notices = append(t.Notices, TrialNotice{notice.Message, notice.Changed})
		}
		if notice.Wait > 0 || notice.Changed != nil {
			sent = time.Now().Add(notice.Wait)
		}
		if notice.Wait > 0 {
			onWait(notice.Wait)
		}
	})
	if err != nil {
		t.Failure = &TrialFailure{err.Error(), reply.Status}
		t.CutOff = t.Failure.isCutOff()
		return reply, err
	}
	t.Text, t.CutOff = reply.Message.Text, reply.FinishReason == "length"
	t.MS = new(*cmp.Or(t.MS, new(int64)) + max(0, time.Since(sent).Milliseconds()))
	for _, call := range reply.Message.Calls {
		t.Calls = append(t.Calls, TrialCall{call.Name, call.Arguments, t.turns})
	}
	if t.turns++; reply.Usage != (chat.Usage{}) {
		before := slices.Concat(t.Tokens, []int{0, 0})
		t.Tokens = []int{before[0] + reply.Usage.Input, before[1] + reply.Usage.Output}
	}
	return reply, nil
}

// Request rebuilds a trial's request as it was finally sent, and names the model that it went to.
func (e *Experiment) Request(slot Slot) (chat.Request, chat.ModelInfo, error) {
	variant := slices.IndexFunc(e.variants, func(v *Prepared) bool { return v.Key == slot.Variant })
	of := slices.IndexFunc(e.cases, func(c ReviewedCase) bool {
		return c.Key == slot.Case || c.wholeRun && strings.HasPrefix(slot.Case, c.Key+"\x00")
	})
	trial := e.trials[slot]
	if variant < 0 || of < 0 || trial == nil {
		return chat.Request{}, chat.ModelInfo{}, errors.New("the experiment has no such trial")
	}
	framing := e.variants[variant].Framing
	if trial.Framing != nil {
		framing = *trial.Framing
	}
	request := e.cases[of].request(e.variants[variant], framing)
	if e.cases[of].tools == nil {
		request.Tools = framing.functions()
	}
	request.ExtraBody = map[string]json.RawMessage{}
	maps.Copy(request.ExtraBody, framing.Settings.ExtraBody)
	for _, notice := range trial.Notices {
		maps.Copy(request.ExtraBody, notice.Changed)
	}
	return request, e.variants[variant].Model, nil
}
