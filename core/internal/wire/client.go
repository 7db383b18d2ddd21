package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/endpoint"
	"loupe/internal/jsonutil"
)

// Settings say where and how to connect. The exported clients document them.
type Settings struct {
	BaseURL, Model, APIKey string
	Headers                map[string]string
	Fetch                  fetch.Func
	StallTimeout           time.Duration
	NoRetries              bool
}

// Client is a [chat.Model] that speaks one dialect to one endpoint.
type Client struct {
	settings Settings
	dialect  *Dialect
	// err is what is wrong with the settings. Every request reports it.
	err     error
	base    address
	service endpoint.Service
	headers map[string]string
	// public is the address that may be shown, and empty if the base URL is bad.
	public    string
	secrets   []string
	encodings encodings
}

// New returns a client. It sends nothing yet.
func New(dialect *Dialect, settings Settings) *Client {
	c := &Client{settings: settings, dialect: dialect, service: endpoint.ServiceAt(settings.BaseURL)}
	if settings.Fetch == nil {
		c.settings.Fetch = fetch.Default
	}
	if settings.StallTimeout <= 0 {
		c.settings.StallTimeout = defaultStallTimeout
	}
	if c.base, c.err = c.parseBase(); c.err == nil {
		c.public, c.secrets = c.base.public(dialect.Route), c.secretSpellings()
		c.headers, c.err = c.neededHeaders()
	}
	return c
}

// Failing returns a client whose every request reports err.
func Failing(api string, settings Settings, err error) *Client {
	return &Client{settings: settings, dialect: &Dialect{API: api}, err: err}
}

// Info describes the model, without any secret that the URL holds.
func (c *Client) Info() chat.ModelInfo {
	return chat.ModelInfo{ID: c.settings.Model, API: c.dialect.API, URL: c.public}
}

// Body returns the exact bytes that Complete sends. They depend on nothing of the client but its Info.
func (c *Client) Body(request chat.Request) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	if t := request.Temperature; t != nil && (math.IsNaN(*t) || math.IsInf(*t, 0)) {
		return nil, fmt.Errorf("the temperature %v is not a finite number", *t)
	}
	conversation, err := c.encodings.of(request.Messages, func(message *chat.Message) ([]json.RawMessage, error) {
		return c.dialect.Encode(c.sendable(*message))
	})
	if err != nil {
		return nil, err
	}
	body, err := c.dialect.Body(Request{request, c.settings.Model, &c.service, conversation})
	if err != nil {
		return nil, err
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

// Complete sends the request and reads the streamed reply, with retries until one begins. Progress may be nil.
func (c *Client) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	if progress == nil {
		progress = func(chat.Progress) {}
	}
	policy := retryPolicy{dialect: c.dialect}
	for {
		body, err := c.Body(request)
		if err != nil {
			return chat.Reply{}, err
		}
		reply, header, err := c.attempt(ctx, request, body, progress)
		if err != nil && ctx.Err() != nil {
			return reply, ctx.Err()
		}
		failure, ok := errors.AsType[*chat.Error](c.redactError(err))
		if !ok {
			return reply, err
		}
		retry, ok := policy.after(failure, header, reply.Raw, body)
		if !ok || c.settings.NoRetries && retry.Changed == nil {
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

func (c *Client) attempt(ctx context.Context, request chat.Request, body []byte, progress func(chat.Progress)) (reply chat.Reply, header map[string]string, err error) {
	response, err := c.send(ctx, c.dialect.Route, body)
	if err != nil {
		return reply, nil, err
	}
	defer response.close()
	built := &Assembly{progress: progress}
	if err = response.readReply(c.dialect.NewReader(built, request), built); err == nil {
		reply, err = built.reply(c.public)
	}
	reply.Status, reply.Raw = response.Status, c.redact(response.evidence.String())
	return reply, response.Header, err
}

// Exchange posts a body to another route or, with no body, gets it. The answer
// is one JSON document. It makes no retry.
func (c *Client) Exchange(ctx context.Context, route string, body []byte) (gjson.Result, error) {
	response, err := c.send(ctx, route, body)
	if err != nil {
		return gjson.Result{}, c.redactError(err)
	}
	defer response.close()
	answer, err := response.readJSON()
	return answer, c.redactError(err)
}
