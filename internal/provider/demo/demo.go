// Package demo is a simulated model, so that a first visit needs no key. It is
// a handful of rules, not a language model: it picks the tool that shares the
// most words with the prompt, fills the arguments from the prompt and the
// schema, and reports the result. A tool that may change things has to be asked
// for outright. It answers as an endpoint does, so its runs go through the same
// client as any other.
package demo

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/openai"
	"loupe/internal/jsonutil"
)

const (
	modelID = "demo (simulated)"
	// The pace makes streaming visible. A long reply comes in larger pieces.
	pace      = 12 * time.Millisecond
	maxPieces = 40
)

// Model returns the demo model.
func Model() chat.Model {
	return simulated{&openai.Client{BaseURL: "https://simulated.invalid/v1", Model: modelID, Fetch: endpoint}}
}

type simulated struct{ *openai.Client }

func (s simulated) Info() chat.ModelInfo {
	info := s.Client.Info()
	info.Simulated = true
	return info
}

// reply is either text or calls.
type reply struct {
	text  string
	calls []call
}

type call struct{ name, arguments string }

func endpoint(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	body := gjson.ParseBytes(request.Body)
	chunks := chunksOf(structured(decide(body), body), len(body.Get("messages").Array()), len(request.Body))
	return &fetch.Response{
		Status: 200, Header: map[string]string{"content-type": "text/event-stream"},
		Body: io.NopCloser(&pacedReader{ctx: ctx, chunks: chunks}),
	}, nil
}

func chunksOf(r reply, messages, requestBytes int) []string {
	var chunks []string
	event := func(rest string, args ...any) {
		chunks = append(chunks, fmt.Sprintf(`data: {"object":"chat.completion.chunk","model":%q,`, modelID)+fmt.Sprintf(rest, args...)+"}\n\n")
	}
	delta := func(format string, args ...any) {
		event(`"choices":[{"index":0,"delta":%s,"finish_reason":null}]`, fmt.Sprintf(format, args...))
	}
	finishReason, written := "stop", len(r.text)
	delta(`{"role":"assistant"}`)
	for _, piece := range pieces(r.text, maxPieces) {
		delta(`{"content":%s}`, quote(piece))
	}
	for i, c := range r.calls {
		finishReason, written = "tool_calls", written+len(c.name)+len(c.arguments)
		delta(`{"tool_calls":[{"index":%d,"id":"call_%d_%d","type":"function","function":{"name":%s,"arguments":""}}]}`, i, messages, i, quote(c.name))
		for _, piece := range pieces(c.arguments, maxPieces/len(r.calls)+1) {
			delta(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, quote(piece))
		}
	}
	event(`"choices":[{"index":0,"delta":{},"finish_reason":%q}]`, finishReason)
	// Token counts are the usual estimate of four bytes each.
	event(`"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}`, (requestBytes+3)/4, (written+3)/4)
	return append(chunks, "data: [DONE]\n\n")
}

func pieces(text string, most int) []string {
	var all []string
	runes := []rune(text)
	for piece := range slices.Chunk(runes, max(6, len(runes)/most+1)) {
		all = append(all, string(piece))
	}
	return all
}

func quote(text string) string { return string(jsonutil.Must(text)) }

type pacedReader struct {
	ctx     context.Context
	chunks  []string
	current strings.Reader
}

func (r *pacedReader) Read(into []byte) (int, error) {
	if r.current.Len() == 0 {
		if len(r.chunks) == 0 {
			return 0, io.EOF
		}
		select {
		case <-time.After(pace):
		case <-r.ctx.Done():
			return 0, r.ctx.Err()
		}
		r.current.Reset(r.chunks[0])
		r.chunks = r.chunks[1:]
	}
	return r.current.Read(into)
}
