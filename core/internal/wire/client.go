package wire

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/endpoint"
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
	route   string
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
	c.route = strings.Replace(dialect.Route, "{model}", url.PathEscape(settings.Model), 1)
	if c.base, c.err = c.parseBase(); c.err == nil {
		c.public, c.secrets = c.base.public(c.route), c.secretSpellings()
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
func (c *Client) Body(given chat.Request) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	request, err := c.prepare(given)
	if err != nil {
		return nil, err
	}
	if c.dialect.Encode == nil {
		request.Messages = make([]*chat.Message, len(given.Messages))
		for i, message := range given.Messages {
			request.Messages[i] = new(c.sendable(*message))
		}
	} else if request.Conversation, err = c.encodings.of(given.Messages, func(message *chat.Message) ([]json.RawMessage, error) {
		return c.dialect.Encode(c.sendable(*message))
	}); err != nil {
		return nil, err
	}
	body, err := c.dialect.Body(request)
	if err != nil {
		return nil, err
	}
	c.overlay(&body, request.ExtraBody)
	return body.JSON(), nil
}

// Complete sends the request and reads the streamed reply, with retries until one begins. Progress may be nil.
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
		reply, header, err := c.attempt(ctx, request, body, progress)
		if err != nil && ctx.Err() != nil {
			return reply, ctx.Err()
		}
		if errors.Is(err, errSchemaStopsCalls) {
			retry := SchemaInPrompt().retry("This server lets a model call no tool while it holds the reply to a schema.")
			progress(retry)
			request.ExtraBody = merged(request.ExtraBody, retry.Changed)
			continue
		}
		failure, ok := errors.AsType[*chat.Error](c.redactError(err))
		if !ok {
			return reply, err
		}
		var retry chat.Notice
		if failure.Status == 400 || failure.Status == 422 {
			retry, ok = c.amend(reply.Raw, request, body, policy.changed)
		} else if retry, ok = policy.after(failure, header, reply.Raw); c.settings.NoRetries {
			ok = false
		}
		if !ok {
			return reply, policy.withFirstRefusal(failure)
		}
		policy.note(failure, retry)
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
	response, err := c.send(ctx, c.route, body)
	if err != nil {
		return reply, nil, err
	}
	defer response.close()
	opening, err := response.opening()
	if err == nil && c.schemaStopsCalls(request, opening) {
		err = errSchemaStopsCalls
	}
	if built := (&Assembly{progress: progress}); err == nil {
		if err = response.readReply(opening, c.dialect.NewReader(built, request), built); err == nil {
			reply, err = built.reply(c.public)
		}
	}
	reply.Status, reply.Raw = response.Status, c.redact(response.evidence.String())
	if notice, cut := c.cutPrompt(request, reply); cut {
		progress(notice)
	}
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
