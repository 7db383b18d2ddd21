package provider

import (
	"cmp"
	"context"
	"errors"
	"time"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/openai"
	"loupe/internal/project"
)

const (
	defaultLocalID = "granite-4.0-350m"
	// Nothing is sent to localURL. Its port is llama.cpp's, by which the wire code knows what it speaks to.
	localURL = "http://in-the-page.invalid:8080/v1"
)

// ErrNoLocalModel is what comes of asking the model in the page anywhere else.
var ErrNoLocalModel = errors.New(`this project's model ("api": "local") runs only in a browser. ` +
	`Here, serve its weights with "llama-server -m FILE.gguf --jinja --port 8081", and add "--base-url http://localhost:8081/v1"`)

// openLocal speaks Chat Completions to the llama.cpp that the host runs.
func openLocal(model *project.Model, access Access) chat.Model {
	return &openai.Client{
		BaseURL: localURL, Model: cmp.Or(model.ID, defaultLocalID),
		// A request waits for those before it, and a slow machine reads for minutes. The host reports its own failures.
		StallTimeout: 24 * time.Hour,
		Fetch: func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
			if access.Local == nil {
				return nil, &chat.Error{Message: ErrNoLocalModel.Error()}
			}
			response, err := access.Local(ctx, request)
			if err != nil { // which is no fault of a network, and so not worth a retry
				return nil, &chat.Error{Message: err.Error()}
			}
			return response, nil
		},
	}
}
