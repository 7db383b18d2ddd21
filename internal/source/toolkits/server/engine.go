package toolkits

import (
	"bytes"
	"context"
	"io"

	"loupe/core/fetch"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// engine is the other end of the connection, as one invocation may use it.
type engine struct {
	*rpc.Peer
	task int
}

type engineKey struct{}

func withEngine(ctx context.Context, e engine) context.Context {
	return context.WithValue(ctx, engineKey{}, e)
}

func engineOf(ctx context.Context) engine {
	e, _ := ctx.Value(engineKey{}).(engine)
	return e
}

// brokered is the [fetch.Func] that reaches only the origins that the user allows.
func brokered(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	e := engineOf(ctx)
	var answer protocol.Response
	asked := protocol.Request{Task: e.task, Method: request.Method, URL: request.URL, Header: request.Header, Body: request.Body}
	if err := e.Call(ctx, "fetch", asked, &answer); err != nil {
		return nil, err
	}
	return &fetch.Response{Status: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}

// askLibrary sends a request to the runner of a library in web/src/sandbox.
func askLibrary[Answer any](ctx context.Context, library string, request any) (answer Answer, err error) {
	e := engineOf(ctx)
	encoded, err := jsonutil.Marshal(request)
	if err == nil {
		err = e.Call(ctx, "library", protocol.LibraryCall{Task: e.task, Library: library, Request: encoded}, &answer)
	}
	return answer, err
}
