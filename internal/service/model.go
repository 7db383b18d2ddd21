package service

import (
	"context"
	"encoding/json"
	"fmt"

	"loupe/core/agent"
	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/project"
	"loupe/internal/provider"
)

// access finds the host in the context of each use, since a model may outlive the request that made it.
func (o options) access() provider.Access {
	return provider.Access{
		APIKey: o.APIKey, Headers: o.Headers,
		Fetch: func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
			return host.From(ctx).Fetch(ctx, request)
		},
		Play: func(ctx context.Context, body []byte) ([]byte, error) { return host.From(ctx).PlayModel(ctx, body) },
	}
}

// askEndpoint makes a method that needs nothing of the project but its model.
func askEndpoint[T any](ask func(context.Context, *project.Model, provider.Access) (T, error)) func(*Service, context.Context, request) (any, error) {
	return func(_ *Service, ctx context.Context, r request) (any, error) {
		p, diagnostics := project.Parse(r.Project)
		if err := diagnostics.Err(); err != nil {
			return nil, err
		}
		return ask(ctx, p.Model, r.Options.access())
	}
}

// SentRequest is a request as it went over the wire, without its headers.
type SentRequest struct {
	URL  string `json:"url"`
	Body string `json:"body"`
}

func (*Service) rebuildRequest(_ context.Context, r request) (any, error) {
	log, err := parseLog(r.Options.History, r.Events)
	if err != nil {
		return nil, err
	}
	sent, model, err := log.Request()
	if err != nil {
		return nil, err
	}
	body, err := provider.Body(model, sent)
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
