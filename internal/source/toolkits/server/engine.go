package server

import (
	"bytes"
	"context"
	"io"

	"loupe/core/fetch"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// engine is the other end of the connection, as one invocation may use it.
type engine struct {
	*rpc.Peer
	task int
}

type engineKey struct{}

// Ask calls a method of the engine for the invocation that ctx belongs to, whose task params is given.
func Ask[Answer any](ctx context.Context, method string, params func(task int) any) (answer Answer, err error) {
	e, _ := ctx.Value(engineKey{}).(engine)
	err = e.Call(ctx, method, params(e.task), &answer)
	return answer, err
}

// Fetch is the [fetch.Func] that reaches only the origins that the user allows.
func Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	answer, err := Ask[protocol.Response](ctx, "fetch", func(task int) any {
		return protocol.Request{Task: task, Method: request.Method, URL: request.URL, Header: request.Header, Body: request.Body}
	})
	if err != nil {
		return nil, err
	}
	return &fetch.Response{Status: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}
