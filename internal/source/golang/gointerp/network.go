//go:build !lean

package gointerp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"

	"loupe/internal/runner/protocol"
)

func (s *Server) ownNetwork() { http.DefaultTransport = s }

func (s *Server) redirectNetwork() {
	s.refuse("net/http", func(name string, _ reflect.Type) bool { return strings.HasPrefix(name, "ListenAndServe") })
	s.ixgo.RegisterExternal("(*net/http.Transport).RoundTrip", func(_ *http.Transport, request *http.Request) (*http.Response, error) {
		return s.RoundTrip(request)
	})
}

// RoundTrip sends a request through the engine's broker.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	t := s.current()
	if t == nil {
		return nil, errNoCall
	}
	brokered := protocol.Request{Task: t.Task, Method: request.Method, URL: request.URL.String(), Header: map[string]string{}}
	for name, values := range request.Header {
		brokered.Header[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	if request.Body != nil {
		defer request.Body.Close()
		var err error
		if brokered.Body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	var answer protocol.Response
	if err := s.peer.Call(ctx, "fetch", brokered, &answer); err != nil {
		return nil, err
	}
	response := &http.Response{
		StatusCode: answer.Status, Status: fmt.Sprintf("%d %s", answer.Status, http.StatusText(answer.Status)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{}, Request: request,
		Body: io.NopCloser(bytes.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)),
	}
	for name, value := range answer.Header {
		response.Header.Set(name, value)
	}
	return response, nil
}
