//go:build js

// Command mcp is the runner that calls MCP servers.
package main

import (
	"syscall/js"

	"loupe/internal/source/toolkits/mcpclient"
	"loupe/wasm/internal/bridge"
)

func main() {
	server := mcpclient.NewServer(func(message []byte) { js.Global().Call("sendToEngine", bridge.ToText(message)) })
	bridge.Serve(map[string]func([]js.Value) any{
		"receive": func(args []js.Value) any {
			server.Receive(bridge.FromText(args[0]))
			return nil
		},
	})
}
