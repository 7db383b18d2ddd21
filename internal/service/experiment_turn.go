package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/experiment"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/provider"
)

// lastRequest is that of the turn at which the request's events end.
func (r request) lastRequest() (chat.Request, chat.ModelInfo, error) {
	log, err := parseLog(r.Options.History, []byte(r.param("events").Raw))
	if err != nil {
		return chat.Request{}, chat.ModelInfo{}, err
	}
	return log.Request()
}

// askAgain sends a turn's request to the project's model, and never to an address that only the log names.
func (*Service) askAgain(ctx context.Context, r request) (any, error) {
	p, diagnostics := project.Parse(r.Project)
	sent, _, err := r.lastRequest()
	if err = cmp.Or(diagnostics.Err(), err); err != nil {
		return nil, err
	}
	if kind, _ := provider.KindOf(p.Model); kind.Manual {
		return nil, errors.New("a model that you play yourself cannot be asked again")
	}
	model, err := provider.New(p.Model, r.Options.access())
	if err != nil {
		return nil, err
	}
	return json.RawMessage(r.keys().Mask(jsonutil.Must(experiment.AskAgain(ctx, model, sent)))), nil
}

// caseAt makes a case of all that the model was told at a turn, but for the
// instructions, which are the variants' to give. It does not say what is right.
func (*Service) caseAt(_ context.Context, r request) (any, error) {
	sent, logged, err := r.lastRequest()
	if err != nil {
		return nil, err
	}
	// The messages are written as for an endpoint of Chat Completions that gave their signatures.
	form := chat.ModelInfo{ID: "any", URL: "https://any.invalid/v1/chat/completions"}
	c, history := project.Case{Unanswered: true}, sent.Messages
	for _, message := range history {
		if message.EchoTo = form.URL; logged.API == project.ResponsesKey {
			message.Echo = underResponses(message.Echo)
			for i, call := range message.Calls {
				message.Calls[i].Echo = underResponses(call.Echo)
			}
		}
	}
	if last := len(history) - 1; last >= 0 && history[last].Role == chat.User && len(history[last].Media) == 0 {
		c.Prompt, history = history[last].Text, history[:last]
	}
	body, err := provider.Body(form, chat.Request{Messages: history})
	for _, message := range gjson.GetBytes(body, "messages").Array() {
		c.Messages = append(c.Messages, json.RawMessage(message.Raw))
	}
	return c, err
}

func underResponses(echo string) string {
	if echo == "" {
		return ""
	}
	return `{"` + project.ResponsesKey + `":` + echo + "}"
}
