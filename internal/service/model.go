package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/openai"
	"loupe/internal/host"
	"loupe/internal/project"
	"loupe/internal/provider/demo"
)

func modelOf(model *project.Model, o options) chat.Model {
	switch {
	case model == nil:
		return demo.Model()
	case model.API == project.ManualAPI:
		return newManualModel()
	}
	return clientOf(model, model.ID, o)
}

func clientOf(model *project.Model, id string, o options) *openai.Client {
	return &openai.Client{
		BaseURL: model.BaseURL, Model: id, API: model.API, APIKey: o.APIKey, Headers: o.Headers,
		StallTimeout: seconds(model.StallTimeoutSeconds),
		Fetch: func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
			return host.From(ctx).Fetch(ctx, request)
		},
	}
}

func seconds(count float64) time.Duration {
	const longest = 20 * 24 * 3600 // a browser's timers overflow soon after
	return time.Duration(min(count, longest) * float64(time.Second))
}

func endpointOf(r request) (*project.Model, error) {
	p, diagnostics := project.Parse(r.Project)
	if err := diagnostics.Err(); err != nil {
		return nil, err
	}
	if p.Model == nil || p.Model.API == project.ManualAPI {
		return nil, errors.New("the project has no endpoint")
	}
	return p.Model, nil
}

func listModels(ctx context.Context, r request) ([]string, error) {
	model, err := endpointOf(r)
	if err != nil {
		return nil, err
	}
	return clientOf(model, model.ID, r.Options).Models(ctx)
}

// SentRequest is a request as it went over the wire, without its headers.
type SentRequest struct {
	URL  string `json:"url"`
	Body string `json:"body"`
}

func rebuildRequest(r request) (*SentRequest, error) {
	log, err := parseLog(r.Options.History, r.Events)
	if err != nil {
		return nil, err
	}
	sent, model, err := log.Request()
	if err != nil {
		return nil, err
	}
	body, err := (&openai.Client{BaseURL: model.URL, Model: model.ID, API: model.API}).Body(sent)
	return &SentRequest{model.URL, string(body)}, err
}

// parseLog joins lists of events, any of which may be absent.
func parseLog(lists ...json.RawMessage) (agent.Log, error) {
	var whole agent.Log
	for _, list := range lists {
		var part agent.Log
		if list != nil {
			if err := part.UnmarshalJSON(list); err != nil {
				return nil, fmt.Errorf("the events cannot be read: %w", err)
			}
		}
		whole = append(whole, part...)
	}
	return whole, nil
}
