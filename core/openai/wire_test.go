package openai

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"loupe/core/chat"
)

type wireCall struct {
	Name      string
	Arguments any
}

type wireCase struct {
	Responses []answer
	Expect    struct {
		Calls         []wireCall
		Answer        string
		Reasoning     string
		ErrorContains string `json:"error_contains"`
		Requests      int
		Usage         *chat.Usage
		// Echo holds texts that the second request must have.
		Echo []string
	}
}

func wireCases(t testing.TB) map[string]wireCase {
	files, err := filepath.Glob("testdata/wire/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	cases := map[string]wireCase{}
	for _, file := range files {
		var c wireCase
		if err := json.Unmarshal([]byte(readFile(t, file)), &c); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		cases[strings.TrimSuffix(filepath.Base(file), ".json")] = c
	}
	return cases
}

func readFile(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestWireCases(t *testing.T) {
	for name, c := range wireCases(t) {
		t.Run(name, func(t *testing.T) { synctest.Test(t, c.check) })
	}
}

// check plays the part of the loop: it answers calls until there are none.
func (c wireCase) check(t *testing.T) {
	client, endpoint := scripted(c.Responses...)
	request, want := testRequest(), c.Expect
	var last outcome
	var usage chat.Usage
	runnable, reasoning := []wireCall{}, ""
	for range c.Responses {
		last = complete(t.Context(), client, request)
		reasoning += last.reasoning
		usage = chat.Usage{Input: usage.Input + last.Usage.Input, Output: usage.Output + last.Usage.Output}
		if len(last.Message.Calls) == 0 {
			break
		}
		request.Messages = append(request.Messages, new(last.Message))
		for _, call := range last.Message.Calls {
			var arguments map[string]any
			if json.Unmarshal([]byte(call.Arguments), &arguments) == nil {
				runnable = append(runnable, wireCall{call.Name, arguments})
			}
			request.Messages = append(request.Messages, &chat.Message{Role: chat.Tool, CallID: call.ID, Text: "ok"})
		}
	}

	if want.ErrorContains != "" {
		wantError(t, last.err, want.ErrorContains)
	} else if last.err != nil || last.Message.Text != want.Answer {
		t.Errorf("got %s, want %q", last.summary(), want.Answer)
	}
	if !reflect.DeepEqual(runnable, want.Calls) {
		t.Errorf("got the calls %v, want %v", runnable, want.Calls)
	}
	if reasoning != want.Reasoning || want.Usage != nil && usage != *want.Usage {
		t.Errorf("got %q and %v, want %q and %v", reasoning, usage, want.Reasoning, want.Usage)
	}
	if len(endpoint.requests) != want.Requests {
		t.Fatalf("got %d requests, want %d", len(endpoint.requests), want.Requests)
	}
	for _, text := range want.Echo {
		if body := string(endpoint.requests[1].Body); !strings.Contains(body, text) {
			t.Errorf("the second request lacks %s: %s", text, body)
		}
	}
}

func TestRecordedStreams(t *testing.T) {
	for _, api := range []string{"chat", "responses"} {
		got := readBody(api, readFile(t, "testdata/recorded/llamacpp_"+api+".txt"))
		id, call, _ := strings.Cut(got.summary(), ":")
		if len(id) < 32 || call != `get_weather{"city": "Oslo"} 146/32` || got.FinishReason != "tool_calls" || got.notices != nil {
			t.Errorf("%s: got %s, %q, %v", api, got.summary(), got.FinishReason, got.notices)
		}
	}
}
