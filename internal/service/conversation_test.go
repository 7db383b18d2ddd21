package service

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/convert/importer"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
)

// answerOf returns the result of a method, or the events of one that has them.
func answerOf(t *testing.T, method string, params map[string]any) json.RawMessage {
	t.Helper()
	var events []json.RawMessage
	answer := New(Engine(), Workbench()).Handle(host.With(t.Context(), &choosingHost{}), method, jsonutil.Must(params), func(list []byte, _ bool) {
		for _, event := range gjson.ParseBytes(list).Array() {
			events = append(events, json.RawMessage(event.Raw))
		}
	})
	if failure := gjson.GetBytes(answer, "error"); failure.Exists() {
		t.Fatalf("%s: %s", method, failure)
	} else if events != nil {
		return jsonutil.Array(events)
	}
	return json.RawMessage(gjson.GetBytes(answer, "result").Raw)
}

func importedEvents(t *testing.T, log string) (importer.Conversation, json.RawMessage) {
	t.Helper()
	c := importer.ReadLog([]byte(log)).Conversations[0]
	return c, answerOf(t, "conversationEvents", map[string]any{"project": c.Project, "conversation": c})
}

func bodyOf(t *testing.T, events json.RawMessage) gjson.Result {
	t.Helper()
	return gjson.Parse(gjson.GetBytes(answerOf(t, "request", map[string]any{"events": events}), "body").Str)
}

func expectFields(t *testing.T, got gjson.Result, want string, keys ...string) {
	t.Helper()
	for key, value := range gjson.Parse(want).ForEach {
		const sorted = `@pretty:{"sortKeys":true}`
		if (keys == nil || key.Str == keys[0]) && got.Get(key.Str).Get(sorted).Raw != value.Get(sorted).Raw {
			t.Errorf("%s is %s, want %s", key, got.Get(key.Str).Raw, value.Raw)
		}
	}
}

const loggedRequest = `{"model":"m","temperature":0.2,"parallel_tool_calls":false,"response_format":{"type":"json_object"},"max_completion_tokens":9,
	"tool_choice":{"type":"function","function":{"name":"tide"}},
	"tools":[{"type":"function","function":{"name":"tide","description":"Tell the tide.","parameters":{"type":"object","properties":{"port":{"type":"string"}}}}}],
	"messages":[{"role":"system","content":"Use {braces}."},
	{"role":"user","name":"ann","content":[{"type":"text","text":"Leith?"},{"type":"file","file":{"filename":"a.pdf","file_data":"data:application/pdf;base64,AAAA"}}]},
	{"role":"assistant","content":null,"reasoning_content":"Hm","tool_calls":[{"id":"c1","type":"function","function":{"name":"tide","arguments":"{\"port\": \"Leith\"}"},"extra_content":{"google":{"thought_signature":"abc"}}}]},
	{"role":"tool","tool_call_id":"c1","content":"At six."},{"role":"system","content":"Be brief."},{"role":"user","content":"Sure?"}]}`

func TestAnImportsEventsRebuildTheLoggedRequest(t *testing.T) {
	const responses = `{"model":"m","instructions":"S","text":{"verbosity":"low"},"input":[{"type":"message","role":"user","content":"Hi"},
		{"type":"reasoning","id":"rs_1","encrypted_content":"abc","summary":[]},
		{"type":"function_call","id":"fc_1","call_id":"c1","name":"tide","arguments":"{}"},{"type":"function_call_output","call_id":"c1","output":"6"}]}`
	for _, logged := range []string{loggedRequest, responses} {
		_, events := importedEvents(t, logged)
		expectFields(t, bodyOf(t, events), logged)
	}
}

func TestTheMessagesBeginAConversationOnce(t *testing.T) {
	c, _ := importedEvents(t, loggedRequest)
	c.Project.Model, c.Project.Agent.ToolChoice = nil, "none"
	first := answerOf(t, "run", map[string]any{"project": c.Project})
	expectFields(t, bodyOf(t, first), loggedRequest, "messages")

	c.Project.Prompt = "Thanks."
	second := answerOf(t, "run", map[string]any{"project": c.Project, "options": map[string]any{"history": first}})
	roles := bodyOf(t, json.RawMessage(string(first[:len(first)-1])+","+string(second[1:]))).Get("messages.#.role").Raw
	if want := `["system","user","assistant","tool","system","user","assistant","user"]`; roles != want {
		t.Errorf("the second run sends %s", roles)
	}
}

func TestALoggedResultAnswersOnlyTheSameCall(t *testing.T) {
	const reply = `{"role":"assistant","tool_calls":[{"id":"same","function":{"name":"tide","arguments":"{\"port\":\"Leith\"}"}},{"id":"other","function":{"name":"tide","arguments":"{\"port\":\"Oban\"}"}}]}`
	c, events := importedEvents(t, `{"request":`+loggedRequest+`,"response":`+reply+`}`)
	c.Project.Model = nil
	resumed := gjson.ParseBytes(answerOf(t, "resume", map[string]any{"project": c.Project, "events": events}))
	if got := resumed.Get(`[#(type=="ToolCallCompleted").result,#(type=="RunPaused").pending.#.call_id]`).Raw; got != `["At six.",["other"]]` {
		t.Errorf("%s from %s", got, resumed)
	}
}

func TestALongImportCanBeForkedAtAnyTurn(t *testing.T) {
	const step = `,{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"tide"}}]},{"role":"tool","tool_call_id":"c","content":"6"}`
	c, events := importedEvents(t, `[{"role":"user","content":"Hi"}`+strings.Repeat(step, agent.DefaultMaxTurns+1)+`]`)
	log, _ := parseLog(events)
	for at, event := range log {
		started, ok := event.(*agent.ModelRequestStarted)
		if !ok || started.Turn > 2 && started.Turn <= agent.DefaultMaxTurns+1 {
			continue
		}
		branch := log.Rewind(at + 1)
		resumed, _ := parseLog(answerOf(t, "resume", map[string]any{"project": c.Project, "events": branch}))
		sent, model, err := append(branch, resumed...).Request()
		if last := resumed[len(resumed)-1]; err != nil || model.Imported || last.Head().Type != "RunCompleted" || len(sent.Messages) != 2*started.Turn-1 || sent.Messages[0].Role != chat.User {
			t.Fatalf("turn %d: %v, %s", started.Turn, err, jsonutil.Must(resumed))
		}
	}
}
