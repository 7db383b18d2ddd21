//go:build js

// Command gorunner interprets typed-in Go inside the sandbox.
package main

import (
	"runtime/debug"
	"syscall/js"

	"loupe/internal/source/golang/gointerp"
	"loupe/wasm/internal/bridge"
)

func main() {
	debug.SetMemoryLimit(gointerp.SoftMemoryBytes)
	server := gointerp.NewServer(func(message []byte) { js.Global().Call("sendToEngine", bridge.ToText(message)) })
	server.OwnProcess()
	bridge.Serve(map[string]func([]js.Value) any{
		"receive": func(args []js.Value) any {
			server.Receive(bridge.FromText(args[0]))
			return nil
		},
		"print": func(args []js.Value) any {
			server.Print(args[0].String())
			return nil
		},
	})
}
