// Package anthropic is a streaming client for Anthropic's Messages API, and for the servers that copy it.
package anthropic

import (
	"context"
	"regexp"
	"sync"
	"time"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/internal/wire"
	"loupe/internal/endpoint"
)

// Client is a [chat.Model]. BaseURL and Model are required. Do not change or copy it once it is in use.
type Client struct {
	// BaseURL is such as https://api.anthropic.com/v1, with or without /v1 or /v1/messages.
	BaseURL string
	Model   string
	APIKey  string
	// Headers, such as anthropic-beta, go with every request and are kept as secret as the key.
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

var messages = wire.Dialect{
	API: "anthropic", Route: "/messages", Version: "/v1", Pasted: regexp.MustCompile(`/(messages|models|chat/completions)$`),
	KeyHeader: "x-api-key", Headers: endpoint.AnthropicHeaders, CallIDs: endpoint.AnthropicCallIDs,
	Body: body, Sections: []string{"output_config", "thinking"}, NewReader: newReader,
	Fallbacks: []wire.Fallback{
		wire.Unforced, wire.SchemaInPrompt("output_config.format", "output format", "output_format", "structured output", "grammar", "output_config: extra"),
		withoutEarlierThinking, withoutThinking, withoutSampling, lowLimit,
	},
}

func (c *Client) wire() *wire.Client {
	c.connecting.Do(func() {
		c.connected = wire.New(&messages, wire.Settings{
			BaseURL: c.BaseURL, Model: c.Model, APIKey: c.APIKey, Headers: c.Headers,
			Fetch: c.Fetch, StallTimeout: c.StallTimeout, NoRetries: c.NoRetries,
		})
	})
	return c.connected
}

// Info describes the model, without any secret that the URL holds.
func (c *Client) Info() chat.ModelInfo { return c.wire().Info() }

// Body returns the exact bytes that Complete sends for a request. They depend only on [Client.Info].
func (c *Client) Body(request chat.Request) ([]byte, error) { return c.wire().Body(request) }

// Complete sends the request and reads the streamed reply, with retries until one begins. Progress may be nil.
func (c *Client) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	return c.wire().Complete(ctx, request, progress)
}

// Models lists the ids of the endpoint's models, sorted. It makes no retry.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	return c.wire().Models(ctx, wire.DataListing)
}
