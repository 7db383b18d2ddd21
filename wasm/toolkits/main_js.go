package main

import (
	"runtime/debug"
	"syscall/js"

	"loupe/internal/source/toolkits"
	"loupe/wasm/internal/bridge"
)

func main() {
	// The memory has a hard maximum of 768 MB; collect harder well before it is hit.
	debug.SetMemoryLimit(500 << 20)
	server := toolkits.NewServer(
		func(message []byte) { js.Global().Call("sendToEngine", bridge.ToText(message)) },
		func(label string, done, total int) { js.Global().Call("reportProgress", label, done, total) },
	)
	bridge.Serve(map[string]func([]js.Value) any{
		"receive": func(args []js.Value) any {
			server.Receive(bridge.FromText(args[0]))
			return nil
		},
	})
}
