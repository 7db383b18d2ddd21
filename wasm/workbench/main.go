//go:build js

// Command workbench is the part of the service that loupe.js loads on use.
package main

import (
	"loupe/internal/service"
	"loupe/wasm/internal/browser"
)

func main() { browser.Serve(service.Workbench()) }
