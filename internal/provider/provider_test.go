package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/project"
)

type answer struct {
	status int
	body   string
}

// server answers each route's requests in turn, and then with the last answer again. Status 0 is no answer.
type server struct {
	routes map[string][]answer
	sent   []fetch.Request
}

func (s *server) fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	s.sent = append(s.sent, request)
	route, next := "/"+strings.SplitN(request.URL, "/", 4)[3], answer{404, "no such route"}
	if answers := s.routes[route]; len(answers) > 0 {
		next, s.routes[route] = answers[0], answers[min(1, len(answers)-1):]
	}
	if next.status == 0 {
		return nil, errors.New("Failed to fetch")
	}
	return &fetch.Response{Status: next.status, Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

var (
	hello   = answer{200, `{"choices":[{"message":{"content":"Hello"}}]}`}
	weather = answer{200, `{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"get_weather"}}]}}]}`}
	listing = answer{200, `{"data":[{"id":"m"},{"id":"big"}]}`}
	request = chat.Request{Messages: []*chat.Message{{Role: chat.User, Text: "Hi"}}}
)

func TestEveryKindAnswersAndItsRequestIsRebuilt(t *testing.T) {
	for _, kind := range Kinds {
		s := &server{routes: map[string][]answer{
			"/v1/chat/completions":               {hello},
			"/v1/chat/completions?key=planted-1": {hello},
			"/v1/responses?key=planted-1":        {greetings["responses"]},
			"/v1/messages?key=planted-1":         {greetings["anthropic"]},

			"/v1/models/m:streamGenerateContent?key=planted-1&alt=sse": {greetings["gemini"]},
		}}
		play := func(_ context.Context, body []byte) ([]byte, error) {
			s.sent = append(s.sent, fetch.Request{Body: body})
			return []byte(`{"text":"Hello"}`), nil
		}
		spec := &project.Model{BaseURL: "h.test/v1?key=planted-1", ID: "m", API: kind.API}
		if kind.API == "" {
			spec = nil
		}
		model, err := New(spec, Access{Fetch: s.fetch, Local: s.fetch, Play: play})
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := model.Complete(t.Context(), request, func(chat.Progress) {}); err != nil || reply.Message.Text == "" || model.Info().Simulated != (kind.Manual || spec == nil) {
			t.Errorf("%s: got %+v, %v from %+v", kind.Label, reply, err, model.Info())
		}
		if body, err := Body(model.Info(), request); err != nil || spec != nil && string(body) != string(s.sent[0].Body) {
			t.Errorf("%s: rebuilt %s (%v), sent %v", kind.Label, body, err, s.sent)
		}
	}
}

func TestWhatAModelLacksIsNamed(t *testing.T) {
	_, unknown := New(&project.Model{API: "soap"}, Access{})
	_, simulated := Models(t.Context(), nil, Access{})
	_, played := Test(t.Context(), &project.Model{API: "manual"}, Access{})
	_, unplayed := openManual(nil, Access{}).Complete(t.Context(), request, nil)
	for err, want := range map[error]string{
		unknown: `or "manual", not "soap"`, simulated: "no endpoint", played: "no endpoint", unplayed: "nobody",
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEmbedder(t *testing.T) {
	for _, model := range []*project.Model{nil, {BaseURL: "h.test"}, {API: "manual", EmbeddingModel: "e"}} {
		if got := Embedder(model, Access{}); got != nil {
			t.Errorf("%+v has %v", model, got)
		}
	}
	s := &server{routes: map[string][]answer{"/embeddings": {{200, `{"data":[{"embedding":[1]}]}`}}}}
	vectors, err := Embedder(&project.Model{BaseURL: "h.test", ID: "m", EmbeddingModel: "e"}, Access{Fetch: s.fetch}).Embed(t.Context(), []string{"a"})
	if len(vectors) != 1 || !strings.Contains(string(s.sent[0].Body), `"model":"e"`) {
		t.Errorf("got %v, %v for %s", vectors, err, s.sent[0].Body)
	}
}

func TestTheConnectionTestTellsCausesApart(t *testing.T) {
	const ollama = "h.test:11434/v1"
	notFound := answer{404, "not found"}
	cutText := answer{200, `data: {"choices":[{"delta":{"content":"Hel"}}]}` + "\n\n"}
	cutCall := answer{200, `data: {"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"get_weather"}}]}}]}` + "\n\n"}
	needsResponses := answer{400, "Function tools with reasoning_effort are not supported. Use /v1/responses."}
	needsReasoning := answer{400, "Unsupported value: 'none'"}
	for _, c := range []struct {
		cause             Cause
		words, base, id   string
		chat              []answer
		models, responses answer
	}{
		{OK, "m answered, and called the test tool", "h.test/v1", "m", []answer{weather}, listing, notFound},
		{NoCall, "without calling", "h.test/v1", "m", []answer{hello}, listing, notFound},
		{BadKey, "No such key", "h.test/v1", "m", []answer{{401, "No such key"}}, listing, notFound},
		{BadKey, "refused the key", "h.test/v1", "m", []answer{{400, "API key not valid"}}, listing, notFound},
		{BadKey, "No such key", "h.test/v1", "m", []answer{{}}, answer{401, "No such key"}, notFound},
		{Unreachable, "ollama serve", ollama, "m", []answer{{}}, answer{}, notFound},
		{Redirect, "redirects", "h.test/v1", "m", []answer{{307, ""}}, listing, notFound},
		{NoTools, "ollama show", ollama, "m", []answer{{400, "not supported"}, hello}, listing, notFound},
		{UnknownModel, "It has: big, m|ollama pull n:7b|", ollama, "n:7b", []answer{notFound}, listing, notFound},
		{UnknownModel, "It has: big, m||", ollama, "n; reboot", []answer{notFound}, listing, notFound},
		{UnknownModel, "No model is chosen", "h.test/v1", "", []answer{notFound}, listing, notFound},
		{WrongAPI, "Chat Completions API.|Choose the other API that it answers: Responses", "h.test/v1", "m", []answer{notFound}, listing, answer{200, `{"output":[]}`}},
		{WrongPath, "|https://h.test/v1|", "h.test", "m", nil, listing, notFound},
		{WrongPath, "|https://h.test:11434/v1|", "h.test:11434/api", "big", nil, notFound, notFound},
		{WrongPath, "Most end in /v1", "h.test/api", "big", nil, notFound, notFound},
		{CutStream, "the stream is cut", "h.test/v1", "m", []answer{cutText}, listing, notFound},
		{CutStream, "the stream is cut", "h.test/v1", "m", []answer{cutCall}, listing, notFound},
		{OtherCause, "crashed", "h.test/v1", "m", []answer{{200, cutText.body + `data: {"error":"crashed"}`}}, listing, notFound},
		{OK, `reasoning_effort "none"`, "h.test/v1", "m", []answer{needsResponses, weather}, listing, notFound},
		{WrongAPI, "refuses this model's tools on the Chat Completions API.|Choose the other API that it answers: Responses", "h.test/v1", "m",
			[]answer{needsResponses, needsReasoning, hello}, listing, answer{200, `{"output":[]}`}},
		{OtherCause, "Out of credit", "h.test/v1", "m", []answer{{429, "Out of credit"}}, listing, notFound},
	} {
		s := &server{routes: map[string][]answer{"/v1/chat/completions": c.chat, "/v1/models": {c.models}, "/v1/responses": {c.responses}}}
		found, err := Test(t.Context(), &project.Model{BaseURL: c.base, ID: c.id}, Access{Fetch: s.fetch})
		if err != nil {
			t.Fatal(err)
		}
		if words := strings.Join([]string{found.Summary, found.Fix, found.Command, found.Evidence}, "|"); found.Cause != c.cause || !strings.Contains(words, c.words) {
			t.Errorf("got %s: %s\nwant %s: %s", found.Cause, words, c.cause, c.words)
		}
	}
}
