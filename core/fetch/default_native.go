//go:build !js

package fetch

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

var client = &http.Client{CheckRedirect: checkRedirect}

// Default sends a request with net/http. A redirect to another origin is
// followed without the request's headers, any of which may be a key.
func Default(ctx context.Context, request Request) (*Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, withoutURL(err)
	}
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	incoming, err := client.Do(outgoing) //nolint:bodyclose // the caller closes it
	if err != nil {
		return nil, withoutURL(err)
	}
	response := &Response{Status: incoming.StatusCode, Header: map[string]string{}, Body: incoming.Body}
	for name, values := range incoming.Header {
		response.Header[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return response, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("stopped after 10 redirects")
	}
	for _, earlier := range via {
		if earlier.URL.Scheme != next.URL.Scheme || earlier.URL.Host != next.URL.Host {
			for name := range next.Header {
				if name != "Accept" && name != "Content-Type" && name != "User-Agent" {
					delete(next.Header, name)
				}
			}
		}
	}
	return nil
}

// withoutURL drops the URL that net/http quotes, since its query may hold a key.
func withoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		return quoting.Err
	}
	return err
}
