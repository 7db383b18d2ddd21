package openai

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/schema"
)

const testKey = "sk-test/0123456789abcdef"

func TestBaseURLsAsPeoplePasteThem(t *testing.T) {
	for base, want := range map[string]string{
		"https://h.test/v1":                      "https://h.test/v1/chat/completions",
		"\"https://H.test/v1/ \"":                "https://h.test/v1/chat/completions",
		"https://h.test/v1//chat/completions/#x": "https://h.test/v1/chat/completions",
		"https://h.test/v1/responses":            "https://h.test/v1/chat/completions",
		"https://h.test/v1/models":               "https://h.test/v1/chat/completions",
		"https://h.test":                         "https://h.test/chat/completions",
		"https://h.test/a%2Fb/v1?x=1":            "https://h.test/a%2Fb/v1/chat/completions?x=1",
		"h.test/v1":                              "https://h.test/v1/chat/completions",
		"localhost:11434/v1":                     "http://localhost:11434/v1/chat/completions",
		"[::1]:8080/v1":                          "http://[::1]:8080/v1/chat/completions",
		"192.168.1.5:1234/v1":                    "http://192.168.1.5:1234/v1/chat/completions",
		"203.0.113.5/v1":                         "https://203.0.113.5/v1/chat/completions",
		"api.openai.com":                         "https://api.openai.com/v1/chat/completions",
		"https://r.openai.azure.com/":            "https://r.openai.azure.com/openai/v1/chat/completions",
		"https://r.services.ai.azure.com/models": "https://r.services.ai.azure.com/models/chat/completions",
		"https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-10-21": "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-10-21",
	} {
		client, endpoint := scripted(done)
		client.BaseURL = base
		if got := complete(t.Context(), client, testRequest()); got.err != nil || endpoint.requests[0].URL != want {
			t.Errorf("%q: got %v (%v), want %s", base, endpoint.requests, got.err, want)
		}
		if again := (&Client{BaseURL: client.Info().URL, Model: "m"}).Info(); again != client.Info() {
			t.Errorf("%q: %v became %v", base, client.Info(), again)
		}
	}
}

func TestBadSettingsAreNamedBeforeAnyRequest(t *testing.T) {
	for want, spoil := range map[string]func(*Client, *chat.Request){
		"no base URL":           func(c *Client, _ *chat.Request) { c.BaseURL = " " },
		"not a URL":             func(c *Client, _ *chat.Request) { c.BaseURL = "https://h.test:" + testKey },
		"must start with":       func(c *Client, _ *chat.Request) { c.BaseURL = "ftp://h.test" },
		"leave out one":         func(c *Client, _ *chat.Request) { c.BaseURL, c.APIKey = "https://me:pw@h.test", testKey },
		"looks like a key":      func(c *Client, _ *chat.Request) { c.BaseURL = "sk-test0123456789abcdefghij" },
		`"chat" or "responses"`: func(c *Client, _ *chat.Request) { c.API = "messages" },
		"paste it again":        func(c *Client, _ *chat.Request) { c.APIKey = testKey + "…" },
		"name of a header":      func(c *Client, _ *chat.Request) { c.Headers = map[string]string{"X-Key: " + testKey: ""} },
		"temperature":           func(_ *Client, r *chat.Request) { r.Temperature = new(math.NaN()) },
		`field "seed"`:          func(_ *Client, r *chat.Request) { r.ExtraBody = map[string]json.RawMessage{"seed": []byte("{")} },
		"schema of f":           func(_ *Client, r *chat.Request) { r.Tools = []schema.Function{{Name: "f", Parameters: []byte("{")}} },
		"not as a URL":          func(_ *Client, r *chat.Request) { r.Messages[0].Media = []chat.Media{{Kind: chat.File, URL: "u"}} },
		"takes no audio": func(c *Client, r *chat.Request) {
			c.API, r.Messages[0].Media = "responses", []chat.Media{{Kind: chat.Audio, Data: []byte("x")}}
		},
	} {
		client, endpoint := scripted(done)
		request := testRequest()
		spoil(client, &request)
		got := complete(t.Context(), client, request)
		if wantError(t, got.err, want); len(endpoint.requests) > 0 || strings.Contains(got.summary(), "sk-test") {
			t.Errorf("%s: %d requests, %s", want, len(endpoint.requests), got.summary())
		}
	}
}

