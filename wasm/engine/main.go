//go:build js

// Command engine is the part of the service that loupe.js loads first.
package main

import (
	"loupe/internal/service"
	"loupe/wasm/internal/browser"
)

func main() { browser.Serve(service.Engine()) }
