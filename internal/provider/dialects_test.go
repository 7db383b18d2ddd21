package provider

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"loupe/core/chat"
	"loupe/internal/project"
)

const googleHost = "https://generativelanguage.googleapis.com"

func TestABaseURLMayBePastedInAnyForm(t *testing.T) {
	const generate = "/v1beta/models/m:streamGenerateContent?alt=sse"
	for _, c := range []struct{ api, base, want string }{
		{"anthropic", "api.anthropic.com", "https://api.anthropic.com/v1/messages"},
		{"anthropic", "https://h.test/v1/messages/", "https://h.test/v1/messages"},
		{"anthropic", "https://h.test/messages", "https://h.test/messages"},
		{"anthropic", "https://api.deepseek.com/anthropic", "https://api.deepseek.com/anthropic/v1/messages"},
		{"gemini", googleHost, googleHost + generate},
		{"gemini", googleHost + "/v1beta/openai/", googleHost + generate},
		{"gemini", googleHost + "/v1beta/models/other:generateContent?alt=sse&key=planted-1", googleHost + generate},
		{"chat", googleHost + "/v1beta", googleHost + "/v1beta/openai/chat/completions"},
		{"chat", googleHost, googleHost + "/v1beta/openai/chat/completions"},
	} {
		info := script(c.api, c.base).Info()
		if again := script(c.api, info.URL).Info(); info.URL != c.want || again != info {
			t.Errorf("%s gives %s and then %s, want %s", c.base, info.URL, again.URL, c.want)
		}
	}
	for id, want := range map[string]string{"models/m": "m", "../x?y#z": "..%2Fx%3Fy%23z"} {
		model, _ := New(&project.Model{API: "gemini", BaseURL: "h.test", ID: id}, Access{})
		if got := model.Info().URL; got != "https://h.test/v1beta/models/"+want+":streamGenerateContent?alt=sse" {
			t.Errorf("%s is asked at %s", id, got)
		}
	}
}

func TestEachAPIHasItsHeaders(t *testing.T) {
	const version, direct = "anthropic-version", "anthropic-dangerous-direct-browser-access"
	for logged, want := range map[chat.ModelInfo]map[string]string{
		{API: "anthropic", URL: "https://h.test/v1"}:                    {"x-api-key": "$KEY", version: "2023-06-01", direct: "true"},
		{API: "chat", URL: "https://api.anthropic.com/v1"}:              {"authorization": "Bearer $KEY", version: "2023-06-01", direct: "true"},
		{API: "gemini", URL: googleHost}:                                {"x-goog-api-key": "$KEY"},
		{API: "responses", URL: "https://r.openai.azure.com/openai/v1"}: {"api-key": "$KEY"},
	} {
		if got := Headers(logged); !maps.Equal(got, want) {
			t.Errorf("%+v gets %v", logged, got)
		}
	}
}