func TestOnlyTheNeededHeadersAreSent(t *testing.T) {
	bearer := "Bearer " + testKey
	for _, c := range []struct {
		base, key    string
		custom, want map[string]string
	}{
		{testBase, "", nil, map[string]string{}},
		{"https://me:p%40ss@h.test/v1", "", nil, map[string]string{"authorization": "Basic bWU6cEBzcw=="}},
		{testBase, " Bearer " + testKey + "\n", nil, map[string]string{"authorization": bearer}},
		{testBase, testKey, map[string]string{"Authorization": "Basic eA=="}, map[string]string{"authorization": "Basic eA=="}},
		{"https://r.openai.azure.com/openai/v1", testKey, nil, map[string]string{"api-key": testKey}},
		{"https://gateway.test/openai/deployments/d", testKey, nil, map[string]string{"api-key": testKey}},
		{"https://vm.westeurope.cloudapp.azure.com/v1", testKey, nil, map[string]string{"authorization": bearer}},
		{"https://api.anthropic.com/v1/", testKey, nil, map[string]string{"authorization": bearer, "anthropic-dangerous-direct-browser-access": "true", "anthropic-version": "2023-06-01"}},
	} {
		client, endpoint := scripted(done)
		client.BaseURL, client.APIKey, client.Headers = c.base, c.key, c.custom
		complete(t.Context(), client, testRequest())
		if c.want["content-type"] = "application/json"; !maps.Equal(endpoint.requests[0].Header, c.want) {
			t.Errorf("%s: got %v, want %v", c.base, endpoint.requests[0].Header, c.want)
		}
	}
}

func fullRequest() chat.Request {
	return chat.Request{
		System: "Be <brief>.",
		Messages: []*chat.Message{
			{Role: chat.User, Text: "Time?"},
			{Role: chat.Assistant, Calls: []chat.Call{{ID: "a", Name: "get_time", Arguments: "{}"}}},
			{Role: chat.Tool, CallID: "a", Text: "Noon."},
		},
		Tools: []schema.Function{{Name: "get_time", Description: "Now.", Parameters: []byte(`{"type": "object"}`)}},
		Settings: chat.Settings{
			Temperature: new(0.0), MaxOutputTokens: 50, ToolChoice: "get_time",
			ExtraBody: map[string]json.RawMessage{"stop": []byte(`[ "x" ]`), "stream_options": []byte(" null")},
		},
	}
}

