//go:build !js

package main

import (
	"encoding/json"
	"log"
	"os"

	"loupe/internal/source/toolkits"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(toolkits.Describe()); err != nil {
		log.Fatal(err)
	}
}
