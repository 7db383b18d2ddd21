// Package mcp offers the tools of a Model Context Protocol server, reached over
// Streamable HTTP. It is a client for tools only, and offers the server nothing.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// Options say how to reach a server.
type Options struct {
	URL string `json:"url" jsonschema_description:"The server's Streamable HTTP endpoint, which often ends in /mcp."`

	// Fetch is fetch.Default if nil.
	Fetch fetch.Func `json:"-"`
	// Token is sent as a bearer token.
	Token string `json:"-"`
	// Headers go with every request. Like Token, their values are blotted out of results and errors.
	Headers map[string]string `json:"-"`
}

// Client talks to one server. It connects when first used, and is safe for concurrent use.
type Client struct {
	url    string
	header map[string]string
	web    web.Client
	lastID atomic.Int64

	mu      sync.Mutex
	session *session // nil until connected
}

// New returns a client. Without a URL, using it says that one is needed.
func New(options Options) (*Client, error) {
	c := &Client{url: options.URL, header: map[string]string{}, web: web.Client{Fetch: options.Fetch, Service: "the MCP server"}}
	if _, err := web.ParseURL(options.URL); err != nil && options.URL != "" {
		// It is not quoted, since some servers have their key in it.
		return nil, errors.New("the MCP server's url must start with https:// or http://")
	}
	for name, value := range options.Headers {
		c.header[strings.ToLower(name)] = value
	}
	if options.Token != "" {
		c.header["authorization"] = "Bearer " + options.Token
	}
	for _, value := range c.header {
		c.web.Secrets = append(c.web.Secrets, strings.TrimPrefix(value, "Bearer "))
	}
	return c, nil
}

// maxTools bounds the listing of a server whose pages never end.
const maxTools = 10_000

// Tools asks the server for its tools, and returns them in its order. Characters
// that model endpoints refuse in a name become underscores.
func (c *Client) Tools(ctx context.Context) ([]tool.Tool, error) {
	tools, _, err := c.list(ctx)
	return tools, err
}

// Provide makes the client an entry in an agent's list of tools, which offers them all.
func (c *Client) Provide(ctx context.Context, _ tool.Scope) ([]tool.Tool, error) { return c.Tools(ctx) }

// Catalog suits [tool.Resolver.External]. A tool is found by the server's name for it, or by the model's.
func (c *Client) Catalog(ctx context.Context) (tool.Catalog, error) {
	tools, serverNames, err := c.list(ctx)
	if err != nil {
		return nil, err
	}
	catalog := tool.Catalog{}
	for _, t := range tools {
		catalog[t.Name] = t
	}
	for i, t := range tools {
		catalog[serverNames[i]] = t
	}
	return catalog, nil
}

func (c *Client) list(ctx context.Context) (tools []tool.Tool, serverNames []string, err error) {
	params := object{}
	cursors, taken := map[string]bool{}, map[string]bool{}
	for {
		page, err := c.call(ctx, "tools/list", params)
		if err != nil {
			return nil, nil, err
		}
		for _, listed := range page.Get("tools").Array() {
			name := listed.Get("name").Str
			t := tool.Tool{Name: modelName(name, taken), Description: listed.Get("description").Str, Revision: c.url, Run: c.runner(name)}
			if parameters := listed.Get("inputSchema"); parameters.IsObject() {
				t.Parameters = json.RawMessage(parameters.Raw)
			}
			tools, serverNames = append(tools, t), append(serverNames, name)
		}
		cursor := page.Get("nextCursor").Str
		if cursor == "" {
			return tools, serverNames, nil
		}
		if cursors[cursor] || max(len(tools), len(cursors)) > maxTools {
			return nil, nil, errors.New("the MCP server's list of tools does not end")
		}
		cursors[cursor], params["cursor"] = true, cursor
	}
}

var refusedInNames = regexp.MustCompile(`[^\w-]`)

// modelName returns a name of at most 64 plain characters that is not yet taken, and takes it.
func modelName(serverName string, taken map[string]bool) string {
	plain := refusedInNames.ReplaceAllString(serverName, "_")
	name := plain[:min(len(plain), 64)]
	for n := 2; taken[name] || name == ""; n++ {
		name = fmt.Sprintf("%.58s_%d", plain, n)
	}
	taken[name] = true
	return name
}

func (c *Client) runner(name string) func(context.Context, *tool.Call) (any, error) {
	return func(ctx context.Context, call *tool.Call) (any, error) {
		params := object{"name": name, "arguments": object{}}
		if call.Arguments != nil {
			params["arguments"] = call.Arguments
		}
		result, err := c.call(ctx, "tools/call", params)
		if err != nil {
			return nil, err
		}
		return outcome(result)
	}
}
