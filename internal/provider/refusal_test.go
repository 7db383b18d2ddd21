package provider

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

func refusal(words string) answer {
	return answer{400, `{"error":{"message":` + string(jsonutil.Must(words)) + `}}`}
}

func TestARefusedRequestIsPutAnotherWayAndTheLogCanRebuildIt(t *testing.T) {
	const (
		forced     = `{"tool_choice":"tide"}`
		structured = `{"output_schema":"{\"type\":\"object\"}"}`
		signed     = `{"extra_content":{"google":{"thought_signature":"s"}},"native":{"thinking":[{"block":{"type":"thinking"}}]}}`
	)
	for _, c := range []struct{ api, settings, said, path, want string }{
		{"chat", forced, "Thinking mode does not support this tool_choice", "tool_choice", `"auto"`},
		{"chat", `{"extra_body":{"tool_choice":"required"}}`, "deepseek-reasoner does not support this tool_choice", "tool_choice", `"auto"`},
		{"anthropic", forced, "Thinking may not be enabled when tool_choice forces tool use.", "tool_choice", `{"type":"auto"}`},
		{"chat", structured, "This response_format type is unavailable now", "[response_format,messages.0.role]", `["system"]`},
		{"chat", structured, "json mode cannot be combined with tool/function calling", "response_format", ""},
		{"responses", structured, "Invalid parameter: 'text.format' of type 'json_schema' is not supported", "text", ""},
		{"anthropic", structured, "'m' does not support output format.", "output_config", ""},
		{"gemini", structured, "Function calling with a response mime type: 'application/json' is unsupported", "generationConfig.responseMimeType", ""},
		{"chat", `{}`, "Function call is missing a thought_signature", "messages.1.tool_calls.0.extra_content|@keys", `["google"]`},
		{"chat", `{}`, "The `reasoning_content` in the thinking mode must be passed back to the API.", "messages.1.reasoning_content", `""`},
		{"responses", `{"extra_body":{"reasoning_effort":"low"}}`, "Your organization must be verified to generate reasoning summaries.", "reasoning", `{"effort":"low"}`},
		{"anthropic", `{}`, "Invalid `signature` in `thinking` block. The block is bound to a different conversation.", "messages.1.content.0.type", `"tool_use"`},
		{"anthropic", `{"extra_body":{"thinking":{"type":"enabled"}}}`, "Expected `thinking` or `redacted_thinking`, but found `tool_use`.", "thinking", ""},
		{"anthropic", `{"temperature":0}`, "`temperature` is deprecated for this model.", "temperature", ""},
		{"anthropic", `{}`, "max_tokens: 32000 > 8192, which is the maximum allowed", "max_tokens", "4096"},
		{"gemini", `{}`, "Corrupted thought signature.", "contents.1.parts.0.thoughtSignature", `"skip_thought_signature_validator"`},
		{"gemini", `{}`, "Thinking is not enabled for models/m", "generationConfig", ""},
		{"gemini", `{"extra_body":{"thinking":{}}}`, `Invalid JSON payload received. Unknown name "thinking"`, "[thinking,generationConfig.thinkingConfig.includeThoughts]", "[true]"},
	} {
		model, turn := script(c.api, "h.test", refusal(c.said), greetings[c.api]), played
		if turn.Calls = []chat.Call{{ID: "a", Name: "tide", Echo: signed}}; c.api != "chat" {
			turn.Echo, turn.EchoTo = signed, model.Info().URL
		}
		asked := with(after(turn), c.settings)
		if _, err := model.ask(t, asked); err != nil || len(model.notices) != 1 {
			t.Errorf("%s: got %v with %v", c.said, err, model.notices)
			continue
		}
		asked = with(asked, `{"extra_body":`+string(jsonutil.Must(model.notices[0].Changed))+`}`)
		model.expect(t, asked, c.path, c.want, "@this", string(model.sent[1].Body))
		if sent := string(model.sent[1].Body); strings.Contains(sent, "loupe:") || c.settings == structured && !strings.Contains(sent, "must fit this JSON Schema") {
			t.Errorf("%s: sent %s", c.said, sent)
		}
	}
}

func TestAServerWhereASchemaStopsCallsIsKnownOnAnyPort(t *testing.T) {
	for fingerprint, requests := range map[string]int{"b9222-3c585b3": 2, "fp_ollama": 2, "fp_44709d6fcb": 1} {
		model := script("chat", "h.test", stream(`{"choices":[{"delta":{"content":"{}"},"finish_reason":"stop"}],"system_fingerprint":"`+fingerprint+`"}`))
		reply, err := model.ask(t, with(after(played), `{"output_schema":"{}"}`))
		if sentSchema := strings.Contains(string(model.sent[len(model.sent)-1].Body), "response_format"); reply.Message.Text != "{}" || len(model.sent) != requests || sentSchema != (requests == 1) {
			t.Errorf("%s: got %+v, %v after %d requests", fingerprint, reply, err, len(model.sent))
		}
	}
}

