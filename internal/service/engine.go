// Package service is the playground's logic behind loupe.js: it turns a project
// into an agent, and runs it. It is plain Go, and reaches the browser only
// through package host.
package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/knowledge"
	"loupe/internal/jsonutil"
	"loupe/internal/provider"
	"loupe/internal/secret"
)

// Engine holds what outlives a request. Its zero value is ready.
type Engine struct {
	golang    golang
	python    python
	factories factories
	indexes   knowledge.Cache
	toolkits  toolkits
	sources   sharedSources
	digests   digests
}

// request holds the parameters of every method; each uses some.
type request struct {
	Project   json.RawMessage `json:"project"`
	Options   options         `json:"options"`
	Events    json.RawMessage `json:"events"`
	Decisions json.RawMessage `json:"decisions"`
	Name      string          `json:"name"`
	// Arguments are text, so that large integers survive JavaScript.
	Arguments string `json:"arguments"`
	// Text is what is to be imported.
	Text string `json:"text"`
}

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

// Handle serves one request in a context that carries its host, and returns
// {"result": …} or {"error": "…"}. It gives send a run's events as JSON lists.
// With wait set, something is about to happen that must be on record first, so
// send is to return only when the list's reader has dealt with it.
func (e *Engine) Handle(ctx context.Context, method string, params []byte, send func(events []byte, wait bool)) []byte {
	var r request
	if err := json.Unmarshal(params, &r); err != nil {
		return jsonutil.Must(map[string]string{"error": "the options cannot be read: " + err.Error()})
	}
	keys := sync.OnceValue(r.keys)
	out := outbox{send: func(events []byte, wait bool) { send(keys().Mask(events), wait) }}
	result, err := e.dispatch(ctx, method, r, out.add)
	var encoded []byte
	if err = cmp.Or(err, out.close()); err == nil {
		encoded, err = jsonutil.Marshal(map[string]any{"result": result})
	}
	if err != nil {
		encoded = jsonutil.Must(map[string]string{"error": err.Error()})
	}
	if err != nil || method == "call" {
		return keys().Mask(encoded)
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

func (e *Engine) dispatch(ctx context.Context, method string, r request, emit func(agent.Event)) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Loupe's engine: %v", cause)
		}
	}()
	switch method {
	case "describe":
		return e.describe(ctx, r), nil
	case "check":
		return e.check(ctx, r)
	case "lint":
		return e.lint(ctx, r), nil
	case "import":
		return importTools(r.Text), nil
	case "export":
		return e.exportGo(ctx, r)
	case "choose":
		return nil, e.choose(ctx, r, emit)
	case "run":
		return nil, e.run(ctx, r, emit)
	case "resume":
		return nil, e.resume(ctx, r, emit)
	case "call":
		return e.call(ctx, r)
	case "request":
		return rebuildRequest(r)
	case "models":
		return askEndpoint(ctx, r, provider.Models)
	case "probe":
		return askEndpoint(ctx, r, provider.Test)
	}
	return nil, fmt.Errorf("there is no method %q", method)
}
