//go:build !js

package fetch

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Default sends a request with net/http. A redirect to another origin is
// followed without the request's headers, any of which may be a key. One that
// would send the body there is not followed, and is the response.
func Default(ctx context.Context, request Request) (*Response, error) {
	return Through(ctx, http.DefaultTransport, request)
}

// Through is [Default] with another transport, which gets each redirect too.
func Through(ctx context.Context, transport http.RoundTripper, request Request) (*Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, withoutURL(err)
	}
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	client := http.Client{Transport: transport, CheckRedirect: request.checkRedirect}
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

func (r Request) checkRedirect(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer") // it would hold the last URL's query
	leftOrigin := slices.ContainsFunc(via, func(earlier *http.Request) bool {
		return earlier.URL.Scheme != next.URL.Scheme || earlier.URL.Host != next.URL.Host
	})
	switch {
	case r.NoRedirect, leftOrigin && next.Body != nil && next.Body != http.NoBody:
		return http.ErrUseLastResponse
	case len(via) >= 10:
		return errors.New("stopped after 10 redirects")
	case leftOrigin:
		maps.DeleteFunc(next.Header, func(name string, _ []string) bool {
			return name != "Accept" && name != "Content-Type" && name != "User-Agent"
		})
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
