// Package fetch is the little of HTTP that Loupe needs. It exists because
// net/http would nearly double the download of a WebAssembly program that
// already has the browser's fetch.
package fetch

import (
	"context"
	"io"
)

// Request is an HTTP request. Header names are in lower case.
type Request struct {
	Method string
	URL    string
	Header map[string]string
	Body   []byte
	// NoRedirect asks for a redirect to be returned as the response, not followed.
	NoRedirect bool
}

// Response is an HTTP response. Header names are in lower case. The caller closes Body.
type Response struct {
	Status int
	Header map[string]string
	Body   io.ReadCloser
}

// Func sends a request. Any status is a response; an error means that none
// came. Cancelling the context also ends the reading of the body.
type Func func(ctx context.Context, request Request) (*Response, error)
