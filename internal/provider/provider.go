// Package provider makes the model that a project names, whatever its kind.
// No other package needs to know the APIs by name. A nil *project.Model is the
// simulated model.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"loupe/core/anthropic"
	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/gemini"
	"loupe/core/knowledge"
	"loupe/core/openai"
	"loupe/internal/project"
	"loupe/internal/provider/demo"
)

// Access is what a model needs beside the project.
type Access struct {
	// APIKey and Headers must be those that were given for the base URL's origin.
	APIKey  string
	Headers map[string]string
	// Fetch is [fetch.Default] if nil.
	Fetch fetch.Func
	// Play shows a request's body to the person who plays the model, and returns their [ManualReply] as JSON.
	Play func(ctx context.Context, body []byte) ([]byte, error)
	// Local is the llama.cpp that the host runs, if it has one.
	Local fetch.Func
	// NoRetries reports a failure at once, instead of waiting to try again.
	NoRetries bool
}

// Kind is one kind of model. The page gets the fields that have a JSON name.
type Kind struct {
	// API is its name in a project, and empty for the simulated model.
	API   string `json:"api"`
	Label string `json:"label"`
	// Manual says that a person plays it.
	Manual bool `json:"manual,omitempty"`
	// For the model that the host runs, LocalID is the default id, and LocalURL the base URL that its logs show.
	LocalID  string `json:"localID,omitempty"`
	LocalURL string `json:"localURL,omitempty"`

	// Package is the name of the one under core whose Client speaks to an endpoint of this kind.
	Package string `json:"-"`

	// settings are the further fields of Chat Completions that it takes, or puts into its own words.
	settings string

	// One of these is set: connect for an endpoint, open for anything else.
	connect func(project.Model, Access) client
	open    func(*project.Model, Access) chat.Model
}

// client is a model at an endpoint. It may also be a [knowledge.Embedder].
type client interface {
	chat.Model
	// Body depends only on Info, so that a log can rebuild it.
	Body(request chat.Request) ([]byte, error)
	Models(ctx context.Context) ([]string, error)
}

// Kinds are all the kinds. The first is that of a model that names no API.
var Kinds = []Kind{
	{
		API: "chat", Label: "Chat Completions", Package: "openai", connect: connectOpenAI,
		settings: "top_p reasoning_effort parallel_tool_calls seed stop frequency_penalty presence_penalty",
	},
	{
		API: "responses", Label: "Responses", Package: "openai", connect: connectOpenAI,
		settings: "top_p reasoning_effort parallel_tool_calls",
	},
	{
		API: "anthropic", Label: "Anthropic Messages", Package: "anthropic", connect: connectAnthropic,
		settings: "top_p reasoning_effort parallel_tool_calls top_k stop thinking",
	},
	{
		API: "gemini", Label: "Gemini", Package: "gemini", connect: connectGemini,
		settings: "top_p reasoning_effort top_k seed stop frequency_penalty presence_penalty",
	},
	{API: "local", Label: "A real model in this page", LocalID: defaultLocalID, LocalURL: localURL, open: openLocal},
	{API: "manual", Label: "You are the model", Manual: true, open: openManual},
	{Label: "Demo model (simulated)", open: func(*project.Model, Access) chat.Model { return demo.Model() }},
}

func connectOpenAI(model project.Model, access Access) client {
	return &openai.Client{
		BaseURL: model.BaseURL, Model: model.ID, API: model.API, StallTimeout: project.Seconds(model.StallTimeoutSeconds),
		APIKey: access.APIKey, Headers: access.Headers, Fetch: access.Fetch, NoRetries: access.NoRetries,
	}
}

func connectAnthropic(model project.Model, access Access) client {
	return &anthropic.Client{
		BaseURL: model.BaseURL, Model: model.ID, StallTimeout: project.Seconds(model.StallTimeoutSeconds),
		APIKey: access.APIKey, Headers: access.Headers, Fetch: access.Fetch, NoRetries: access.NoRetries,
	}
}

func connectGemini(model project.Model, access Access) client {
	return &gemini.Client{
		BaseURL: model.BaseURL, Model: model.ID, StallTimeout: project.Seconds(model.StallTimeoutSeconds),
		APIKey: access.APIKey, Headers: access.Headers, Fetch: access.Fetch, NoRetries: access.NoRetries,
	}
}

// KindOf returns a model's kind, or the zero Kind and an error that lists the valid APIs.
func KindOf(model *project.Model) (Kind, error) {
	api := ""
	if model != nil {
		api = cmp.Or(model.API, Kinds[0].API)
	}
	var names []string
	for _, kind := range Kinds {
		if kind.API == api {
			return kind, nil
		} else if kind.API != "" {
			names = append(names, strconv.Quote(kind.API))
		}
	}
	last := len(names) - 1
	return Kind{}, fmt.Errorf("model.api must be %s or %s, not %q", strings.Join(names[:last], ", "), names[last], api)
}

// Settings lists the fields of a script's request that a model of this API can be given in its ExtraBody.
func Settings(api string) []string {
	kind, _ := KindOf(&project.Model{API: api}) // an unknown one takes none
	return strings.Fields(kind.settings)
}

// IsEndpoint says whether its requests go to a base URL.
func (k Kind) IsEndpoint() bool { return k.connect != nil }

// New returns the model. It sends nothing yet, and a bad base URL is the error of its first request.
func New(model *project.Model, access Access) (chat.Model, error) {
	switch kind, err := KindOf(model); {
	case err != nil:
		return nil, err
	case kind.IsEndpoint():
		return kind.connect(*model, access), nil
	default:
		return kind.open(model, access), nil
	}
}

func connect(model *project.Model, access Access) (client, error) {
	kind, err := KindOf(model)
	if !kind.IsEndpoint() {
		return nil, cmp.Or(err, errors.New("the project has no endpoint"))
	}
	return kind.connect(*model, access), nil
}

// Models lists the ids of the models at a model's endpoint.
func Models(ctx context.Context, model *project.Model, access Access) ([]string, error) {
	c, err := connect(model, access)
	if err != nil {
		return nil, err
	}
	return c.Models(ctx)
}

// Embedder returns the embedding model at a model's endpoint, or nil if there is none.
func Embedder(model *project.Model, access Access) knowledge.Embedder {
	if model == nil || model.EmbeddingModel == "" {
		return nil
	}
	embedding := *model
	embedding.ID = model.EmbeddingModel
	c, _ := connect(&embedding, access) // what has no endpoint has no embedder
	embedder, _ := c.(knowledge.Embedder)
	return embedder
}

// APIOfRoute returns the API whose requests go to a route such as /responses.
// For the default API, and for a route that none has, it returns "".
func APIOfRoute(route string) string {
	const base = "https://any.invalid/v1"
	for _, kind := range Kinds[1:] {
		if kind.IsEndpoint() && kind.connect(project.Model{BaseURL: base, API: kind.API}, Access{}).Info().URL == base+route {
			return kind.API
		}
	}
	return ""
}
