//go:build js

// Command engine is the WebAssembly program behind loupe.js.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"loupe/internal/host"
	"loupe/internal/service"
	"loupe/wasm/internal/bridge"
)

func main() {
	// Memory is never given back, so collect harder before a large reply can double it.
	debug.SetMemoryLimit(300 << 20)
	var e service.Engine
	cancels := map[int]context.CancelFunc{}
	bridge.Serve(map[string]func([]js.Value) any{
		// begin(id, method, params, host) answers through host.emit and host.finish.
		"begin": func(args []js.Value) any {
			id, method, params, page := args[0].Int(), args[1].String(), bridge.FromText(args[2]), args[3]
			ctx, cancel := context.WithCancel(host.With(context.Background(), browser{page}))
			cancels[id] = cancel
			go func() {
				answer := e.Handle(ctx, method, params, func(events []byte, wait bool) {
					if taken := page.Call("emit", bridge.ToText(events), wait); wait {
						_, _ = bridge.Await(ctx, taken) // it fails only with the request, which then does nothing more
					}
				})
				cancel()
				delete(cancels, id)
				page.Call("finish", bridge.ToText(answer))
			}()
			return nil
		},
		"cancel": func(args []js.Value) any {
			if cancel := cancels[args[0].Int()]; cancel != nil {
				cancel()
			}
			return nil
		},
	})
}
