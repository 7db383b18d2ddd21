package openai

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

const testBase = "https://models.test/v1"

// What is expected of package wire, which these tests reach through the client.
const (
	firstBackoff     = 500 * time.Millisecond
	closingPatience  = 10 * time.Second
	evidenceEndBytes = 128 << 10
	embeddingBatch   = 100
)

var testTools = []schema.Function{
	{Name: "get_weather", Description: "Reports the weather in a city.", Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`)},
	{Name: "get_time", Parameters: json.RawMessage(`{"type":"object","properties":{}}`)},
}

func testRequest() chat.Request {
	return chat.Request{Messages: []*chat.Message{{Role: chat.User, Text: "Weather?"}}, Tools: testTools}
}

type answer struct {
	Status  int
	Headers map[string]string
	Body    string
}

// script is an endpoint that gives its answers in turn, and then the last again.
type script struct {
	answers  []answer
	requests []fetch.Request
}

func scripted(answers ...answer) (*Client, *script) {
	s := &script{answers: answers}
	return &Client{BaseURL: testBase, Model: "m", Fetch: s.fetch}, s
}

func (s *script) fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	next := s.answers[min(len(s.requests), len(s.answers)-1)]
	s.requests = append(s.requests, request)
	return &fetch.Response{Status: next.Status, Header: next.Headers, Body: io.NopCloser(strings.NewReader(next.Body))}, nil
}

// streaming returns a client whose endpoint answers 200 with the body.
func streaming(api string, body io.Reader) *Client {
	return &Client{BaseURL: testBase, Model: "m", API: api, Fetch: func(context.Context, fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: 200, Body: io.NopCloser(body)}, nil
	}}
}

// pieces gives its text in reads of the sizes, over and over.
type pieces struct {
	text  string
	sizes []int
	reads int
}

func (p *pieces) Read(into []byte) (int, error) {
	if p.text == "" {
		return 0, io.EOF
	}
	n := copy(into, p.text[:min(len(p.text), p.sizes[p.reads%len(p.sizes)])])
	p.text, p.reads = p.text[n:], p.reads+1
	return n, nil
}

// outcome is all that a caller sees of a request.
type outcome struct {
	chat.Reply
	err             error
	text, reasoning string
	notices         []chat.Notice
	callPieces      []chat.CallPiece
}

func complete(ctx context.Context, client chat.Model, request chat.Request) (got outcome) {
	var text, reasoning strings.Builder
	got.Reply, got.err = client.Complete(ctx, request, func(progress chat.Progress) {
		switch progress := progress.(type) {
		case chat.Text:
			text.WriteString(string(progress))
		case chat.Reasoning:
			reasoning.WriteString(string(progress))
		case chat.CallPiece:
			got.callPieces = append(got.callPieces, progress)
		case chat.Notice:
			got.notices = append(got.notices, progress)
		}
	})
	got.text, got.reasoning = text.String(), reasoning.String()
	return got
}

func readBody(api, body string, sizes ...int) outcome {
	if sizes == nil {
		sizes = []int{len(body)}
	}
	return complete(context.Background(), streaming(api, &pieces{text: body, sizes: sizes}), testRequest())
}

// summary is the reply on one line: "(reasoning) text id:name{arguments} in/out", or "error: …".
func (o outcome) summary() string {
	if o.err != nil {
		return "error: " + o.err.Error()
	}
	var parts []string
	if o.reasoning != "" {
		parts = append(parts, "("+o.reasoning+")")
	}
	if o.Message.Text != "" {
		parts = append(parts, o.Message.Text)
	}
	for _, call := range o.Message.Calls {
		parts = append(parts, call.ID+":"+call.Name+call.Arguments)
	}
	if o.Usage != (chat.Usage{}) {
		parts = append(parts, fmt.Sprintf("%d/%d", o.Usage.Input, o.Usage.Output))
	}
	return strings.Join(parts, " ")
}

// replyCase is a body with the summary of its reply or, after "error: ", part of its error.
type replyCase struct{ name, body, want string }

func checkReplies(t *testing.T, api string, cases []replyCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := readBody(api, c.body)
			if part, ok := strings.CutPrefix(c.want, "error: "); ok {
				wantError(t, got.err, part)
			} else if got.summary() != c.want || got.text != got.Message.Text {
				t.Errorf("got  %s\nwant %s\nstreamed %q", got.summary(), c.want, got.text)
			}
		})
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %.300v, want an error with %q", err, part)
	}
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func delta(members string) string { return `{"choices":[{"index":0,"delta":{` + members + `}}]}` }

func say(text string) string { return delta(`"content":` + string(jsonutil.Must(text))) }

func finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}

// callChunk is a chunk with one fragment of a call. A negative index and empty strings are left out.
func callChunk(index int, id, name, arguments string) string {
	call, function := map[string]any{}, map[string]any{"arguments": arguments}
	if call["function"] = function; index >= 0 {
		call["index"] = index
	}
	if id != "" {
		call["id"] = id
	}
	if name != "" {
		function["name"] = name
	}
	return delta(`"tool_calls":[` + string(jsonutil.Must(call)) + `]`)
}

func calling(chunks ...string) string {
	return events(append(chunks, finish("tool_calls"), "[DONE]")...)
}

var done = answer{Status: 200, Body: events(say("Done."), finish("stop"), "[DONE]")}

func bodyOf(t *testing.T, client *Client, request chat.Request) string {
	t.Helper()
	body, err := client.Body(request)
	if err != nil || !json.Valid(body) {
		t.Fatalf("the body is %s: %v", body, err)
	}
	return string(body)
}
