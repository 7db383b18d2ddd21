//go:build !js

package wordvectors

import (
	"context"
	_ "embed"
)

//go:embed english.bin
var english []byte

func read(context.Context) ([]byte, error) { return english, nil }
