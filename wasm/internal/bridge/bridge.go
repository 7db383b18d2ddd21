//go:build js

// Package bridge holds what the WebAssembly programs need of JavaScript.
package bridge

import (
	"context"
	"errors"
	"syscall/js"
	"unsafe"
)

// Await waits for a promise. It must not be called from inside a js.Func,
// whose goroutine the promise could never wake.
func Await(ctx context.Context, promise js.Value) (js.Value, error) {
	type settled struct {
		value js.Value
		err   error
	}
	done := make(chan settled, 1)
	var resolved, rejected js.Func
	settle := func(outcome settled) any {
		resolved.Release()
		rejected.Release()
		done <- outcome
		return nil
	}
	resolved = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(settled{value: args[0]}) })
	rejected = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(settled{err: errorOf(args[0])}) })
	promise.Call("then", resolved, rejected)
	select {
	case outcome := <-done:
		return outcome.value, outcome.err
	case <-ctx.Done():
		return js.Undefined(), context.Cause(ctx)
	}
}

func errorOf(reason js.Value) error {
	if reason.Type() == js.TypeObject && reason.Get("message").Type() == js.TypeString {
		return errors.New(reason.Get("message").String())
	}
	return errors.New(js.Global().Call("String", reason).String())
}

var uint8Array = js.Global().Get("Uint8Array")

// ToJS copies bytes into a new Uint8Array.
func ToJS(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// ToGo copies a Uint8Array.
func ToGo(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// ToText makes a string of JavaScript's without a copy in Go's memory, which never shrinks.
func ToText(data []byte) js.Value {
	return js.ValueOf(unsafe.String(unsafe.SliceData(data), len(data)))
}

var encoder = js.Global().Get("TextEncoder").New()

// FromText reads a string with one copy, where converting Value.String makes three.
func FromText(text js.Value) []byte { return ToGo(encoder.Call("encode", text)) }

// Serve hands the program's entry points to the script that started it, which
// waits for them in globalThis.goReady, and then keeps the program alive.
func Serve(exports map[string]func(args []js.Value) any) {
	object := map[string]any{}
	for name, serve := range exports {
		object[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return serve(args) })
	}
	js.Global().Call("goReady", object)
	select {}
}
