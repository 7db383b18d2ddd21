package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"loupe/core/chat"
	"loupe/core/schema"
)

// Trial is what came of asking one case under one variant. It is stored.
type Trial struct {
	Text  string      `json:"text,omitempty"`
	Calls []TrialCall `json:"calls,omitempty"`
	// Tokens are those sent and received, if the endpoint counted them.
	Tokens []int `json:"tokens,omitempty"`
	// MS is the time from the last attempt's start to the reply's end.
	MS      *int64        `json:"ms,omitempty"`
	Failure *TrialFailure `json:"failure,omitempty"`
	Notices []TrialNotice `json:"notices,omitempty"`
	// Framing is set in a stored trial that was not framed as its variant is.
	Framing *Framing `json:"framing,omitempty"`
}

// TrialCall has its arguments as the model wrote them.
type TrialCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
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

// cutOffMark is in all that a provider says of a reply that met the output limit, and so in stored trials too.
const cutOffMark = `(finish reason "length")`

func (t *Trial) cutOff() bool {
	if t.Failure != nil {
		return t.Failure.Status < 300 && strings.Contains(t.Failure.Message, cutOffMark)
	}
	return slices.ContainsFunc(t.Notices, func(notice TrialNotice) bool { return strings.Contains(notice.Message, cutOffMark) })
}

// failed reports a failure of the endpoint's, as against the model's.
func (t *Trial) failed() bool { return t.Failure != nil && !t.cutOff() }

func (f Framing) request(c *ReviewedCase, tools []schema.Function) chat.Request {
	system := slices.DeleteFunc(append([]string{f.System}, c.system...), func(part string) bool { return part == "" })
	return chat.Request{System: strings.Join(system, "\n\n"), Messages: c.messages, Tools: tools, Settings: f.Settings}
}

// ask makes a trial, and tells onWait of each wait before a retry.
func ask(ctx context.Context, model chat.Model, request chat.Request, onWait func(time.Duration)) *Trial {
	trial, sent := &Trial{}, time.Now()
	reply, err := model.Complete(ctx, request, func(progress chat.Progress) {
		notice, ok := progress.(chat.Notice)
		if ok {
			trial.Notices = append(trial.Notices, TrialNotice{notice.Message, notice.Changed})
		}
		if notice.Wait > 0 || notice.Changed != nil {
			sent = time.Now().Add(notice.Wait)
		}
		if notice.Wait > 0 {
			onWait(notice.Wait)
		}
	})
	if err != nil {
		trial.Failure = &TrialFailure{err.Error(), reply.Status}
		return trial
	}
	trial.Text, trial.MS = reply.Message.Text, new(max(0, time.Since(sent).Milliseconds()))
	for _, call := range reply.Message.Calls {
		trial.Calls = append(trial.Calls, TrialCall{call.Name, call.Arguments})
	}
	if reply.Usage != (chat.Usage{}) {
		trial.Tokens = []int{reply.Usage.Input, reply.Usage.Output}
	}
	return trial
}

// Request rebuilds a trial's request as it was finally sent, and names the model that it went to.
func (e *Experiment) Request(slot Slot) (chat.Request, chat.ModelInfo, error) {
	variant := slices.IndexFunc(e.variants, func(v *Prepared) bool { return v.Key == slot.Variant })
	of := slices.IndexFunc(e.cases, func(c ReviewedCase) bool { return c.Key == slot.Case })
	trial := e.trials[slot]
	if variant < 0 || of < 0 || trial == nil {
		return chat.Request{}, chat.ModelInfo{}, errors.New("the experiment has no such trial")
	}
	framing := e.variants[variant].Framing
	if trial.Framing != nil {
		framing = *trial.Framing
	}
	request := framing.request(&e.cases[of], framing.functions())
	request.ExtraBody = map[string]json.RawMessage{}
	maps.Copy(request.ExtraBody, framing.Settings.ExtraBody)
	for _, notice := range trial.Notices {
		maps.Copy(request.ExtraBody, notice.Changed)
	}
	return request, e.variants[variant].Model, nil
}