func TestBodies(t *testing.T) {
	for api, want := range map[string]string{
		"chat": `{"model":"m","messages":[{"role":"system","content":"Be <brief>."},{"role":"user","content":"Time?"},` +
			`{"role":"assistant","content":null,"tool_calls":[{"id":"a","type":"function","function":{"name":"get_time","arguments":"{}"}}]},` +
			`{"role":"tool","tool_call_id":"a","content":"Noon."}],` +
			`"tools":[{"type":"function","function":{"name":"get_time","description":"Now.","parameters":{"type":"object"}}}],` +
			`"tool_choice":{"type":"function","function":{"name":"get_time"}},"max_tokens":50,"stream":true,"temperature":0,"stop":["x"]}`,
		"responses": `{"model":"m","instructions":"Be <brief>.","input":[{"type":"message","role":"user","content":"Time?"},` +
			`{"type":"function_call","call_id":"a","name":"get_time","arguments":"{}"},{"type":"function_call_output","call_id":"a","output":"Noon."}],` +
			`"tools":[{"type":"function","name":"get_time","description":"Now.","parameters":{"type":"object"},"strict":false}],` +
			`"tool_choice":{"type":"function","name":"get_time"},"max_output_tokens":50,"reasoning":{"summary":"auto"},` +
			`"stream":true,"store":false,"include":["reasoning.encrypted_content"],"temperature":0,"stop":["x"]}`,
	} {
		if got := bodyOf(t, &Client{BaseURL: testBase, Model: "m", API: api}, fullRequest()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTheLoggedInfoRebuildsTheBody(t *testing.T) {
	for _, api := range []string{"", "responses"} {
		for _, base := range []string{"api.openai.com", "https://h.test/" + testKey + "/v1/?key=hidden-value", "https://h.test/openai/deployments/d?api-version=1"} {
			client, endpoint := scripted(done)
			client.BaseURL, client.API, client.APIKey = base, api, testKey
			info, request := client.Info(), fullRequest()
			request.Messages[1].Calls[0].Echo, request.Messages[1].EchoTo = `{"id":"fc_1","extra_content":"fc_1"}`, info.URL
			complete(t.Context(), client, request)
			rebuilt := bodyOf(t, &Client{BaseURL: info.URL, Model: info.ID, API: info.API}, request)
			if sent := string(endpoint.requests[0].Body); rebuilt != sent || !strings.Contains(sent, "fc_1") {
				t.Errorf("%s:\nsent    %s\nrebuilt %s", base, sent, rebuilt)
			}
		}
	}
}

func TestEchoGoesOnlyToItsEndpoint(t *testing.T) {
	message := readBody("chat", calling(delta(`"reasoning_content":"sealed","tool_calls":[{"id":"a","function":{"name":"f"},"extra_content":{"s":"sealed"}}]`))).Message
	for want, clients := range map[int][]*Client{
		2: {{BaseURL: testBase}, {BaseURL: testBase + "/chat/completions"}},
		0: {{BaseURL: "https://other.test/v1"}, {BaseURL: testBase, API: "responses"}},
	} {
		for _, client := range clients {
			if body := bodyOf(t, client, chat.Request{Messages: []*chat.Message{&message}}); strings.Count(body, "sealed") != want {
				t.Errorf("to %s: %s", client.Info().URL, body)
			}
		}
	}
}

func TestEndpointsGetTheFormsTheyDemand(t *testing.T) {
	request := fullRequest()
	id := "call_" + strings.Repeat("x", 50)
	request.Messages[1].Calls[0].ID, request.Messages[2].CallID = id, id
	for base, want := range map[string]struct{ id, limit string }{
		"api.mistral.ai": {`^[a-zA-Z0-9]{9}$`, "max_tokens"},
		"api.openai.com": {`^.{1,40}$`, "max_completion_tokens"},
		testBase:         {id, "max_tokens"},
	} {
		body := gjson.Parse(bodyOf(t, &Client{BaseURL: base}, request))
		asked, answered := body.Get("messages.2.tool_calls.0.id").Str, body.Get("messages.3.tool_call_id").Str
		if asked != answered || !regexp.MustCompile(want.id).MatchString(asked) || body.Get(want.limit).Int() != 50 {
			t.Errorf("to %s: %s", base, body)
		}
	}
}

func TestAChangedConversationIsEncodedAnew(t *testing.T) {
	client, request := &Client{BaseURL: testBase}, fullRequest()
	bodyOf(t, client, request)
	request.Messages = []*chat.Message{request.Messages[0], {Role: chat.Assistant, Text: "Forked."}}
	if got, want := bodyOf(t, client, request), bodyOf(t, &Client{BaseURL: testBase}, request); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMediaParts(t *testing.T) {
	x := []byte("x")
	for _, c := range []struct {
		api, text string
		media     chat.Media
		want      string
	}{
		{"chat", "See", chat.Media{Kind: chat.Image, MIMEType: "image/png", Data: x}, `[{"type":"text","text":"See"},{"type":"image_url","image_url":{"url":"data:image/png;base64,eA=="}}]`},
		{"chat", "", chat.Media{Kind: chat.Image, URL: "https://h.test/a"}, `[{"type":"image_url","image_url":{"url":"https://h.test/a"}}]`},
		{"chat", "", chat.Media{Kind: chat.Audio, MIMEType: "audio/mpeg", Data: x}, `[{"type":"input_audio","input_audio":{"data":"eA==","format":"mp3"}}]`},
		{"chat", "", chat.Media{Kind: chat.File, Name: "a.pdf", MIMEType: "application/pdf", Data: x}, `[{"type":"file","file":{"filename":"a.pdf","file_data":"data:application/pdf;base64,eA=="}}]`},
		{"chat", "See", chat.Media{Kind: chat.Video, Data: x}, `"See"`},
		{"responses", "See", chat.Media{Kind: chat.Image, URL: "https://h.test/a"}, `[{"type":"input_text","text":"See"},{"type":"input_image","image_url":"https://h.test/a","detail":"auto"}]`},
		{"responses", "", chat.Media{Kind: chat.File, URL: "https://h.test/a"}, `[{"type":"input_file","file_url":"https://h.test/a"}]`},
		{"responses", "", chat.Media{Kind: chat.File, Name: "a.pdf", MIMEType: "application/pdf", Data: x}, `[{"type":"input_file","filename":"a.pdf","file_data":"data:application/pdf;base64,eA=="}]`},
	} {
		request := chat.Request{Messages: []*chat.Message{{Role: chat.User, Text: c.text, Media: []chat.Media{c.media}}}}
		body := bodyOf(t, &Client{BaseURL: testBase, API: c.api}, request)
		if got := gjson.Get(body, "messages.0.content").Raw + gjson.Get(body, "input.0.content").Raw; got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
