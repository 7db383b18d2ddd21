package gointerp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"loupe/internal/runner/protocol"
)

var errNoCall = errors.New("no call is under way")

// redirect gives the program the workspace in place of a disk.
func (s *Server) redirect() {
	s.ixgo.RegisterExternal("os.ReadFile", func(name string) ([]byte, error) { return s.file("read", name, nil) })
	s.ixgo.RegisterExternal("os.WriteFile", func(name string, data []byte, _ fs.FileMode) error {
		if len(data) > protocol.MaxFileBytes { // to send it could take all the runner's memory
			return &fs.PathError{Op: "write", Path: name, Err: protocol.ErrFileTooLarge}
		}
		_, err := s.file("write", name, data)
		return err
	})
	s.ixgo.RegisterExternal("os.Remove", func(name string) error {
		_, err := s.file("remove", name, nil)
		return err
	})
}

func (s *Server) file(method, name string, data []byte) ([]byte, error) {
	var answer protocol.File
	err := errNoCall
	if t := s.current(); t != nil {
		err = s.peer.Call(t.ctx, method, protocol.File{Task: t.Task, Path: name, Data: data}, &answer)
	}
	if answer.Missing {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &fs.PathError{Op: method, Path: name, Err: err}
	}
	return answer.Data, nil
}

// RoundTrip sends a request through the engine's broker. The server is meant
// to be the process's http.DefaultTransport.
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
