package service

import (
	"context"
	"encoding/json"
	"fmt"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/provider"
)

// SentRequest is a request as it went over the wire.
type SentRequest struct {
	URL  string `json:"url"`
	Body string `json:"body"`
	// Headers are those that the endpoint needs, with $KEY for the key. The user's own are not logged.
	Headers map[string]string `json:"headers,omitempty"`
	// Inexact says that another release began the run, and may have encoded the request differently.
	Inexact bool `json:"inexact,omitempty"`
}

func rebuild(model chat.ModelInfo, sent chat.Request) (*SentRequest, error) {
	body, err := provider.Body(model, sent)
	return &SentRequest{URL: model.URL, Body: string(body), Headers: provider.Headers(model)}, err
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
	rebuilt, err := rebuild(model, sent)
	rebuilt.Inexact = wireOfLastRequest(log) != agent.WireRevision
	return rebuilt, err
}

func wireOfLastRequest(log agent.Log) (revision int) {
	byRun := map[string]int{}
	for _, event := range log {
		switch event := event.(type) {
		case *agent.RunStarted:
			byRun[event.RunID] = event.Wire
		case *agent.ModelRequestStarted:
			revision = byRun[event.RunID]
		}
	}
	return revision
}

// fork rewinds the events to change.end, or else makes the edit that change is.
func (*Service) fork(_ context.Context, r request) (any, error) {
	log, err := parseLog([]byte(r.param("events").Raw))
	if err != nil {
		return nil, err
	}
	var change struct {
		End *int `json:"end"`
		agent.Edit
	}
	if err := json.Unmarshal([]byte(r.param("change").Raw), &change); err != nil {
		return nil, fmt.Errorf("the change cannot be read: %w", err)
	}
	if change.End != nil {
		return append(agent.Log{}, log.Rewind(*change.End)...), nil // a list, even if empty
	}
	return log.Fork(change.Edit)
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
