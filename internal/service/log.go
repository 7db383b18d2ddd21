package service

import (
	"context"
	"encoding/json"
	"fmt"

	"loupe/core/agent"
	"loupe/internal/provider"
)

// SentRequest is a request as it went over the wire, without its headers.
type SentRequest struct {
	URL  string `json:"url"`
	Body string `json:"body"`
}

func (*Service) rebuildRequest(_ context.Context, r request) (any, error) {
	log, err := parseLog(r.Options.History, []byte(r.param("events").Raw))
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
		if len(list) > 0 {
			if err := part.UnmarshalJSON(list); err != nil {
				return nil, fmt.Errorf("the events cannot be read: %w", err)
			}
		}
		whole = append(whole, part...)
	}
	return whole, nil
}
