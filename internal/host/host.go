// Package host is what the engine needs from the world around it. In a browser
// the worker provides it; tests provide their own.
package host

import (
	"context"

	"loupe/core/agent"
	"loupe/core/fetch"
)

// Host serves one request to the engine, with that request's options.
type Host interface {
	// Fetch sends a request to the model's endpoint, with no cookies.
	Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error)
	// FetchForTool is Fetch, but follows no redirect to an origin that has not
	// been permitted. Where it can, it returns such a redirect as the response.
	FetchForTool(ctx context.Context, request fetch.Request) (*fetch.Response, error)
	// Permit returns nil if tools may reach the URL's origin. It may ask the user.
	Permit(ctx context.Context, url string) error
	// PlayModel shows a request's body to the person who plays the model, and returns their reply as JSON.
	PlayModel(ctx context.Context, body []byte) ([]byte, error)

	ListFiles(ctx context.Context) ([]FileInfo, error)
	// ReadFile returns an error that wraps fs.ErrNotExist for a missing file.
	ReadFile(ctx context.Context, path string) ([]byte, error)
	WriteFile(ctx context.Context, path string, data []byte) error
	RemoveFile(ctx context.Context, path string) error

	agent.Cache

	// StartRunner starts a sandboxed runner, which outlives the request. It
	// returns once the runner is ready, and then gives receive each message.
	StartRunner(ctx context.Context, language string, receive func(message []byte)) (Runner, error)
}

// LocalModelHost is a [Host] that can run a model itself.
type LocalModelHost interface {
	// FetchLocalModel answers a Chat Completions request. Its errors are in words for the user.
	FetchLocalModel(ctx context.Context, request fetch.Request) (*fetch.Response, error)
}

// Runner is a connection to a runner.
type Runner interface {
	Send(message []byte)
	// Kill stops the runner, whatever it is doing.
	Kill()
}

// FileInfo describes a file of the workspace. Version changes when its content does.
type FileInfo struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Version int64  `json:"version"`
}

type key struct{}

// With returns a context that carries the host. Tools find it there and not in
// a field, because a cached tool outlives the request that made it.
func With(ctx context.Context, h Host) context.Context { return context.WithValue(ctx, key{}, h) }

// From returns the context's host.
func From(ctx context.Context) Host {
	h, _ := ctx.Value(key{}).(Host)
	return h
}
