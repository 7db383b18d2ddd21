package provider

import (
	"strings"
	"testing"

	"loupe/core/chat"
	"loupe/internal/endpoint"
)

// sealedTurns are a call from each kind of model, with what only that model may get back.
var sealedTurns = []struct{ api, base, body string }{
	{"anthropic", "api.anthropic.com", `{"type":"message","content":[{"type":"thinking","thinking":"Hm","signature":"SEALED"},{"type":"tool_use","id":"a","name":"tide","input":{}}]}`},
	{"gemini", googleHost, `{"candidates":[{"content":{"parts":[{"functionCall":{"id":"a","name":"tide"},"thoughtSignature":"SEALED"}]}}]}`},
	{"responses", "api.openai.com", `{"output":[{"type":"reasoning","encrypted_content":"SEALED"},{"type":"function_call","call_id":"a","name":"tide"}]}`},
	{"chat", googleHost, `{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"tide"},"extra_content":{"google":{"thought_signature":"SEALED"}}}]}}]}`},
	{"chat", "api.deepseek.com", `{"choices":[{"message":{"reasoning_content":"SEALED","tool_calls":[{"id":"a","function":{"name":"tide"}}]}}]}`},
	{"chat", "api.mistral.ai", `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"SEALED"}]}],"tool_calls":[{"id":"a","function":{"name":"tide"}}]}}]}`},
}

func TestAConversationForksFromAnyProviderToAnyOther(t *testing.T) {
	for _, from := range sealedTurns {
		reply, err := script(from.api, from.base, answer{200, from.body}).ask(t, request)
		if err != nil {
			t.Fatal(err)
		}
		for _, to := range sealedTurns {
			body, err := script(to.api, to.base).Body(after(reply.Message))
			has := func(text string) bool { return strings.Contains(string(body), text) }
			if err != nil || !has("At six.") || has("SEALED") != (from == to) ||
				has("skip_thought_signature_validator") != (to.base == googleHost && from != to) || has("reasoning_content") != endpoint.ServiceAt(to.base).NeedsReasoning {
				t.Errorf("from %s at %s, %s at %s gets %s: %v", from.api, from.base, to.api, to.base, body, err)
			}
		}
	}
}

func TestCallsThatAPersonMadeGetWhatEachProviderDemands(t *testing.T) {
	const placeholder = `["skip_thought_signature_validator"]`
	asked := after(played)
	script("gemini", "h.test").expect(t, asked, "contents.1.parts.#.thoughtSignature", placeholder,
		"contents.1.parts.#.functionCall", `[{"name":"tide","args":{"port":"Leith"}},{"name":"tide","args":{}}]`)
	script("chat", googleHost).expect(t, asked, "messages.1.tool_calls.#.extra_content.google.thought_signature", placeholder)
	script("chat", "api.deepseek.com").expect(t, asked, "messages.1.reasoning_content", `""`)
	const ids = `["245587a66","b"]`
	script("anthropic", "h.test").expect(t, asked, "messages.1.content.#.id", ids, "messages.2.content.#.tool_use_id", ids)
}

func TestEmptyAndMisplacedMessagesAreFitted(t *testing.T) {
	asked := chat.Request{Messages: []*chat.Message{request.Messages[0], {Role: chat.Assistant}, {Role: chat.System, Text: "Answer."}}}
	script("chat", "api.mistral.ai").expect(t, asked, "messages.1.content", `"(No answer.)"`)
	script("anthropic", "h.test").expect(t, asked, "messages", `[{"role":"user","content":[{"type":"text","text":"Hi"},{"type":"text","text":"Answer."}]}]`)
	script("gemini", "h.test").expect(t, asked, "contents.#.role", `["user","user"]`)
}

func TestMistralGetsItsThinkingBackAndNoOneElses(t *testing.T) {
	piece := func(text string) string {
		return `{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"` + text + `"}]}]}}]}`
	}
	mistral := script("chat", "api.mistral.ai", stream(piece("Six, "), piece("surely."), `{"choices":[{"delta":{"content":"Six."},"finish_reason":"stop"}]}`))
	reply, _ := mistral.ask(t, request)
	mistral.expect(t, after(reply.Message), "messages.1",
		`{"role":"assistant","content":[{"type":"thinking","thinking":[{"type":"text","text":"Six, surely."}]},{"type":"text","text":"Six."}]}`)
	imported := chat.Message{Role: chat.Assistant, Text: "Six.", Echo: `{"reasoning_content":"Hm"}`, EchoTo: mistral.Info().URL}
	mistral.expect(t, after(imported), "messages.1", `{"role":"assistant","content":"Six."}`)
}

func TestAnEditedAnswerKeepsItsCharactersWhole(t *testing.T) {
	claude := script("anthropic", "h.test", answer{200, `{"type":"message","content":[{"type":"text","text":"A"},{"type":"thinking","thinking":"Hm","signature":"s"},{"type":"text","text":"B"}]}`})
	reply, _ := claude.ask(t, request)
	claude.expect(t, after(reply.Message), "messages.1.content.#.type", `["text","thinking","text"]`)
	reply.Message.Text = "潮"
	claude.expect(t, after(reply.Message), "messages.1.content.#.text", `["潮"]`)
}
