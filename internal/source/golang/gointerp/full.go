//go:build !lean

package gointerp

// What the lean runner lacks, beside network.go and execute.go. Package golang knows which code needs it.
//
//nolint:revive // importing a package is what registers it
import (
	_ "time/tzdata" // a browser has no zoneinfo files

	_ "github.com/goplus/ixgo/pkg/log/slog"
	_ "github.com/goplus/ixgo/pkg/net/http"
)
