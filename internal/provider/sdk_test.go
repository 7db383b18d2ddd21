package provider

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// captured is what testdata/sdk/capture.mjs saw a provider's own SDK exchange with a mock.
type captured struct {
	SDK       string
	Exchanges []struct {
		Path     string
		Request  any
		Response string
	}
}

func readCaptured(t *testing.T, api string) (c captured, answers []answer) {
	t.Helper()
	data, err := os.ReadFile("testdata/sdk/" + api + ".json")
	if err != nil || json.Unmarshal(data, &c) != nil {
		t.Fatalf("the capture of %s cannot be read: %v", api, err)
	}
	for _, exchange := range c.Exchanges {
		answers = append(answers, answer{200, exchange.Response})
	}
	return c, answers
}

func TestRequestsAreThoseOfTheProvidersOwnSDK(t *testing.T) {
	const origin = "https://h.test"
	for _, api := range []string{"anthropic", "gemini"} {
		for _, trickles := range []bool{false, true} {
			golden, answers := readCaptured(t, api)
			model := script(api, origin, answers...)
			model.trickles = trickles
			prompt := &chat.Message{Role: chat.User, Text: "High water at Leith and at Atlantis?", Media: []chat.Media{
				{Kind: chat.Image, MIMEType: "image/png", Data: []byte("PNG")},
				{Kind: chat.File, Name: "tides.pdf", MIMEType: "application/pdf", Data: []byte("%PDF")},
			}}
			asked := with(chat.Request{System: "You tell the tide.", Messages: []*chat.Message{prompt}, Tools: tide},
				`{"max_output_tokens":900,"tool_choice":"tide","extra_body":{"stop":"END"}}`)
			first, err := model.ask(t, asked)
			calls := first.Message.Calls
			if err != nil || len(calls) != 2 || first.FinishReason != "tool_calls" || !strings.HasPrefix(model.reasoning, "Two ports, two calls.") {
				t.Fatalf("%s: got %+v after %q: %v", api, first, model.reasoning, err)
			}
			asked.Messages = append(asked.Messages, &first.Message,
				&chat.Message{Role: chat.Tool, CallID: calls[0].ID, Text: "At six."},
				&chat.Message{Role: chat.Tool, CallID: calls[1].ID, Text: "Error: no such port", Failed: true})
			asked.ToolChoice, asked.OutputSchema = "none", `{"type":"object","required":["hour"],"properties":{
				"hour":{"type":"integer","description":"Of the day.","maximum":23},"ports":{"type":"array","items":{"type":"string"}}}}`
			second, err := model.ask(t, asked)
			if used := second.Usage; err != nil || second.Message.Text != `{"hour":6}` || used.Input != 30 || used.Cached != 20 || used.Output != 7 {
				t.Errorf("%s: got %+v: %v", api, second, err)
			}
			if ids, err := model.Models(t.Context()); !slices.Equal(ids, []string{"a", "b", "c"}) {
				t.Fatalf("%s lists %v: %v", api, ids, err)
			}

			for i, want := range golden.Exchanges {
				var body any
				_ = json.Unmarshal(model.sent[i].Body, &body) // a GET has none
				if model.sent[i].URL != origin+want.Path || !reflect.DeepEqual(body, want.Request) {
					t.Errorf("Loupe sends %s %s\n%s sends %s %s", model.sent[i].URL, jsonutil.Must(body), golden.SDK, want.Path, jsonutil.Must(want.Request))
				}
			}
		}
	}
}
