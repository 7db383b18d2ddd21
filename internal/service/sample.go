package service

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/runner/protocol"
)

// sampleHost answers from the sample data what the user's code asks of Hacker News.
type sampleHost struct{ host.Host }

func isSampled(url string) bool { return strings.HasPrefix(url, "https://hacker-news.firebaseio.com/") }

func (h sampleHost) Permit(ctx context.Context, url string) error {
	if isSampled(url) {
		return nil
	}
	return h.Host.Permit(ctx, url)
}

func (h sampleHost) FetchForTool(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if !isSampled(request.URL) {
		return h.Host.FetchForTool(ctx, request)
	}
	asked, _ := json.Marshal(protocol.Request{Method: request.Method, URL: request.URL}) // strings always encode
	invocation := protocol.Invocation{Role: protocol.Sample, Toolkit: &protocol.Toolkit{Name: "the sample data"}, Arguments: asked}
	var answer protocol.Response
	if err := toolkitsOf(ctx).service.runners.AskToolkit(ctx, invocation, &answer); err != nil {
		return nil, err
	}
	return &fetch.Response{Status: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}
