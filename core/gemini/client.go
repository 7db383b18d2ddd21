// Package gemini is a streaming client for Google's Gemini API, in its own generateContent format.
package gemini

import (
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// Client is a [chat.Model]. BaseURL and Model are required. Do not change or copy it once it is in use.
type Client struct {
	// BaseURL is such as https://generativelanguage.googleapis.com/v1beta. Any model's route on it is ignored.
	BaseURL string
	// Model is the id, with or without "models/".
	Model  string
	APIKey string
	// Headers go with every request, and are kept as secret as the key.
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

const namePrefix = "models/"

var generateContent = wire.Dialect{
	API: "gemini", Route: "/models/{model}:streamGenerateContent?alt=sse", Version: "/v1beta", KeyHeader: "x-goog-api-key",
	Pasted: regexp.MustCompile(`/(models(/.*:\w+|/[^/]*)?|openai(/chat/completions)?)$`),
	Body:   body, Sections: []string{"generationConfig", "toolConfig"}, NewReader: newReader,
	Fallbacks: []wire.Fallback{
		wire.Unforced, wire.SchemaInPrompt("response mime type", "response_mime_type", "response_json_schema", "responsejsonschema", "response_schema", "json mode"),
		withPlaceholders, withoutThoughts,
	},
}

var listing = wire.Listing{
	Member: "models", Cursor: "pageToken",
	Next: func(page gjson.Result) string { return page.Get("nextPageToken").Str },
	ID: func(model gjson.Result) string {
		if methods := model.Get("supportedGenerationMethods"); methods.Exists() && !strings.Contains(methods.Raw, `"generateContent"`) {
			return ""
		}
		return strings.TrimPrefix(model.Get("name").Str, namePrefix)
	},
}

func (c *Client) id() string { return strings.TrimPrefix(c.Model, namePrefix) }

func (c *Client) wire() *wire.Client {
	c.connecting.Do(func() {
		c.connected = wire.New(&generateContent, wire.Settings{
			BaseURL: c.BaseURL, Model: c.id(), APIKey: c.APIKey, Headers: c.Headers,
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

// Models lists the ids of the endpoint's models that can hold a conversation, sorted. It makes no retry.
func (c *Client) Models(ctx context.Context) ([]string, error) { return c.wire().Models(ctx, listing) }

// Embed returns a vector for each text, from the client's Model. It makes no retry.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return wire.Embed(texts, "values", func(batch []string) (gjson.Result, error) {
		var requests []json.RawMessage
		for _, text := range batch {
			requests = append(requests, wire.Object("model", namePrefix+c.id(), "content", textContent(text)).JSON())
		}
		route := "/" + namePrefix + url.PathEscape(c.id()) + ":batchEmbedContents"
		answer, err := c.wire().Exchange(ctx, route, wire.Object("requests", jsonutil.Array(requests)).JSON())
		return answer.Get("embeddings"), err
	})
}
