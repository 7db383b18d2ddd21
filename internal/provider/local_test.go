package provider

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/project"
)

var greeting = chat.Request{Messages: []*chat.Message{{Role: chat.User, Text: "Hello"}}}

func askLocal(t *testing.T, local fetch.Func) (chat.Model, chat.Reply, error) {
	t.Helper()
	network := func(context.Context, fetch.Request) (*fetch.Response, error) {
		t.Error("it used the network")
		return nil, io.EOF
	}
	model, err := New(&project.Model{API: "local", BaseURL: "https://example.com/v1"}, Access{APIKey: "secret", Fetch: network, Local: local})
	if err != nil {
		t.Fatal(err)
	}
	reply, err := model.Complete(t.Context(), greeting, func(progress chat.Progress) {
		if notice, ok := progress.(chat.Notice); ok {
			t.Errorf("it gave notice: %s", notice.Message)
		}
	})
	return model, reply, err
}

func TestALocalRequestGoesToTheHostAndCanBeRebuilt(t *testing.T) {
	var sent fetch.Request
	model, reply, err := askLocal(t, func(_ context.Context, request fetch.Request) (*fetch.Response, error) {
		sent = request
		const stream = `data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
		return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(stream))}, nil
	})
	if err != nil || reply.Message.Text != "Hi" || sent.Header["authorization"] != "" || model.Info().ID != defaultLocalID {
		t.Fatalf("%+v answered %+v with %+v, %v", model.Info(), sent, reply, err)
	}
	if rebuilt, err := Body(model.Info(), greeting); err != nil || string(rebuilt) != string(sent.Body) {
		t.Errorf("it sent %s, and rebuilt %s, %v", sent.Body, rebuilt, err)
	}
}

func TestALocalFailureIsToldAsItIsAndNotRetried(t *testing.T) {
	failing := func(context.Context, fetch.Request) (*fetch.Response, error) {
		return nil, errors.New("too little memory")
	}
	for want, local := range map[string]fetch.Func{"too little memory": failing, ErrNoLocalModel.Error(): nil} {
		if _, _, err := askLocal(t, local); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
