//go:build js

// Package browser is the host of the service in a worker of loupe.js.
package browser

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"loupe/internal/host"
	"loupe/internal/service"
	"loupe/wasm/internal/bridge"
)

// Serve answers the worker's requests with these methods, for good.
func Serve(methods service.Methods) {
	// Memory is never given back, so collect harder before a large reply can double it.
	debug.SetMemoryLimit(300 << 20)
	s := service.New(methods)
	cancels := map[int]context.CancelFunc{}
	bridge.Serve(map[string]func([]js.Value) any{
		// begin(id, method, params, host) answers through host.emit and host.finish.
		"begin": func(args []js.Value) any {
			id, method, params, page := args[0].Int(), args[1].String(), bridge.FromText(args[2]), args[3]
			ctx, cancel := context.WithCancel(host.With(context.Background(), browser{page}))
			cancels[id] = cancel
			go func() {
				answer := s.Handle(ctx, method, params, func(events []byte, wait bool) {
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