func TestRepliesThatAreNoAnswer(t *testing.T) {
	const (
		opening = `{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"a","name":"tide","input":{}}}`
		half    = `{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"po"}}`
	)
	stop := func(members string) string { return `{"type":"message_delta","delta":{"stop_reason":` + members + `}}` }
	finish := func(members string) answer { return stream(`{"candidates":[{"finishReason":` + members + `}]}`) }
	for _, c := range []struct {
		api   string
		given answer
		want  string
	}{
		{"anthropic", answer{401, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key test-key"}}`}, "invalid x-api-key [secret]"},
		{"anthropic", stream(opening, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), "Overloaded"},
		{"anthropic", stream(opening, half), "stream ended before"},
		{"anthropic", stream(opening, half, stop(`"max_tokens"`)), "inside the arguments of tide"},
		{"anthropic", stream(opening, stop(`"max_tokens"`)), "inside the arguments of tide"},
		{"anthropic", stream(opening, stop(`"refusal","stop_details":{"explanation":"Not that."}`)), "Not that."},
		{"anthropic", stream(opening, stop(`"schema_enforcement_failed"`)), "nothing ran"},
		{"anthropic", hello, "choice of API"},
		{"gemini", answer{400, `[{"error":{"code":400,"message":"API key not valid."}}]`}, "API key not valid."},
		{"gemini", stream(`{"promptFeedback":{"blockReason":"JAILBREAK"}}`), "blocked the prompt (JAILBREAK)"},
		{"gemini", stream(`{"candidates":[{"content":{"parts":[{"functionCall":{"name":"tide"}}]}}]}`), "stream ended before"},
		{"gemini", finish(`"SPII"`), "content filter"},
		{"gemini", finish(`"MAX_TOKENS"`), "output limit"},
		{"gemini", finish(`"MALFORMED_FUNCTION_CALL","finishMessage":"print(tide("`), `"MALFORMED_FUNCTION_CALL" print(tide(`},
		{"gemini", hello, "choice of API"},
	} {
		model := script(c.api, "h.test", c.given)
		if _, err := model.ask(t, request); !strings.Contains(fmt.Sprint(err), c.want) || len(model.sent) != 1 {
			t.Errorf("%s: got %v after %d requests, want %q", c.given.body, err, len(model.sent), c.want)
		}
	}
}

func TestCallsKeepTheirArguments(t *testing.T) {
	const large = `{"id":9007199254740993}`
	repeated := `{"candidates":[{"content":{"parts":[{"text":"So"},{"functionCall":{"name":"f","args":` + large + `}}]}}]}`
	for api, given := range map[string]answer{
		"anthropic": {200, `{"type":"message","stop_reason":"tool_use","content":[{"type":"tool_use","name":"f","input":` + large + `},
			{"type":"tool_use","name":"f","input":` + large + `},{"type":"tool_use","name":"g","input":{}}]}`},
		"gemini": stream(repeated, repeated, `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"g"}}]},"finishReason":"STOP"}]}`),
	} {
		reply, err := script(api, "h.test", given).ask(t, request)
		if got := fmt.Sprint(reply.Message.Calls); got != "[{ f "+large+" } { f "+large+" } { g {} }]" {
			t.Errorf("%s: got %s: %v", api, got, err)
		}
	}
}

func TestUsageCountsCachedAndThinkingTokens(t *testing.T) {
	const said = `{"choices":[{"message":{"content":"Hi"}}],"usage":`
	want := chat.Usage{Input: 30, Output: 9, Cached: 20, Reasoning: 5}
	for _, c := range [][2]string{
		{"chat", said + `{"prompt_tokens":30,"completion_tokens":4,"total_tokens":39,"prompt_tokens_details":{"cached_tokens":20}}}`},
		{"chat", said + `{"prompt_tokens":30,"completion_tokens":9,"total_tokens":39,"prompt_cache_hit_tokens":20,"completion_tokens_details":{"reasoning_tokens":5}}}`},
		{"responses", `{"output":[],"usage":{"input_tokens":30,"output_tokens":9,"input_tokens_details":{"cached_tokens":20},"output_tokens_details":{"reasoning_tokens":5}}}`},
		{"anthropic", `{"type":"message","stop_reason":"end_turn","usage":{"input_tokens":4,"cache_creation_input_tokens":6,"cache_read_input_tokens":20,
			"output_tokens":9,"output_tokens_details":{"thinking_tokens":5}}}`},
		{"gemini", `{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":30,"cachedContentTokenCount":20,"candidatesTokenCount":4,"thoughtsTokenCount":5}}`},
	} {
		if reply, err := script(c[0], "h.test", answer{200, c[1]}).ask(t, request); reply.Usage != want {
			t.Errorf("%s gives %+v: %v", c[1], reply.Usage, err)
		}
	}
}

func TestSettingsGoInEachAPIsWords(t *testing.T) {
	asked := with(after(played), `{"temperature":0.5,"tool_choice":"required","extra_body":{"reasoning_effort":"high","top_p":0.9,"max_completion_tokens":70}}`)
	script("chat", "h.test").expect(t, asked, "reasoning_effort", `"high"`, "max_completion_tokens", "70")
	script("responses", "h.test").expect(t, asked, "reasoning_effort", "", "reasoning", `{"effort":"high","summary":"auto"}`, "max_output_tokens", "70")
	script("anthropic", "h.test").expect(t, asked, "reasoning_effort", "", "output_config", `{"effort":"high"}`, "thinking.type", `"adaptive"`,
		"tool_choice", `{"type":"any"}`, "max_tokens", "70", "temperature", "0.5", "top_p", "0.9")
	script("gemini", "h.test").expect(t, asked, "@keys", `["contents","tools","toolConfig","generationConfig"]`, "toolConfig.functionCallingConfig", `{"mode":"ANY"}`,
		"generationConfig", `{"temperature":0.5,"maxOutputTokens":70,"topP":0.9,"thinkingConfig":{"thinkingLevel":"HIGH","includeThoughts":true}}`)

	anyJSON := with(request, `{"extra_body":{"response_format":{"type":"json_object"}}}`)
	script("responses", "h.test").expect(t, anyJSON, "text", `{"format":{"type":"json_object"}}`)
	script("anthropic", "h.test").expect(t, anyJSON, "system", `"Give your final answer as a JSON object alone."`, "response_format", "")
	script("gemini", "h.test").expect(t, anyJSON, "generationConfig.responseMimeType", `"application/json"`)

	script("responses", "h.test").expect(t, with(request, `{"extra_body":{"reasoning":{"effort":"low","summary":null}}}`), "reasoning", `{"effort":"low"}`)
	script("anthropic", "h.test").expect(t, with(after(played), `{"extra_body":{"parallel_tool_calls":false,"thinking":{"type":"enabled","budget_tokens":40000}}}`),
		"tool_choice", `{"type":"auto","disable_parallel_tool_use":true}`, "parallel_tool_calls", "", "max_tokens", "44096")
	script("gemini", "h.test").expect(t, with(request, `{"temperature":0,"extra_body":{"generationConfig":{"thinkingConfig":{"thinkingBudget":9}}}}`),
		"generationConfig", `{"temperature":0,"thinkingConfig":{"includeThoughts":true,"thinkingBudget":9}}`)
}

func TestAnOutputSchemaGoesInEachAPIsForm(t *testing.T) {
	const (
		open   = `{"type":"object","properties":{"n":{"type":"integer"}}}`
		closed = `{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"],"additionalProperties":false}`
		aMap   = `{"type":"object","additionalProperties":{"type":"integer"}}`
	)
	asked := after(played)
	asked.OutputSchema = open
	script("chat", "h.test").expect(t, asked, "response_format", `{"type":"json_schema","json_schema":{"name":"answer","schema":`+open+`,"strict":false}}`, "tools.#", "1")
	local := script("chat", "localhost:11434/v1")
	local.expect(t, asked, "response_format", "", "messages.0.content", fmt.Sprintf("%q", "Give your final answer as JSON alone, which must fit this JSON Schema:\n"+open))
	local.expect(t, with(asked, `{"tool_choice":"none"}`), "response_format.json_schema.schema", open, "messages.0.role", `"user"`)
	asked.OutputSchema = closed
	script("responses", "h.test").expect(t, asked, "text.format", `{"type":"json_schema","name":"answer","schema":`+closed+`,"strict":true}`)
	asked.OutputSchema = aMap
	script("anthropic", "h.test").expect(t, asked, "output_config.format.schema", aMap)
}

func TestAttachments(t *testing.T) {
	attached := func(media chat.Media) chat.Request {
		return chat.Request{Messages: []*chat.Message{{Role: chat.User, Media: []chat.Media{media}}}}
	}
	claude, gemini := script("anthropic", "h.test"), script("gemini", "h.test")
	inURL := attached(chat.Media{Kind: chat.Image, URL: "data:image/png;base64,UE5H"})
	claude.expect(t, inURL, "messages.0.content", `[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"UE5H"}}]`)
	gemini.expect(t, inURL, "contents.0.parts", `[{"inlineData":{"mimeType":"image/png","data":"UE5H"}}]`)
	linked := attached(chat.Media{Kind: chat.Image, URL: "https://h.test/a.png"})
	claude.expect(t, linked, "messages.0.content.0.source", `{"type":"url","url":"https://h.test/a.png"}`)
	gemini.expect(t, linked, "contents.0.parts.0.fileData.fileUri", `"https://h.test/a.png"`)
	claude.expect(t, attached(chat.Media{Kind: chat.File, MIMEType: "text/csv", Data: []byte("a,b")}),
		"messages.0.content.0.source", `{"type":"text","media_type":"text/plain","data":"a,b"}`)
	for want, media := range map[string]chat.Media{"no audio": {Kind: chat.Audio}, `"a.zip" is neither`: {Kind: chat.File, Name: "a.zip", Data: []byte{0xff}}} {
		if _, err := claude.Body(attached(media)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGeminiGetsEachResultAsAnObjectInTheOrderOfTheCalls(t *testing.T) {
	asked := after(played)
	asked.Messages[2], asked.Messages[3] = asked.Messages[3], asked.Messages[2]
	asked.Messages[2].Text, asked.Messages[3].Text = `{"id":9007199254740993}`, `{"high": 6}`
	script("gemini", "h.test").expect(t, asked, "contents.2.parts.#.functionResponse.response", `[{"high":6},{"output":"{\"id\":9007199254740993}"}]`)
}

func TestModelsAndEmbeddings(t *testing.T) {
	stuck := script("chat", "api.anthropic.com", answer{200, `{"data":[{"id":"a"}],"has_more":true,"last_id":"a"}`})
	if ids, err := stuck.Models(t.Context()); fmt.Sprint(ids) != "[a]" || len(stuck.sent) != 2 || !strings.HasSuffix(stuck.sent[1].URL, "/v1/models?after_id=a") {
		t.Errorf("got %v after %v: %v", ids, stuck.sent, err)
	}
	google := script("gemini", googleHost, answer{200, `{"embeddings":[{"values":[1,2]}],"models":[
		{"name":"models/a","supportedGenerationMethods":["generateContent"]},{"name":"models/e","supportedGenerationMethods":["embedContent"]}]}`})
	if ids, err := google.Models(t.Context()); fmt.Sprint(ids) != "[a]" {
		t.Errorf("got %v: %v", ids, err)
	}
	vectors, err := Embedder(&project.Model{API: "gemini", BaseURL: googleHost, EmbeddingModel: "e"}, Access{Fetch: google.fetch}).Embed(t.Context(), []string{"Hi"})
	if sent := google.sent[1]; fmt.Sprint(vectors) != "[[1 2]]" || sent.URL != googleHost+"/v1beta/models/e:batchEmbedContents" ||
		string(sent.Body) != `{"requests":[{"model":"models/e","content":{"parts":[{"text":"Hi"}]}}]}` {
		t.Errorf("got %v for %s %s: %v", vectors, sent.URL, sent.Body, err)
	}
}
