package mcp_test

import (
	"loupe/core/agent"
	"loupe/tools/mcp"
)

// Making a client sends nothing. It connects when a run first needs its tools.
func Example() {
	a, token := &agent.Agent{}, "secret"

	client, err := mcp.New(mcp.Options{URL: "https://example.com/mcp", Token: token})
	if err != nil {
		panic(err)
	}
	a.Resolver.External = client.Catalog // find its tools by name
	a.Tools = append(a.Tools, client)    // or add them all
	// Output:
}
