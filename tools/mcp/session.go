package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"loupe/tools/internal/web"
)

// ask makes a request. If the server has forgotten the session, it did not act
// on the request, which is then sent once more in a new session.
func ask[Params, Result any](ctx context.Context, c *Client, request func(*sdk.ClientSession, context.Context, *Params) (*Result, error), params *Params) (*Result, error) {
	for retried := false; ; retried = true {
		session, err := c.connect(ctx)
		if err != nil {
			return nil, c.explain(ctx, err)
		}
		result, err := request(session, ctx, params)
		if err == nil {
			return result, nil
		}
		refusal, wasRefused := errors.AsType[undelivered](err)
		_, wasAnswered := errors.AsType[*jsonrpc.Error](err)
		forgotten := session.ID() != "" && web.HasStatus(refusal.error, 404)
		// A reply that cannot be read ends the SDK's connection, and some servers say 400 to a session they have lost.
		broken := !wasRefused && !wasAnswered && ctx.Err() == nil || errors.Is(err, sdk.ErrConnectionClosed) || web.HasStatus(refusal.error, 400)
		if forgotten || broken {
			c.drop(session)
		}
		if !forgotten || retried {
			return nil, c.explain(ctx, err)
		}
	}
}

func (c *Client) connect(ctx context.Context) (_ *sdk.ClientSession, err error) {
	if c.transport.url == "" {
		return nil, undelivered{errors.New("no MCP server is set up: set the option url")}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == nil {
		// A page cannot hold a stream open, and a client for tools has no use for one.
		streamable := &sdk.StreamableClientTransport{Endpoint: standIn, HTTPClient: &http.Client{Transport: c.transport}, DisableStandaloneSSE: true}
		client := sdk.NewClient(&sdk.Implementation{Name: "loupe", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
		c.session, err = client.Connect(ctx, &sdk.LoggingTransport{Transport: streamable, Writer: &c.schemas}, nil)
	}
	return c.session, err
}

// drop makes way for a new session. The old one closes once its other calls have ended.
func (c *Client) drop(session *sdk.ClientSession) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == session {
		c.session = nil
		go session.Close()
	}
}

// explain gives the cause without the SDK's wrapping, and without any secret.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refusal, ok := errors.AsType[undelivered](err); ok {
		return refusal.error
	}
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Errorf("the MCP server refused: %s (code %d)", c.transport.web.Redact(answer.Message), answer.Code)
	}
	return errors.New("the MCP server gave no usable answer: " + c.transport.web.Redact(err.Error()))
}

// Close ends the session, if there is one, once its calls have ended. Using the client again starts another.
func (c *Client) Close(ctx context.Context) error {
	c.mu.Lock()
	session := c.session
	c.session = nil
	c.mu.Unlock()
	if session == nil {
		return nil
	}
	closed := make(chan error, 1)
	go func() { closed <- session.Close() }()
	select {
	case err := <-closed:
		if err != nil {
			return c.explain(ctx, err)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
