// Package openai is a streaming client for OpenAI-compatible endpoints, in the
// Chat Completions and Responses formats. It accepts the many ways in which
// endpoints differ from OpenAI and from each other.
package openai

import (
	"context"
	"fmt"
	"regexp"
	"sync"
	"time"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/internal/wire"
)

// Client is a [chat.Model]. BaseURL and Model are required. Do not change or
// copy it once it is in use.
type Client struct {
	// BaseURL may be given as people paste it: with a trailing slash, with
	// /chat/completions already there, with a query, or with user:password@.
	BaseURL string
	Model   string
	// API is the wire format: "chat" for Chat Completions, which is also what
	// "" means, or "responses".
	API    string
	APIKey string
	// Headers are sent with every request. Like the key, their values are removed
	// from errors and raw responses, and follow no redirect to another origin.
	Headers map[string]string
	// Fetch is [fetch.Default] if nil.
	Fetch fetch.Func
	// StallTimeout is how long the endpoint may send nothing: two minutes if 0.
	StallTimeout time.Duration
	// NoRetries reports a failure at once, instead of waiting to try the same request again.
	NoRetries bool

	connecting sync.Once
	connected  *wire.Client
}

// Error is a request that the endpoint refused, or that failed on the way.
type Error = chat.Error

var dialects = map[string]*wire.Dialect{"": &completions, completions.API: &completions, responses.API: &responses}

// routes are those of the whole family, any of which may be pasted with a base URL.
var routes = regexp.MustCompile(`/(chat/completions|responses|models|embeddings)$`)

func (c *Client) wire() *wire.Client {
	c.connecting.Do(func() {
		settings := wire.Settings{
			BaseURL: c.BaseURL, Model: c.Model, APIKey: c.APIKey, Headers: c.Headers,
			Fetch: c.Fetch, StallTimeout: c.StallTimeout, NoRetries: c.NoRetries,
		}
		if dialect := dialects[c.API]; dialect != nil {
			c.connected = wire.New(dialect, settings)
		} else {
			c.connected = wire.Failing(c.API, settings, fmt.Errorf(`the model's API is %q, but must be "chat" or "responses"`, c.API))
		}
	})
	return c.connected
}

// Info describes the model, without any secret that the URL holds.
func (c *Client) Info() chat.ModelInfo { return c.wire().Info() }

// Body returns the exact bytes that Complete sends for a request. They depend
// only on what [Client.Info] reports, so a client made from a logged
// [chat.ModelInfo] rebuilds them.
func (c *Client) Body(request chat.Request) ([]byte, error) { return c.wire().Body(request) }

// Complete sends the request and reads the streamed reply. It retries what may
// pass (a rate limit, a server error, a failed connection) and, once each, a
// request whose refusal names a field that it can do without. It never retries
// after a reply has begun. Progress may be nil.
func (c *Client) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	return c.wire().Complete(ctx, request, progress)
}
