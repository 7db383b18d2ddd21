package openai

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"loupe/core/chat"
)

const (
	oslo = `{"city":"Oslo"}`
	lima = `{"city":"Lima"}`
	both = "a:get_weather" + oslo + " b:get_weather" + lima
)

var callCases = []replyCase{
	{"first index is not 0", calling(callChunk(1, "a", "get_weather", ""), callChunk(1, "", "", oslo)), "a:get_weather" + oslo},
	{"name on every fragment", calling(callChunk(0, "a", "get_weather", `{"city":`), callChunk(0, "a", "get_weather", `"Oslo"}`)), "a:get_weather" + oslo},
	{"name in pieces", calling(callChunk(0, "a", "get_", ""), callChunk(0, "", "weather", ""), callChunk(0, "", "", oslo)), "a:get_weather" + oslo},
	{"name last", calling(callChunk(0, "a", "", oslo), callChunk(1, "b", "", lima), callChunk(0, "", "get_weather", ""), callChunk(1, "", "get_weather", "")), both},
	{"name last with no index", calling(callChunk(-1, "a", "", oslo), callChunk(-1, "a", "get_weather", ""), callChunk(-1, "b", "", lima), callChunk(-1, "b", "get_weather", "")), both},
	{"id first", calling(callChunk(0, "a", "", ""), callChunk(0, "", "get_weather", oslo), callChunk(1, "b", "", ""), callChunk(1, "", "get_weather", lima)), both},
	{"id last", calling(callChunk(0, "", "get_weather", oslo), callChunk(0, "a", "", "")), "a:get_weather" + oslo},
	{"new id on every fragment", calling(callChunk(0, "a", "get_weather", ""), callChunk(0, "x", "", `{"city":`), callChunk(0, "y", "", `"Oslo"}`)), "a:get_weather" + oslo},
	{"new id and the name on every fragment", calling(callChunk(0, "a", "f", ""), callChunk(0, "x", "f", `{"a":`), callChunk(0, "y", "f", `{"b":1}`), callChunk(0, "z", "f", `}`)), `a:f{"a":{"b":1}}`},
	{"one id for all", calling(callChunk(0, "a", "f", ""), callChunk(1, "a", "f", ""), callChunk(0, "a", "", oslo), callChunk(1, "a", "", lima)), "a:f" + oslo + " a:f" + lima},
	{"neither id nor index", calling(callChunk(-1, "", "f", oslo), callChunk(-1, "", "f", lima)), ":f" + oslo + " :f" + lima},
	{"same call twice under two ids", calling(callChunk(0, "a", "f", oslo), callChunk(0, "b", "f", oslo)), "a:f" + oslo + " b:f" + oslo},
	{"two names with no arguments between", calling(callChunk(0, "", "get_time", ""), callChunk(0, "", "get_weather", ""), callChunk(0, "", "", oslo)), ":get_time{} :get_weather" + oslo},
	{"interleaved by id alone", calling(callChunk(-1, "a", "get_weather", `{"city":`), callChunk(-1, "b", "get_weather", `{"city":`), callChunk(-1, "a", "", `"Oslo"}`), callChunk(-1, "b", "", `"Lima"}`)), both},
	{"arguments one index behind", calling(callChunk(2, "a", "get_weather", ""), callChunk(1, "", "", oslo), callChunk(3, "b", "get_weather", ""), callChunk(2, "", "", `{"city":`), callChunk(2, "", "", `"Lima"}`)), both},
	{"a new index on every fragment", calling(callChunk(0, "a", "f", ""), callChunk(1, "", "", `{"a":`), callChunk(2, "", "", `{}`), callChunk(3, "", "", `}`)), `a:f{"a":{}}`},
	{"placeholder first", calling(callChunk(0, "a", "f", "{}"), callChunk(0, "", "", oslo)), "a:f" + oslo},
	{"placeholder last", calling(callChunk(0, "a", "f", oslo), callChunk(0, "", "", "{}")), "a:f" + oslo},
	{"whole call again, spaced differently", calling(callChunk(0, "a", "f", `{"city": "Oslo"}`), callChunk(0, "a", "f", oslo)), `a:f{"city": "Oslo"}`},
	{"cumulative arguments", calling(callChunk(0, "a", "f", `{"ci`), callChunk(0, "", "", `{"city":"O`), callChunk(0, "", "", oslo)), "a:f" + oslo},
	{"nested object is not cumulative", calling(callChunk(0, "a", "f", `{"a":`), callChunk(0, "", "", `{"a":1}`), callChunk(0, "", "", `}`)), `a:f{"a":{"a":1}}`},
	{"cut inside what looks cumulative", events(callChunk(0, "a", "f", `{"a":`), callChunk(0, "", "", `{"a":1}`), finish("length")), "error: length"},
	{"two different objects stay broken", calling(callChunk(0, "a", "f", oslo), callChunk(0, "", "", lima)), "a:f" + oslo + lima},
	{"call that is never filled in", calling(callChunk(0, "a", "f", oslo), callChunk(1, "b", "", "")), "a:f" + oslo},
	{"null arguments", calling(delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":null}}]`)), "a:f{}"},
	{"flat call with a numeric id", calling(delta(`"tool_calls":[{"id":7,"name":"f","arguments":{"n":9007199254740993}}]`)), `7:f{"n":9007199254740993}`},
	{"older function_call", calling(delta(`"function_call":{"name":"f","arguments":"{"}`), delta(`"function_call":{"arguments":"}"}`)), ":f{}"},
	{"both forms at once", calling(delta(`"function_call":{"name":"f","arguments":"{}"},"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]`)), "a:f{}"},
	{"calls in a second choice", `{"choices":[{"index":0,"message":{"content":"Hm."}},{"index":1,"message":{"tool_calls":[{"id":"a","function":{"name":"f"}}]},"finish_reason":"tool_calls"}]}`, "Hm. a:f{}"},
	{"calls only in a closing message", events(say("Hm."), `{"choices":[{"delta":{},"message":{"content":"Hm.","tool_calls":[{"id":"a","function":{"name":"f"}}]},"finish_reason":"stop"}]}`), "Hm. a:f{}"},
	{"finish reason after each call", events(callChunk(0, "a", "get_weather", oslo), finish("tool_calls"), callChunk(1, "b", "get_weather", lima), finish("stop")), both},
	{"surrogate pair across fragments", calling(delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{\"s\":\"\ud83d"}}]`), delta(`"tool_calls":[{"function":{"arguments":"\ude00\"}"}}]`)), `a:f{"s":"😀"}`},
}

var hi = events(say("Hi"))

var streamCases = []replyCase{
	{"byte order mark", "\uFEFF" + hi + events("[DONE]"), "Hi"},
	{"byte order mark before a whole reply", "\n\uFEFF \n" + `{"choices":[{"message":{"content":"Hi"}}]}`, "Hi"},
	{"bare CR", strings.ReplaceAll(hi+hi+events("[DONE]"), "\n", "\r"), "HiHi"},
	{"no blank lines", strings.ReplaceAll(hi+hi+events("[DONE]"), "\n\n", "\n"), "HiHi"},
	{"no last line break", hi + "data: " + finish("stop"), "Hi"},
	{"data over several lines", "data: {\"choices\":\r\ndata: [{\"delta\":{\"content\":\"Hi\"}}]}\r\n\r\ndata: [DONE]\r\n\r\n", "Hi"},
	{"keep-alives", "event: ping\ndata: {\"type\":\"ping\"}\n\nid: 1\nretry: 5\n\n" + events("keep-alive", "null", "{}", ": ping") + hi + events("[DONE]"), "Hi"},
	{"wrapped twice", "data: " + hi + "data: data: [DONE]\n\n", "Hi"},
	{"one event a line", say("Hi") + "\n" + say("!") + "\n" + finish("stop") + "\n", "Hi!"},
	{"after the end marker", hi + events("[DONE]", say("more")), "Hi"},
	{"escapes", events(say("a"), say("\"\\\n"), delta(`"content":"\u00e9\/"`), say("é😀"), say(""), "[DONE]"), "a\"\\\né/é😀"},
	{"surrogate pair across chunks", events(say("a"), delta(`"content":"\ud83d"`), delta(`"content":"\uDE00"`), say(`\ud83d`), "[DONE]"), `a😀\ud83d`},
	{"invalid UTF-8", events(say("a"), delta("\"content\":\"\xff\""), "[DONE]"), "a\uFFFD"},
	{"text that imitates the next member", events(say("a"), delta(`"content":"b","reasoning":"c"`), "[DONE]"), "(c) ab"},
	{"reasoning under two names", events(delta(`"reasoning":"a","reasoning_content":"a"`), delta(`"reasoning":"b","reasoning_content":"b"`), say("Hi"), "[DONE]"), "(ab) Hi"},
	{"refusal", events(delta(`"content":null,"refusal":"No."`), finish("stop")), "No."},
	{"growing message beside the deltas", events(`{"choices":[{"delta":{"content":"a"},"message":{"content":"a"}}]}`, `{"choices":[{"delta":{"content":"b"},"message":{"content":"ab"}}]}`, "[DONE]"), "ab"},
	{"blank finish reasons and errors", events(`{"error":null,"choices":[{"delta":{"content":"a"},"finish_reason":"","error":{}}]}`, finish("null")), "error: the stream ended"},
	{"usage in parts", hi + events(`{"usage":{"prompt_tokens":3}}`, `{"choices":null,"usage":{"prompt_tokens":0,"output_tokens":2}}`, "[DONE]"), "Hi 3/2"},
	{"usage from Groq", hi + events(`{"x_groq":{"usage":{"prompt_tokens":3,"completion_tokens":2}}}`, "[DONE]"), "Hi 3/2"},
	{"text cut by the limit is kept", hi + events(finish("MAX_TOKENS")), "Hi"},
	{"limit spent on reasoning", events(delta(`"reasoning":"a"`), finish("length"), finish("stop")), "error: before any answer"},
	{"safety stop", hi + events(finish("SAFETY")), "error: filter"},
	{"failure as a finish reason", hi + events(finish("network_error")), "error: network_error"},
	{"broken event", hi + events(`{"choices":[{"del`, finish("stop")), "error: not JSON"},
	{"broken event just before the marker", hi + "data: {\"choices\":[\ndata: [DONE]\n", "error: not JSON"},
	{"error as a string", hi + events(`{"error":"Gone."}`, "[DONE]"), "error: Gone."},
	{"error as plain text", hi + events("Internal error", "[DONE]"), "error: Internal error"},
	{"error event of plain text", hi + "event: error\ndata: Gone.", "error: Gone."},
	{"error field", hi + `error: {"message":"Gone."}` + "\n\n", "error: Gone."},
	{"error object from vLLM", events(`{"object":"error","message":"Gone."}`), "error: Gone."},
	{"error with no framing", hi + "[{\n  \"error\": {\n    \"message\": \"Gone.\"\n  }\n}\n]", "error: Gone."},
	{"error in a whole body", `{"error":{"message":"Gone."}}`, "error: Gone."},
	{"some other JSON", `{"code":1002,"msg":"Gone."}`, "error: Gone."},
	{"a web page", "<!doctype html>\n<link rel=icon href=data:,>", "error: check the base URL"},
	{"plain text", "Ollama is running", "error: Ollama is running"},
	{"nothing", "", "error: empty"},
	{"only the marker", events("[DONE]"), "error: no reply"},
	{"too deep", events(`{"a":`+strings.Repeat("[", 300)+strings.Repeat("]", 300)+"}", "[DONE]"), "error: not JSON"},
}

func TestCallAssembly(t *testing.T) { checkReplies(t, "chat", callCases) }

func TestStreamQuirks(t *testing.T) { checkReplies(t, "chat", streamCases) }

func TestProgressComesAsItArrives(t *testing.T) {
	got := readBody("chat", calling(callChunk(0, "a", "f", ""), callChunk(0, "", "", `{"a":`), callChunk(1, "b", "g", "{}"), callChunk(0, "", "", "1}")), 1)
	want := []chat.CallPiece{{Name: "f"}, {Name: "f", Arguments: `{"a":`}, {Index: 1, Name: "g", Arguments: "{}"}, {Name: "f", Arguments: "1}"}}
	if !reflect.DeepEqual(got.callPieces, want) {
		t.Errorf("got %v, want %v", got.callPieces, want)
	}
}

func TestAFailedReplyKeepsItsEvidence(t *testing.T) {
	body := hi + events(`{"error":"Gone."}`)
	if got := readBody("chat", body); got.text != "Hi" || got.Raw != body || got.Status != 200 {
		t.Errorf("got %+v", got)
	}
}

func TestRepairsAreAnnounced(t *testing.T) {
	for want, body := range map[string]string{
		"encoded twice":    calling(callChunk(0, "a", "f", `"{}"`)),
		"sent twice":       calling(callChunk(0, "a", "f", oslo+oslo)),
		"with every piece": calling(callChunk(0, "a", "f", "{"), callChunk(0, "", "", oslo)),
		"sent no call":     calling(say("Hm.")),
		"cut short":        hi + events(finish("length")),
		"is empty":         events(finish("stop")),
	} {
		if got := readBody("chat", body); len(got.notices) != 1 || !strings.Contains(got.notices[0].Message, want) {
			t.Errorf("got %v (%v), want one notice with %q", got.notices, got.err, want)
		}
	}
}

func TestOfSeveralChoicesAskedForTheFirstIsRead(t *testing.T) {
	request := testRequest()
	request.ExtraBody = map[string]json.RawMessage{"n": json.RawMessage("2")}
	client, _ := scripted(answer{Status: 200, Body: hi + events(`{"choices":[{"delta":{"content":"Yo"},"index":1}]}`, "[DONE]")})
	if got := complete(t.Context(), client, request).summary(); got != "Hi" {
		t.Errorf("got %s", got)
	}
}

func TestReasoningIsKeptForTheEcho(t *testing.T) {
	detail := func(members string) string { return delta(`"reasoning_details":[{` + members + `}]`) }
	call := callChunk(0, "a", "f", "{}")
	for want, body := range map[string]string{
		`{"reasoning":"ab"}`:       calling(delta(`"reasoning_content":"","reasoning":"a"`), delta(`"reasoning":"b"`), call),
		`{"reasoning_content":""}`: calling(delta(`"reasoning_content":""`), call),
		``:                         events(delta(`"reasoning_content":"","content":"Hi"`), "[DONE]"),
		`{"reasoning_details":[{"type":"t","text":"ab","signature":"s"},{"type":"t","text":"c"},{"type":"e","data":"x"},{"type":"e","data":"y"}]}`: calling(
			detail(`"type":"t","text":"a","signature":null`), detail(`"type":"t","text":"b"`), detail(`"type":"t","text":"","signature":"s"`),
			detail(`"type":"t","text":"c"`), detail(`"type":"e","data":"x"`), detail(`"type":"e","data":"y"`), call),
	} {
		if got := readBody("chat", body); got.err != nil || got.Message.Echo != want {
			t.Errorf("got %s (%v), want %s", got.Message.Echo, got.err, want)
		}
	}
}
