package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
	"loupe/internal/source/script"
)

// decide asks the user about each call that waits.
func (s *session) decide(ctx context.Context, pending []agent.Pending) (map[string]agent.Decision, error) {
	decisions := map[string]agent.Decision{}
	for _, call := range pending {
		decision, err := s.decideOn(ctx, call)
		if errors.Is(err, io.EOF) {
			err = errors.New("the input has ended")
		}
		if err != nil {
			return nil, fmt.Errorf("%s waits for %s, and %w", call.Name, call.Kind, err)
		}
		decisions[call.CallID] = decision
	}
	return decisions, nil
}

func (s *session) decideOn(ctx context.Context, call agent.Pending) (agent.Decision, error) {
	called := call.Name + " " + call.ArgumentsJSON
	switch call.Kind {
	case script.Stdin:
		return s.askResult(ctx, cmp.Or(gjson.Get(call.ArgumentsJSON, "prompt").Str, "The script asks for a line: "))
	case agent.ExternalExecution:
		return s.askResult(ctx, "The result of "+called+": ")
	case agent.UserInput:
		return s.askFields(ctx, call)
	case agent.Interrupted:
		known, err := s.console.Confirm(ctx, called+" was interrupted, and may have taken effect. Do you know its result?")
		if err != nil {
			return agent.Decision{}, err
		} else if known {
			return s.askResult(ctx, "Its result: ")
		}
		return s.askApproval(ctx, "Run it again?")
	}
	return s.askApproval(ctx, "Run "+called+"?")
}

func (s *session) askResult(ctx context.Context, question string) (agent.Decision, error) {
	result, err := s.console.Ask(ctx, question)
	return agent.Decision{Result: &result}, err
}

func (s *session) askApproval(ctx context.Context, question string) (agent.Decision, error) {
	approved, err := s.console.Confirm(ctx, question)
	decision := agent.Decision{Approve: &approved}
	if err == nil && !approved {
		decision.Note, err = s.console.Ask(ctx, "A note for the model, if any: ")
	}
	return decision, err
}

// askFields asks for the fields that the model did not see or, if it saw them all, lets the user change any.
func (s *session) askFields(ctx context.Context, call agent.Pending) (agent.Decision, error) {
	var input jsonutil.Object
	for name, property := range gjson.GetBytes(call.Parameters, "properties").ForEach {
		if len(call.Fields) > 0 && !slices.Contains(call.Fields, name.Str) {
			continue
		}
		question := call.Name + "." + name.Str
		if about := strings.TrimSpace(property.Get("description").Str + " " + property.Get("enum").Raw); about != "" {
			question += " (" + about + ")"
		}
		if present := cmp.Or(gjson.Get(call.ArgumentsJSON, gjson.Escape(name.Str)).Raw, property.Get("default").Raw); present != "" {
			question += " [" + present + "]"
		}
		switch typed, err := s.console.Ask(ctx, question+": "); {
		case err != nil:
			return agent.Decision{}, err
		case typed == "":
		case json.Valid([]byte(typed)) && !takesText(property):
			input.Set(name.Str, json.RawMessage(typed))
		default:
			input.Set(name.Str, jsonutil.Must(typed))
		}
	}
	return agent.Decision{InputJSON: string(input.JSON())}, nil
}

func takesText(property gjson.Result) bool {
	return strings.Contains(property.Get("[type,anyOf.#.type]").Raw, `"string"`)
}
