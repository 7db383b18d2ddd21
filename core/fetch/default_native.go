//go:build !js

package fetch

import (
	"bytes"
	"context"
	"net/http"
	"strings"
)

// Default sends a request with net/http's default client.
func Default(ctx context.Context, request Request) (*Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	incoming, err := http.DefaultClient.Do(outgoing) //nolint:bodyclose // the caller closes it
	if err != nil {
		return nil, err
	}
	response := &Response{Status: incoming.StatusCode, Header: map[string]string{}, Body: incoming.Body}
	for name, values := range incoming.Header {
		response.Header[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return response, nil
}
