package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/tools/internal/web"
)

// versions are the revisions of the protocol that this client speaks, newest first.
var versions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// session is what initialize agreed on. A server that keeps no state gives no id.
type session struct{ id, version string }

// call sends a request. If the server has forgotten the session, it did not act
// on the request, which is then sent once more in a new session.
func (c *Client) call(ctx context.Context, method string, params object) (gjson.Result, error) {
	for retried := false; ; retried = true {
		s, err := c.connect(ctx)
		if err != nil {
			return gjson.Result{}, err
		}
		result, err := c.request(ctx, s, method, params)
		if s.id == "" || !web.HasStatus(err, 404) || retried {
			return result, err
		}
		c.mu.Lock()
		if c.session == s {
			c.session = nil
		}
		c.mu.Unlock()
	}
}

func (c *Client) connect(ctx context.Context) (*session, error) {
	if c.url == "" {
		return nil, errors.New("no MCP server is set up: set the option url")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		return c.session, nil
	}
	s := &session{}
	result, err := c.request(ctx, s, "initialize", object{
		"protocolVersion": versions[0], "capabilities": object{}, "clientInfo": object{"name": "loupe", "version": "1"},
	})
	if web.HasStatus(err, 404, 405) {
		err = fmt.Errorf("%w (the url must be a Streamable HTTP endpoint; the older HTTP+SSE transport is not supported)", err)
	}
	if err != nil {
		return nil, err
	}
	if s.version = result.Get("protocolVersion").Str; !slices.Contains(versions, s.version) {
		return nil, fmt.Errorf("the MCP server speaks protocol version %q, and this client %s to %s", s.version, versions[len(versions)-1], versions[0])
	}
	if err := c.tell(ctx, s, object{"method": "notifications/initialized"}); err != nil {
		return nil, err
	}
	c.session = s
	return s, nil
}

// Close ends the session, if there is one. Using the client again starts another.
func (c *Client) Close(ctx context.Context) error {
	c.mu.Lock()
	s := c.session
	c.session = nil
	c.mu.Unlock()
	if s == nil || s.id == "" {
		return nil
	}
	_, err := c.web.Do(ctx, c.httpRequest(s, "DELETE"))
	if web.HasStatus(err, 404, 405) { // it has ended already, or the server ends sessions itself
		return nil
	}
	return err
}
