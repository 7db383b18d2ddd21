// Package service answers the requests of loupe.js and of the command line: it
// turns a project into an agent, and runs it. It reaches the world only through
// package host.
package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/knowledge"
	"loupe/internal/jsonutil"
	"loupe/internal/runner"
	"loupe/internal/secret"
)

// Service holds what outlives a request.
type Service struct {
	methods Methods

	runners   runner.Manager
	scripts   waitingScripts
	factories factories
	indexes   knowledge.Cache
	listings  listings
	digests   digests
}

// Methods serve requests by name. They come in sets, so that a download need hold only one.
type Methods map[string]func(s *Service, ctx context.Context, r request) (any, error)

// Engine returns the methods that the playground needs from the start.
func Engine() Methods { return joined(sourceMethods(), runMethods(), endpointMethods()) }

// Workbench returns the methods that convert and measure projects.
func Workbench() Methods { return joined(conversionMethods(), experimentMethods()) }

func joined(sets ...Methods) Methods {
	all := Methods{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

// New returns a service that has these sets of methods.
func New(sets ...Methods) *Service { return &Service{methods: joined(sets...)} }

// request is one use of a method.
type request struct {
	Project json.RawMessage `json:"project"`
	Options options         `json:"options"`

	// params is the whole request, which may hold more.
	params []byte
	// emit takes the events of a method that has them.
	emit func(agent.Event)
}

// param returns one of the request's further parameters.
func (r request) param(name string) gjson.Result { return gjson.GetBytes(r.params, name) }

// options are those of loupe.js that are data.
type options struct {
	APIKey       string            `json:"apiKey"`
	Headers      map[string]string `json:"headers"`
	Secrets      map[string]string `json:"secrets"`
	Relay        bool              `json:"relay"`
	History      json.RawMessage   `json:"history"`
	Media        []chat.Media      `json:"media"`
	SessionState sessionState      `json:"sessionState"`
	Memories     []string          `json:"memories"`
	Scope        string            `json:"scope"`
	Restart      bool              `json:"restart"`
	Step         bool              `json:"step"`
}

// sessionState is an object, or a string that holds one and so keeps its large integers.
type sessionState map[string]json.RawMessage

func (s *sessionState) UnmarshalJSON(data []byte) error {
	if text := gjson.ParseBytes(data); text.Type == gjson.String {
		data = []byte(text.Str)
	}
	return json.Unmarshal(data, (*map[string]json.RawMessage)(s))
}

// encodedResult is a method's result as valid JSON, too large to be checked again.
type encodedResult []byte

// Handle serves one request in a context that carries its host, and returns
// {"result": …} or {"error": "…"}. It gives send a run's events as JSON lists.
// With wait set, something is about to happen that must be on record first, so
// send is to return only when the list's reader has dealt with it.
func (s *Service) Handle(ctx context.Context, method string, params []byte, send func(events []byte, wait bool)) []byte {
	r := request{params: params}
	if err := json.Unmarshal(params, &r); err != nil {
		return jsonutil.Must(map[string]string{"error": "the options cannot be read: " + err.Error()})
	}
	keys := sync.OnceValue(r.keys)
	out := outbox{send: func(events []byte, wait bool) { send(keys().Mask(events), wait) }}
	r.emit = out.add
	result, err := s.dispatch(ctx, method, r)
	var encoded []byte
	err = cmp.Or(err, out.close())
	if ready, ok := result.(encodedResult); ok && err == nil {
		encoded = jsonutil.Object{{Key: "result", Value: json.RawMessage(ready)}}.JSON()
	} else if err == nil {
		encoded, err = jsonutil.Marshal(map[string]any{"result": result})
	}
	if err != nil {
		return keys().Mask(jsonutil.Must(map[string]string{"error": err.Error()}))
	}
	return encoded
}

// keys are those that came with the request, in its options or typed into its project.
func (r request) keys() secret.Keys {
	keys := secret.Entered(r.Options.APIKey, r.Options.Headers, r.Options.Secrets)
	for part, value := range gjson.ParseBytes(r.Project).ForEach {
		if !slices.Contains([]string{"experiment", "lesson", "recording"}, part.Str) { // large, and no part of a run
			keys = append(keys, secret.In(value)...)
		}
	}
	return keys.Distinctive()
}

func (s *Service) dispatch(ctx context.Context, method string, r request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Loupe's engine: %v", cause)
		}
	}()
	if serve := s.methods[method]; serve != nil {
		return serve(s, ctx, r)
	}
	return nil, fmt.Errorf("there is no method %q", method)
}
