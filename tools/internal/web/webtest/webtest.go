// Package webtest helps to test the network toolkits against local servers.
package webtest

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"loupe/core/agent"
	"loupe/core/fetch"
	"loupe/core/tool"
)

// Serve starts a local server and returns a transport that sends every request
// to it. The handler sees the host that was asked for, so a ServeMux can stand
// for several services.
func Serve(t *testing.T, handler http.Handler) fetch.Func {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, path, _ := strings.Cut(r.URL.Path[1:], "/")
		r.Host, r.URL.Path, r.URL.RawPath = host, "/"+path, ""
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
		target, err := url.Parse(request.URL)
		if err != nil {
			return nil, err
		}
		request.URL = server.URL + "/" + target.Host + target.RequestURI()
		return fetch.Default(ctx, request)
	}
}

// Answer is a handler that always gives the same reply.
func Answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body)) // a client that has left fails its own test
	}
}

// Call makes a call written as `name {"argument":…}` the way an agent does, and
// returns the text that the model would get.
func Call(t *testing.T, tools tool.Provider, call string) string {
	t.Helper()
	name, arguments, _ := strings.Cut(call, " ")
	got, _, err := (&agent.Agent{Tools: []tool.Provider{tools}}).Call(t.Context(), agent.Input{}, name, arguments)
	if err != nil {
		t.Fatal(err)
	}
	return got.Text()
}

// Contains fails the test unless got holds every one of the parts.
func Contains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from: %s", part, got)
		}
	}
}

// Equal fails the test unless got is want.
func Equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Must returns the toolkit, or panics if it could not be built.
func Must(kit tool.Toolkit, err error) tool.Toolkit {
	if err != nil {
		panic(err)
	}
	return kit
}

// Names lists the names of tools, with spaces between them.
func Names(tools []tool.Tool) string {
	var names []string
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return strings.Join(names, " ")
}

// Offline returns a transport that fails the test if it is used.
func Offline(t *testing.T) fetch.Func {
	return func(_ context.Context, request fetch.Request) (*fetch.Response, error) {
		t.Errorf("a request went to %s", request.URL)
		return nil, errors.ErrUnsupported
	}
}
