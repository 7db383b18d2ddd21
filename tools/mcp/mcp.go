// Package mcp offers the tools of a Model Context Protocol server, reached over
// Streamable HTTP. It is a client for tools only, and offers the server nothing.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/internal/mcptext"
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
	transport transport
	schemas   rawSchemas

	mu      sync.Mutex
	session *sdk.ClientSession // nil until connected
}

// New returns a client. Without a URL, using it says that one is needed.
func New(options Options) (*Client, error) {
	t := transport{web.Client{Fetch: options.Fetch, Service: "the MCP server"}, options.URL, map[string]string{}}
	if _, err := web.ParseURL(options.URL); err != nil && options.URL != "" {
		// It is not quoted, since some servers have their key in it.
		return nil, errors.New("the MCP server's url must start with https:// or http://")
	}
	for name, value := range options.Headers {
		t.header[strings.ToLower(name)] = value
	}
	if options.Token != "" {
		t.header["authorization"] = "Bearer " + options.Token
	}
	for _, value := range t.header {
		t.web.Secrets = append(t.web.Secrets, strings.TrimPrefix(value, "Bearer "))
	}
	return &Client{transport: t}, nil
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
	cursors, taken := map[string]bool{}, map[string]bool{}
	for cursor := ""; !cursors[cursor] && max(len(tools), len(cursors)) <= maxTools; {
		cursors[cursor] = true
		page, err := ask(ctx, c, (*sdk.ClientSession).ListTools, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, nil, err
		}
		for _, listed := range page.Tools {
			serverNames = append(serverNames, listed.Name)
			tools = append(tools, tool.Tool{
				Name: mcptext.Name(listed.Name, taken), Description: c.transport.web.Redact(listed.Description),
				Parameters: c.schemas.of(listed.Name, c.transport.web.Redact), OpenParameters: true,
				Revision: c.transport.url, Run: c.runner(listed.Name),
			})
		}
		if cursor = page.NextCursor; cursor == "" {
			return tools, serverNames, nil
		}
	}
	return nil, nil, errors.New("the MCP server's list of tools does not end")
}

func (c *Client) runner(name string) func(context.Context, *tool.Call) (any, error) {
	return func(ctx context.Context, call *tool.Call) (any, error) {
		params := &sdk.CallToolParams{Name: name}
		if call.Arguments != nil {
			params.Arguments = call.Arguments
		}
		result, err := ask(ctx, c, (*sdk.ClientSession).CallTool, params)
		if err != nil {
			return nil, err
		}
		text := c.transport.web.Redact(mcptext.Of(result))
		if result.IsError {
			return nil, errors.New(cmp.Or(text, "the MCP tool failed and gave no reason"))
		}
		return text, nil
	}
}
