package provider

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/schema"
	"loupe/internal/project"
)

// scripted is a model whose endpoint gives its answers in turn, and then the last again.
type scripted struct {
	client
	answers []answer
	sent    []fetch.Request
	// trickles makes each read of a body one byte.
	trickles bool

	// These are of the last request.
	reasoning string
	notices   []chat.Notice
}

func script(api, baseURL string, answers ...answer) *scripted {
	s := &scripted{answers: answers}
	s.client, _ = connect(&project.Model{BaseURL: baseURL, ID: "m", API: api}, Access{APIKey: "test-key", Fetch: s.fetch})
	return s
}

func (s *scripted) fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	next := s.answers[min(len(s.sent), len(s.answers)-1)]
	s.sent = append(s.sent, request)
	var body io.Reader = strings.NewReader(next.body)
	if s.trickles {
		body = iotest.OneByteReader(body)
	}
	return &fetch.Response{Status: next.status, Body: io.NopCloser(body)}, nil
}

func (s *scripted) ask(t *testing.T, request chat.Request) (chat.Reply, error) {
	t.Helper()
	s.reasoning, s.notices = "", nil
	return s.Complete(t.Context(), request, func(progress chat.Progress) {
		switch progress := progress.(type) {
		case chat.Reasoning:
			s.reasoning += string(progress)
		case chat.Notice:
			s.notices = append(s.notices, progress)
		}
	})
}

// expect checks the JSON at paths of the body for a request. Each is followed by what it should be, "" for nothing.
func (s *scripted) expect(t *testing.T, request chat.Request, pathsAndValues ...string) {
	t.Helper()
	body, err := s.Body(request)
	if err != nil || !json.Valid(body) {
		t.Fatalf("the body is %s: %v", body, err)
	}
	for i := 0; i < len(pathsAndValues); i += 2 {
		if got := gjson.GetBytes(body, pathsAndValues[i]).Raw; got != pathsAndValues[i+1] {
			t.Errorf("%s: %s is %s, want %s\nin %s", s.Info().URL, pathsAndValues[i], got, pathsAndValues[i+1], body)
		}
	}
}

func stream(events ...string) answer {
	return answer{200, "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

// greetings are an answer in each API.
var greetings = map[string]answer{
	"chat":      hello,
	"responses": {200, `{"output":[{"type":"message","content":["Hello"]}]}`},
	"anthropic": {200, `{"type":"message","content":[{"type":"text","text":"Hello"}]}`},
	"gemini":    {200, `{"candidates":[{"content":{"parts":[{"text":"Hello"}]}}]}`},
}

var tide = []schema.Function{{
	Name: "tide", Description: "Tell the tide.",
	Parameters: json.RawMessage(`{"type":"object","properties":{"port":{"type":"string"}},"required":["port"]}`),
}}

// after is the request that follows a reply, with a result for each of its calls.
func after(reply chat.Message) chat.Request {
	messages := []*chat.Message{request.Messages[0], &reply}
	for _, call := range reply.Calls {
		messages = append(messages, &chat.Message{Role: chat.Tool, CallID: call.ID, Text: "At six."})
	}
	return chat.Request{Messages: messages, Tools: tide}
}

// played is a turn that a person made, which nothing has signed.
var played = chat.Message{Role: chat.Assistant, Calls: []chat.Call{
	{ID: "functions.tide:0", Name: "tide", Arguments: `{"port": "Leith"}`}, {ID: "b", Name: "tide", Arguments: `{"port":`},
}}

func with(request chat.Request, settings string) chat.Request {
	if err := json.Unmarshal([]byte(settings), &request.Settings); err != nil {
		panic(err)
	}
	return request
}
