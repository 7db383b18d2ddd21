// Package service is the playground's logic behind loupe.js: it turns a project
// into an agent, and runs it. It is plain Go, and reaches the browser only
// through package host.
package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/knowledge"
	"loupe/internal/jsonutil"
	"loupe/internal/provider"
)

// Engine holds what outlives a request. Its zero value is ready.
type Engine struct {
	golang    golang
	python    python
	factories factories
	indexes   knowledge.Cache
	toolkits  toolkits
	sources   sharedSources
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
	APIKey       string                     `json:"apiKey"`
	Headers      map[string]string          `json:"headers"`
	Secrets      map[string]string          `json:"secrets"`
	Relay        bool                       `json:"relay"`
	History      json.RawMessage            `json:"history"`
	Media        []chat.Media               `json:"media"`
	SessionState map[string]json.RawMessage `json:"sessionState"`
	Memories     []string                   `json:"memories"`
	Restart      bool                       `json:"restart"`
	Step         bool                       `json:"step"`
}

// Handle serves one request in a context that carries its host. It gives send
// a run's events as JSON lists, and returns {"result": …} or {"error": "…"}.
func (e *Engine) Handle(ctx context.Context, method string, params []byte, send func(events []byte)) []byte {
	out := outbox{send: send}
	result, err := e.dispatch(ctx, method, params, out.add)
	var encoded []byte
	if err = cmp.Or(err, out.close()); err == nil {
		encoded, err = jsonutil.Marshal(map[string]any{"result": result})
	}
	if err != nil {
		encoded = jsonutil.Must(map[string]string{"error": err.Error()})
	}
	return encoded
}

func (e *Engine) dispatch(ctx context.Context, method string, params []byte, emit func(agent.Event)) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Loupe's engine: %v", cause)
		}
	}()
	var r request
	if err := json.Unmarshal(params, &r); err != nil {
		return nil, fmt.Errorf("the options cannot be read: %w", err)
	}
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
