//go:build js

// Command markdown renders answers. It is a program of its own so that the first
// schema does not wait for it, and so that no answer can hold up the engine.
package main

import (
	"syscall/js"

	"loupe/internal/markdown"
	"loupe/wasm/internal/bridge"
)

func main() {
	bridge.Serve(map[string]func([]js.Value) any{
		"render": func(args []js.Value) any { return markdown.Render(args[0].String()) },
	})
}
