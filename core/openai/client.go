// Package openai is a streaming client for OpenAI-compatible endpoints, in the
// Chat Completions and Responses formats. It accepts the many ways in which
// endpoints differ from OpenAI and from each other.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/jsonutil"
)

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
	// removed from errors and raw responses.
	Headers map[string]string
	// Fetch is [fetch.Default] if nil.
	Fetch fetch.Func
	// StallTimeout is how long the endpoint may send nothing: two minutes if 0.
	StallTimeout time.Duration
	// NoRetries reports a failure at once, instead of waiting to try the same request again.
	NoRetries bool

	aiming    sync.Once
	aim       target
	encodings encodings
}

// Info describes the model, without any secret that the URL holds.
func (c *Client) Info() chat.ModelInfo {
	return chat.ModelInfo{ID: c.Model, API: cmp.Or(c.API, "chat"), URL: c.target().public}
}

// target is what a client works out once from its fields.
type target struct {
	to     endpoint
	format format
	// public is the address that may be shown, and empty if there is an error.
	public  string
	err     error
	secrets []string
}

func (c *Client) target() *target {
	c.aiming.Do(func() {
		t := &c.aim
		to, badURL := parseEndpoint(c.BaseURL, c.APIKey)
		format, badAPI := formatNamed(c.API)
		*t = target{to: to, format: format, err: cmp.Or(badAPI, badURL), secrets: c.secretSpellings(to)}
		if t.err == nil {
			t.public = to.public(format.route())
		}
	})
	return &c.aim
}

// Body returns the exact bytes that Complete sends for a request. They depend
// only on what [Client.Info] reports, so a client made from a logged
// [chat.ModelInfo] rebuilds them.
func (c *Client) Body(request chat.Request) ([]byte, error) {
	t := c.target()
	if t.err != nil {
		return nil, t.err
	}
	conversation, err := c.encodings.of(request.Messages, func(message *chat.Message) ([]json.RawMessage, error) {
		return t.format.encode(sendable(*message, t.to, t.public))
	})
	if err != nil {
		return nil, err
	}
	fields, err := t.format.fields(t.to, conversation, request)
	if err != nil {
		return nil, err
	}
	body := append(jsonutil.Object{{Key: "model", Value: jsonutil.Must(c.Model)}}, fields...)
	if request.Temperature != nil {
		temperature, err := jsonutil.Marshal(*request.Temperature)
		if err != nil {
			return nil, fmt.Errorf("the temperature %v is not a finite number", *request.Temperature)
		}
		body.Set("temperature", temperature)
	}
	for _, field := range slices.Sorted(maps.Keys(request.ExtraBody)) {
		// Compacted, as it will be once it has been through a log.
		switch value, err := jsonutil.Marshal(request.ExtraBody[field]); {
		case err != nil:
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
// after a reply has begun. Progress may be nil.
func (c *Client) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	if progress == nil {
		progress = func(chat.Progress) {}
	}
	var policy retryPolicy
	for {
		body, err := c.Body(request)
		if err != nil {
			return chat.Reply{}, err
		}
		reply, err := c.attempt(ctx, request, body, progress)
		if err != nil && ctx.Err() != nil {
			return reply, ctx.Err()
		}
		failure, ok := errors.AsType[*Error](c.redactError(err))
		if !ok {
			return reply, err
		}
		retry, ok := policy.after(failure, reply.Raw, body)
		if !ok || c.NoRetries && retry.Changed == nil {
			return reply, failure
		}
		progress(retry)
		request.ExtraBody = merged(request.ExtraBody, retry.Changed)
		select {
		case <-time.After(retry.Wait):
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}

func (c *Client) attempt(ctx context.Context, request chat.Request, body []byte, progress func(chat.Progress)) (chat.Reply, error) {
	t := c.target() // Body has reported its error
	response, err := c.send(ctx, t.to, t.format.route(), body)
	if err != nil {
		return chat.Reply{}, err
	}
	defer response.close()
	var reply chat.Reply
	built := &assembly{progress: progress}
	if err = response.readReply(t.format.newReader(built, request), built); err == nil {
		reply, err = built.reply(t.public)
	}
	reply.Status, reply.Raw = response.Status, c.redact(response.evidence.String())
	return reply, err
}
