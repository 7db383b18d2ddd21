package openai

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

// typed is a stream of Responses events, each given as its type without "response.", a space, and its members.
func typed(lines ...string) string {
	var stream strings.Builder
	for _, line := range lines {
		kind, members, _ := strings.Cut(line, " ")
		stream.WriteString("event: response." + kind + "\n" + events(`{"type":"response.`+kind+`",`+members+`}`))
	}
	return stream.String()
}

const (
	reasoningItem = `{"id":"rs_1","type":"reasoning","status":null,"summary":[{"type":"summary_text","text":"Plan."},{"type":"summary_text","text":"Act."}],"encrypted_content":"sealed"}`
	messageItem   = `{"id":"msg_1","type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]}`
	osloItem      = `{"id":"fc_1","type":"function_call","call_id":"a","name":"get_weather","arguments":"{\"city\":\"Oslo\"}"}`
	limaItem      = `{"id":"fc_2","type":"function_call","call_id":"b","name":"get_weather","arguments":"{\"city\":\"Lima\"}"}`
	wholeResponse = `{"object":"response","status":"completed","error":null,"output":[` + reasoningItem + `,` + messageItem + `,` + osloItem + `,` + limaItem + `],"usage":{"input_tokens":9,"output_tokens":4}}`
	wholeSummary  = "(Plan.\n\nAct.) Looking. " + both + " 9/4"
	bareEnd       = `completed "response":{"status":"completed","output":[]}`
	osloOpens     = `output_item.added "output_index":2,"item":{"id":"fc_1","type":"function_call","call_id":"a","name":"get_weather","arguments":""}`
	limaOpens     = `output_item.added "output_index":3,"item":{"id":"fc_2","type":"function_call","call_id":"b","name":"get_weather","arguments":""}`
)

var fullResponseStream = typed(
	`created "response":{"status":"in_progress","output":[]}`,
	`output_item.added "output_index":0,"item":{"id":"rs_1","type":"reasoning","encrypted_content":"sea"}`,
	`reasoning_summary_part.added "summary_index":0`,
	`reasoning_summary_text.delta "sequence_number":9,"delta":"Pl","obfuscation":"x"`,
	`reasoning_summary_text.delta "sequence_number":10,"delta":"an.","obfuscation":"yz"`,
	`reasoning_summary_part.added "summary_index":1`,
	`reasoning_summary_text.delta "delta":"Act."`,
	`output_item.done "output_index":0,"item":`+reasoningItem,
	`output_item.added "output_index":1,"item":{"id":"msg_1","type":"message"}`,
	`output_text.delta "delta":"Look"`, `output_text.delta "delta":"ing."`, `output_text.done "text":"Looking."`,
	`output_item.done "output_index":1,"item":`+messageItem,
	osloOpens, limaOpens,
	`function_call_arguments.delta "item_id":"fc_1","delta":"{\"city\":"`,
	`function_call_arguments.delta "item_id":"fc_2","delta":"{\"city\":\"Lima\"}"`,
	`function_call_arguments.delta "item_id":"fc_1","delta":"\"Oslo\"}"`,
	`output_item.done "output_index":2,"item":`+osloItem,
	`output_item.done "output_index":3,"item":`+limaItem,
	`completed "response":`+wholeResponse,
)