func TestUnforcingLeavesOtherChoicesAlone(t *testing.T) {
	for _, choice := range []string{"none", "misspelt"} {
		model := script("chat", "h.test", refusal("Invalid value for 'tool_choice'"))
		if _, err := model.ask(t, with(after(played), `{"tool_choice":"`+choice+`"}`)); err == nil || len(model.sent) != 1 {
			t.Errorf("%s: got %v after %d requests", choice, err, len(model.sent))
		}
	}
}

func TestNoFieldIsChangedBackAndForth(t *testing.T) {
	model := script("chat", "h.test", refusal("Unrecognized request argument: reasoning_effort"))
	if _, err := model.ask(t, with(after(played), `{"extra_body":{"reasoning_effort":"low"}}`)); err == nil || len(model.sent) > 3 {
		t.Errorf("got %v after %d requests", err, len(model.sent))
	}
}

func TestARetryDoesNotHideTheFirstRefusal(t *testing.T) {
	model := script("chat", "h.test", refusal("Tools with reasoning_effort need /v1/responses."), refusal("'none' is not supported."))
	_, err := model.ask(t, after(played))
	if said := fmt.Sprint(err); !strings.Contains(said, "need /v1/responses") || !strings.Contains(said, "'none' is not supported") {
		t.Errorf("got %v", err)
	}
}

func TestAWaitIsReadFromTheBody(t *testing.T) {
	for body, want := range map[string]time.Duration{
		`{"error":{"message":"Please retry in 33.5s.","details":[{"retryDelay": "34s"}]}}`: 34 * time.Second,
		`{"error":{"message":"Please try again in 6.5s. Visit"}}`:                          6500 * time.Millisecond,
		`{"error":{"message":"Please try again in 820ms."}}`:                               820 * time.Millisecond,
		`{"error":{"message":"Please try again in 0m12.5s."}}`:                             12500 * time.Millisecond,
		`{"error":{"message":"Please retry after 26 seconds."}}`:                           26 * time.Second,
		`{"error":{"message":"Try again in 1 minute"}}`:                                    time.Minute,
		`{"error":{"metadata":{"retry_after_seconds":9}}}`:                                 9 * time.Second,
		`{"retry_after_ms":1500}`:                                                          1500 * time.Millisecond,
	} {
		synctest.Test(t, func(t *testing.T) {
			model := script("chat", "h.test", answer{429, body}, hello)
			if _, err := model.ask(t, request); err != nil || model.notices[0].Wait != want {
				t.Errorf("%s: got %v with %v", body, err, model.notices)
			}
		})
	}
	model := script("chat", "h.test", answer{429, "Please try again in 2h7m12s."})
	if _, err := model.ask(t, request); !strings.Contains(fmt.Sprint(err), "a wait of 2h7m12s") || len(model.sent) != 1 {
		t.Errorf("got %v after %d requests", err, len(model.sent))
	}
}

func TestAPromptThatTheServerCutIsNoticed(t *testing.T) {
	const ollama = "localhost:11434/v1"
	for _, c := range []struct {
		base, fingerprint string
		words, read       int
		cut               bool
	}{
		{ollama, "", 5000, 4096, true},
		{ollama, "", 9000, 2050, true},
		{ollama, "", 9000, 40, true},
		{"h.test", "fp_ollama", 5000, 4095, true},
		{"h.test", "", 9000, 4096, true},
		{ollama, "", 5000, 4700, false},
		{ollama, "", 3000, 4096, false},
		{ollama, "", 300, 10, false},
		{"h.test", "", 5000, 4096, false},
		{"h.test", "", 9000, 10, false},
	} {
		model := script("chat", c.base, answer{200, fmt.Sprintf(
			`{"system_fingerprint":%q,"choices":[{"message":{"content":"Hi"}}],"usage":{"prompt_tokens":%d}}`, c.fingerprint, c.read)})
		_, err := model.ask(t, chat.Request{System: strings.Repeat("sea ", c.words), Messages: request.Messages})
		if err != nil || strings.Contains(fmt.Sprint(model.notices), "OLLAMA_CONTEXT_LENGTH") != c.cut {
			t.Errorf("%+v: got %v with %v", c, err, model.notices)
		}
	}
}
