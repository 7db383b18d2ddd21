// Package openai is a streaming client for OpenAI-compatible endpoints. It
// accepts the many ways in which they differ from OpenAI and from each other.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/internal/jsonutil"
)

const defaultStallTimeout = 2 * time.Minute

// Client is a [chat.Model]. BaseURL and Model are required. Do not change or
// copy it once it is in use.
type Client struct {
	// BaseURL may be given as people paste it: with a trailing slash, with
	// /chat/completions already there, or with a query.
	BaseURL string
	Model   string
	// API is the wire format: "chat" for Chat Completions, which is also what
	// "" means, or "responses".
	API    string
	APIKey string
	// Headers are sent with every request. Like the key, their values are
	// removed from whatever the client reports.
	Headers map[string]string
	// Fetch is [fetch.Default] if nil.
	Fetch fetch.Func
	// StallTimeout is how long the endpoint may send nothing: two minutes if 0.
	StallTimeout time.Duration

	encodings encodings
}

// format is one wire format.
type format interface {
	// path is added to the base URL.
	path() string
	// body builds a request for the endpoint, before Settings.ExtraBody is laid over it.
	body(c *Client, to endpoint, request chat.Request) (jsonutil.Object, error)
	newReader(reply *assembly) reader
}

// reader turns the JSON of one response into a reply.
type reader interface {
	// read takes one stream event, or a whole body that was not streamed.
	read(event gjson.Result) error
	// finish completes the message after the last event.
	finish()
}

func (c *Client) format() (format, error) {
	switch c.API {
	case "", "chat":
		return completions{}, nil
	}
	return nil, fmt.Errorf(`the model's API is %q, but must be "chat" or "responses"`, c.API)
}

// Info describes the model, without any secret that the URL holds.
func (c *Client) Info() chat.ModelInfo {
	info := chat.ModelInfo{ID: c.Model, API: cmp.Or(c.API, "chat")}
	format, formatErr := c.format()
	if to, err := parseEndpoint(c.BaseURL); err == nil && formatErr == nil {
		info.URL = to.public(format.path())
	}
	return info
}

// Body returns the exact bytes that Complete sends for a request. They depend
// only on what [Client.Info] reports, so a client made from a logged
// [chat.ModelInfo] rebuilds them.
func (c *Client) Body(request chat.Request) ([]byte, error) {
	to, err := parseEndpoint(c.BaseURL)
	if err != nil {
		return nil, err
	}
	format, err := c.format()
	if err != nil {
		return nil, err
	}
	body, err := format.body(c, to, request)
	if err != nil {
		return nil, err
	}
	for _, field := range slices.Sorted(maps.Keys(request.ExtraBody)) {
		switch value := request.ExtraBody[field]; {
		case !json.Valid(value):
			return nil, fmt.Errorf("the extra body field %q is not valid JSON", field)
		case string(value) == "null":
			body.Delete(field)
		default:
			body.Set(field, value)
		}
	}
	return body.JSON(), nil
}

// Complete sends the request and reads the streamed reply. It retries what may
// pass (a rate limit, a server error, a failed connection) and, once each, a
// request whose refusal names a field that it can do without. It never retries
// after a reply has begun.
func (c *Client) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	var policy retryPolicy
	for {
		body, err := c.Body(request)
		if err != nil {
			return chat.Reply{}, err
		}
		reply, err := c.attempt(ctx, body, progress)
		reply.Raw = c.redact(reply.Raw)
		failure, ok := errors.AsType[*Error](err)
		if !ok || ctx.Err() != nil {
			return reply, cmp.Or(ctx.Err(), err)
		}
		failure.Message = c.redact(failure.Message)
		retry, ok := policy.after(failure, reply.Raw, body)
		if !ok {
			return reply, failure
		}
		progress(retry)
		request.ExtraBody = merged(request.ExtraBody, retry.Changed)
		select {
		case <-time.After(retry.Wait):
		case <-ctx.Done():
			return chat.Reply{}, ctx.Err()
		}
	}
}

func merged(base, over map[string]json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

func (c *Client) attempt(ctx context.Context, body []byte, progress func(chat.Progress)) (chat.Reply, error) {
	format, err := c.format()
	if err != nil {
		return chat.Reply{}, err
	}
	response, err := c.send(ctx, "POST", format.path(), body)
	if err != nil {
		return chat.Reply{}, err
	}
	defer response.close()
	built := &assembly{progress: progress}
	if err = response.check(); err == nil {
		err = response.readEvents(format.newReader(built), built)
	}
	var reply chat.Reply
	if err == nil {
		reply, err = built.reply(c.Info().URL)
	}
	reply.Status, reply.Raw = response.Status, response.raw()
	return reply, err
}

// redact removes the client's secrets, which some endpoints repeat in errors.
func (c *Client) redact(text string) string {
	secrets := slices.AppendSeq([]string{c.APIKey}, maps.Values(c.Headers))
	if to, err := parseEndpoint(c.BaseURL); err == nil {
		secrets = append(secrets, to.secrets()...)
	}
	for _, secret := range secrets {
		// A short value is a placeholder such as "ollama", and would garble the text.
		if secret = strings.TrimPrefix(strings.TrimSpace(secret), "Bearer "); len(secret) >= 8 {
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return text
}
