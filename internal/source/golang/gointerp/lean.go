//go:build lean

package gointerp

import (
	"errors"

	"loupe/internal/runner/protocol"
)

// The tag lean builds the runner that a browser downloads for code that needs nothing of full.go.

type sdks struct{}

func (*Server) ownNetwork()      {}
func (*Server) redirectNetwork() {}

func (*task) execute() (*protocol.RunCall, error) { return nil, errors.New("this runner has no SDK") }
