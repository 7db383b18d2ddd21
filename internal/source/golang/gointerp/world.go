package gointerp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/goplus/ixgo"

	"loupe/internal/runner/protocol"
)

var errNoCall = errors.New("no call is under way")

// OwnProcess makes the server the default HTTP transport and logger's output of a process that is only a runner.
func (s *Server) OwnProcess() {
	http.DefaultTransport = s
	log.SetOutput(stream{os.Stderr, s})
}

// redirect gives the program the workspace in place of a disk, and the broker in place of a network.
func (s *Server) redirect() {
	s.redirectOutput()
	s.refuse("os", func(name string, signature reflect.Type) bool {
		harmless := name == "Setenv" || name == "Unsetenv" || name == "NewSyscallError"
		return name == "NewFile" || name == "DirFS" || canFail(signature) && !harmless
	})
	for pkg, prefixes := range map[string][]string{
		"path/filepath": {"Walk", "Glob", "EvalSymlinks"}, "text/template": {"ParseFiles", "ParseGlob"}, "net/http": {"ListenAndServe"},
	} {
		s.refuse(pkg, func(name string, _ reflect.Type) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		})
	}
	s.ixgo.RegisterExternal("(*net/http.Transport).RoundTrip", func(_ *http.Transport, request *http.Request) (*http.Response, error) {
		return s.RoundTrip(request)
	})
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

// refuse makes some functions of a package fail, or panic if they cannot. Natively they
// would reach the machine, and in a browser some would report that they found nothing.
func (s *Server) refuse(importPath string, refused func(name string, signature reflect.Type) bool) {
	pkg, _ := ixgo.LookupPackage(importPath)
	for name, function := range pkg.Funcs {
		signature := function.Type()
		if !refused(name, signature) {
			continue
		}
		err := fmt.Errorf("%s.%s is not available here; tools have os.ReadFile, os.WriteFile, os.Remove and HTTP requests", pkg.Name, name)
		s.ixgo.RegisterExternal(importPath+"."+name, reflect.MakeFunc(signature, func([]reflect.Value) (results []reflect.Value) {
			if !canFail(signature) {
				panic(err)
			}
			for out := range signature.Outs() {
				results = append(results, reflect.Zero(out))
			}
			results[len(results)-1] = reflect.ValueOf(&err).Elem()
			return results
		}).Interface())
	}
}

func canFail(signature reflect.Type) bool {
	return signature.NumOut() > 0 && signature.Out(signature.NumOut()-1) == reflect.TypeFor[error]()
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
