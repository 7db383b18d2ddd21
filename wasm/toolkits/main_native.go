//go:build !js

package main

import (
	"encoding/json"
	"log"
	"os"

	"loupe/wasm/internal/toolkits"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(toolkits.Describe()); err != nil {
		log.Fatal(err)
	}
}