var responsesCases = []replyCase{
	{"streamed", fullResponseStream, wholeSummary},
	{"not streamed", wholeResponse, wholeSummary},
	{"only the finished response", typed(`completed "response":` + wholeResponse), wholeSummary},
	{"only finished items", typed(`output_item.done "output_index":0,"item":`+messageItem, `output_item.done "output_index":0,"item":`+osloItem, `output_item.done "output_index":0,"item":`+limaItem, bareEnd), "Looking. " + both},
	{"ids that change", typed(osloOpens, limaOpens, `function_call_arguments.delta "item_id":"x","output_index":2,"delta":"{\"city\":\"Oslo\"}"`, `function_call_arguments.done "item_id":"y","output_index":3,"arguments":"{\"city\":\"Lima\"}"`, bareEnd), both},
	{"the finished item wins", typed(osloOpens, `function_call_arguments.delta "delta":"{}"`, `output_item.done "item":`+osloItem, bareEnd), "a:get_weather" + oslo},
	{"reasoning text and a refusal", typed(`reasoning_text.delta "delta":"Hm."`, `refusal.delta "delta":"No."`, bareEnd), "(Hm.) No."},
	{"two messages", typed(`output_text.delta "delta":"One."`, `output_item.added "item":{"type":"message"}`, `output_text.delta "delta":"Two."`, bareEnd), "One.\n\nTwo."},
	{"nothing is read after the end", typed(`output_text.delta "delta":"Hi"`, bareEnd) + events("{broken"), "Hi"},
	{"text cut by the limit", typed(`output_text.delta "delta":"Hi"`, `incomplete "response":{"incomplete_details":{"reason":"max_output_tokens"}}`), "Hi"},
	{"arguments cut by the limit", typed(osloOpens, `function_call_arguments.delta "delta":"{"`, `completed "response":{"status":"incomplete"}`), "error: length"},
	{"filtered", typed(`incomplete "response":{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}`), "error: filter"},
	{"failed", typed(`failed "response":{"status":"failed","error":{"code":"server_error","message":"Gone."}}`), "error: Gone."},
	{"failed with no reason", typed(`failed "response":{"status":"failed"}`), "error: failed"},
	{"still queued", `{"object":"response","status":"queued","output":[]}`, "error: queued"},
	{"error event", events(`{"type":"error","code":null,"message":"Gone."}`), "error: Gone."},
	{"error of no type", events(`{"error":{"message":"Gone."}}`), "error: Gone."},
	{"cut stream", typed(osloOpens, `output_item.done "item":`+osloItem), "error: the stream ended"},
	{"the other format", done.Body, "error: choice of API"},
}

func TestResponsesReplies(t *testing.T) { checkReplies(t, "responses", responsesCases) }

func TestResponsesGoBackAsTheLoopLeftThem(t *testing.T) {
	const (
		reasoning = `{"type":"reasoning","summary":[{"type":"summary_text","text":"Plan."},{"type":"summary_text","text":"Act."}],"id":"rs_1","encrypted_content":"sealed"}`
		renamed   = `{"type":"function_call","call_id":"renamed","name":"get_weather","arguments":"{}"`
		second    = `{"type":"function_call","call_id":"b","name":"get_weather","arguments":"{\"city\":\"Lima\"}"`
		result    = `{"type":"function_call_output","call_id":"renamed","output":"Mild."}`
	)
	for _, body := range []string{fullResponseStream, wholeResponse} {
		message := readBody("responses", body).Message
		message.Calls[0].ID, message.Calls[0].Arguments = "renamed", `{"cut`
		request := chat.Request{Messages: []*chat.Message{&message, {Role: chat.Tool, CallID: "renamed", Text: "Mild."}}}
		for base, want := range map[string]string{
			testBase: `[` + reasoning + `,{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Looking.","annotations":[]}],"status":"completed","id":"msg_1","phase":"commentary"},` +
				renamed + `,"id":"fc_1"},` + second + `,"id":"fc_2"},` + result + `]`,
			"https://other.test/v1": `[{"type":"message","role":"assistant","content":"Looking."},` + renamed + `},` + second + `},` + result + `]`,
		} {
			if got := gjson.Get(bodyOf(t, &Client{BaseURL: base, API: "responses"}, request), "input").Raw; got != want {
				t.Errorf("to %s:\ngot  %s\nwant %s", base, got, want)
			}
		}
		if got := bodyOf(t, &Client{BaseURL: testBase}, request); strings.Contains(got, "sealed") || strings.Contains(got, "fc_1") {
			t.Errorf("the echo went to Chat Completions: %s", got)
		}
	}
}

func TestReasoningGoesBackOnlyWhereItCan(t *testing.T) {
	for output, want := range map[string]string{
		reasoningItem + "," + osloItem + "," + reasoningItem + "," + limaItem: `["reasoning","function_call","reasoning","function_call"] ["rs_1","fc_1","rs_1","fc_2"]`,
		osloItem + "," + reasoningItem:                                        `["function_call"] []`,
		`{"id":"rs_1","type":"reasoning","summary":[]},` + osloItem:           `["function_call"] []`,
	} {
		message := readBody("responses", `{"output":[`+output+`]}`).Message
		input := gjson.Get(bodyOf(t, &Client{BaseURL: testBase, API: "responses"}, chat.Request{Messages: []*chat.Message{&message}}), "input")
		if got := input.Get("#.type").Raw + " " + input.Get("#.id").Raw; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASpentLimitIsACutWhateverTheStatus(t *testing.T) {
	body := typed(osloOpens, `function_call_arguments.delta "delta":"{"`, `completed "response":{"status":"completed","usage":{"output_tokens":24}}`)
	request := testRequest()
	request.MaxOutputTokens = 24
	wantError(t, complete(t.Context(), streaming("responses", strings.NewReader(body)), request).err, "length")
}
