// Package mcpclient is the runner that calls MCP servers. It is apart from that
// of the built-in toolkits because the SDK, with net/http, is a large download.
package mcpclient

import (
	"net/url"
	"strings"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits/server"
	"loupe/tools/mcp"
)

// NewServer returns the runner's end of a connection, which writes with send.
func NewServer(send func(message []byte)) *server.Server {
	return server.New(send, func(of protocol.Toolkit, _ *diag.List) (tool.Provider, error) {
		return mcp.New(mcp.Options{URL: of.URL, Fetch: server.Fetch, Headers: headersFor(of.URL, of.Secrets)})
	})
}

// headersFor reads the secret that is named after an MCP server's origin, one "Name: value" a line.
func headersFor(address string, secrets map[string]string) map[string]string {
	server, err := url.Parse(address)
	if err != nil {
		return nil
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[server.Scheme]
	origin := server.Scheme + "://" + strings.TrimSuffix(strings.ToLower(server.Host), defaultPort)
	headers := map[string]string{}
	for line := range strings.Lines(secrets[origin]) {
		if name, value, found := strings.Cut(line, ":"); found {
			headers[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
		}
	}
	return headers
}
