package toolkits_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"loupe/core/fetch"
)

// serveMCP serves the tools greet and add with the official SDK, to those who have its token.
func serveMCP(t *testing.T) (origin string) {
	type person struct {
		Name string `json:"name"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	for _, name := range []string{"greet", "add"} {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(_ context.Context, _ *sdk.CallToolRequest, who person) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "Hello, " + who.Name}}}, nil, nil
		})
	}
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer open-sesame" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	return listener.URL
}

func TestMCPIsTheResolversLastStep(t *testing.T) {
	p, origin := newPage(t), serveMCP(t)
	servers := fmt.Sprintf(`"mcp_servers":[{"name":"desk","url":"%s/mcp"}],`, origin)
	headers := fmt.Sprintf(`"secrets":{%q:"Authorization: Bearer open-sesame"}`, origin)

	_, diagnostics := p.describe(servers+using(`"desk"`), headers)
	mentions(t, diagnostics, "warning", "MCP server desk", "not allowed")
	same(t, len(p.started), 0)

	p.web = fetch.Default
	p.describe(servers+using(`"CalculatorTools"`), headers)
	same(t, len(p.fetched), 0)
	tools, diagnostics := p.describe(servers+using(`"desk"`), headers)
	same(t, tools+diagnostics, "add greet")
	same(t, strings.Join(p.started, " "), "mcp")

	requests := len(p.fetched)
	tools, diagnostics = p.describe(servers+using(`"greet","gret"`), headers)
	same(t, tools, "greet")
	mentions(t, diagnostics, `"gret" is not`, "greet")
	same(t, len(p.fetched), requests)

	same(t, p.call(servers+using(`"greet"`), headers, "greet", `{"name":"Ada"}`), "Hello, Ada")
	mentions(t, p.call(servers+using(`"greet"`), headers, "greet", `{}`), "invalid arguments", "name")
}

func TestAnMCPServerThatRefusesIsAskedAgainOnlyOnRequest(t *testing.T) {
	p, origin := newPage(t), serveMCP(t)
	p.web = fetch.Default
	project := fmt.Sprintf(`"mcp_servers":[{"name":"desk","url":%q}],`, origin) + using(`"desk"`)
	_, diagnostics := p.describe(project, `"secrets":{"https://elsewhere.test":"Authorization: Bearer open-sesame"}`)
	mentions(t, diagnostics, "401", "Authorization: Bearer TOKEN")

	headers, requests := fmt.Sprintf(`"secrets":{%q:"Authorization: Bearer open-sesame"}`, origin), len(p.fetched)
	p.describe(project, headers)
	same(t, len(p.fetched), requests)
	tools, _ := p.describe(project, headers+`,"restart":true`)
	same(t, tools, "add greet")
}
