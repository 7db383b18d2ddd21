package openai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// responsesReader reads the events of the Responses format, or one whole
// response. The format tells everything three times: in deltas, in each
// finished item and in the finished response. Endpoints leave out any of them.
type responsesReader struct {
	*wire.Assembly
	outputLimit int
	// items are the finished output items, in order.
	items []gjson.Result
	// open finds an unfinished call by any of the callKeys of its events.
	open map[callKey]*wire.DraftCall
	done map[*wire.DraftCall]bool
}

func newResponsesReader(reply *wire.Assembly, request chat.Request) wire.Reader {
	return &responsesReader{Assembly: reply, outputLimit: request.MaxOutputTokens, open: map[callKey]*wire.DraftCall{}, done: map[*wire.DraftCall]bool{}}
}

func (r *responsesReader) Read(event gjson.Result) error {
	switch kind := event.Get("type").Str; kind {
	case "response.output_text.delta", "response.refusal.delta":
		r.Write(&r.Text, event.Get("delta"))
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta", "response.reasoning.delta":
		r.Write(&r.Reasoning, event.Get("delta"))
	case "response.reasoning_summary_part.added":
		r.Reasoning.StartParagraph()
	case "response.output_item.added":
		r.startItem(event)
	case "response.function_call_arguments.delta":
		if call := r.continued(event); call != nil {
			r.Extend(call, call.Arguments.Unquote(event.Get("delta")))
		}
	case "response.function_call_arguments.done":
		if call := r.continued(event); call != nil {
			r.settleCall(call, event)
		}
	case "response.output_item.done":
		r.finishItem(event)
	case "response.completed", "response.done", "response.incomplete", "response.failed":
		return r.readResponse(event.Get("response"), strings.TrimPrefix(kind, "response."))
	case "error", "response.error":
		return wire.ReportedError(event)
	case "", "response":
		if event.Get("output").Exists() {
			return r.readResponse(event, "")
		}
		return wire.ErrorIn(event)
	}
	return nil
}

func isCall(item gjson.Result) bool { return item.Get("type").Str == "function_call" }

// callKeys are the ways in which an event may name its item, the surest first.
// llama.cpp sends no index and uses the call id as the item's; some proxies
// change the item's id with every event.
func callKeys(event gjson.Result) []callKey {
	keys := []callKey{
		{id: cmp.Or(event.Get("item_id").Str, event.Get("item.id").Str)},
		{id: event.Get("item.call_id").Str},
		{index: event.Get("output_index").Raw},
	}
	return slices.DeleteFunc(keys, func(key callKey) bool { return key == callKey{} })
}

func (r *responsesReader) named(event gjson.Result) *wire.DraftCall {
	for _, key := range callKeys(event) {
		if call := r.open[key]; call != nil && !r.done[call] {
			return call
		}
	}
	return nil
}

// continued returns the call whose arguments an event is about.
func (r *responsesReader) continued(event gjson.Result) *wire.DraftCall {
	call := r.named(event)
	if last := len(r.Calls) - 1; call == nil && last >= 0 && !r.done[r.Calls[last]] {
		return r.Calls[last]
	}
	return call
}

func (r *responsesReader) startItem(event gjson.Result) {
	switch item := event.Get("item"); item.Get("type").Str {
	case "message":
		r.Text.StartParagraph()
	case "reasoning":
		r.Reasoning.StartParagraph()
	case "function_call":
		call := r.StartCall()
		for _, key := range callKeys(event) {
			r.open[key] = call
		}
		r.settleCall(call, item)
	}
}

func (r *responsesReader) finishItem(event gjson.Result) {
	item := event.Get("item")
	r.items = append(r.items, item)
	if isCall(item) {
		call := r.named(event)
		if call == nil {
			call = r.StartCall()
		}
		r.settleCall(call, item)
		r.done[call] = true
	}
}

// settleCall takes what an item says of a call over what its deltas said.
func (r *responsesReader) settleCall(call *wire.DraftCall, item gjson.Result) {
	call.ID, call.Name = cmp.Or(item.Get("call_id").Str, call.ID), cmp.Or(item.Get("name").Str, call.Name)
	arguments := item.Get("arguments").String()
	if rest, ok := strings.CutPrefix(arguments, call.Arguments.String()); ok {
		r.Extend(call, rest)
	} else if arguments != "" {
		call.Arguments.Replace(arguments)
	}
}

// readResponse takes the finished response. The event that brought it may have told its status.
func (r *responsesReader) readResponse(response gjson.Result, told string) error {
	r.Ended = true
	readUsage(&r.Usage, response.Get("usage"))
	if err := wire.ErrorIn(response); err != nil {
		return err
	}
	if output := response.Get("output").Array(); len(output) > len(r.items) {
		r.items = output
		// By position, since ids may have been made anew.
		for i, item := range slices.DeleteFunc(slices.Clone(output), func(item gjson.Result) bool { return !isCall(item) }) {
			if i == len(r.Calls) {
				r.StartCall()
			}
			r.settleCall(r.Calls[i], item)
		}
	}
	switch status := cmp.Or(response.Get("status").Str, told); {
	case status == "incomplete", told == "incomplete":
		r.SetFinishReason(cmp.Or(response.Get("incomplete_details.reason").Str, "length"))
	case told == "failed", !slices.Contains([]string{"", "completed", "done"}, status):
		return &Error{Message: "the endpoint gave no reply, and no reason: the response's status is " + wire.Excerpt(status)}
	case r.outputLimit > 0 && r.Usage.Output >= r.outputLimit: // llama.cpp calls this completed
		r.SetFinishReason("length")
	case len(r.Calls) > 0:
		r.SetFinishReason("tool_calls")
	default:
		r.SetFinishReason("stop")
	}
	return nil
}

func (r *responsesReader) Finish() {
	textStreamed, reasoningStreamed := r.Text.Len() > 0, r.Reasoning.Len() > 0
	for _, item := range r.items {
		switch kind := item.Get("type").Str; {
		case kind == "message" && !textStreamed:
			r.Text.StartParagraph()
			for _, part := range item.Get("content").Array() {
				r.Text.Add(cmp.Or(part.Str, part.Get("text").Str, part.Get("refusal").Str))
			}
		case kind == "reasoning" && !reasoningStreamed:
			for _, part := range append(item.Get("summary").Array(), item.Get("content").Array()...) {
				r.Reasoning.StartParagraph()
				r.Reasoning.Add(part.Get("text").Str)
			}
		}
	}
	r.keepEchoes()
}

// keepEchoes gives each reasoning item to the message or call that follows it.
// OpenAI refuses either without the other, going by their ids, so an item keeps
// its id only after reasoning that can be sent back.
func (r *responsesReader) keepEchoes() {
	var reasoning []json.RawMessage
	reasoned, calls := false, r.Calls
	for _, item := range r.items {
		var echo *jsonutil.Object
		switch kind := item.Get("type").Str; {
		case kind == "reasoning":
			if kept := selfContained(item); kept != nil {
				reasoning, reasoned = append(reasoning, kept), true
			}
			continue
		case kind == "message" && r.Text.Len() > 0 && r.Echo == nil:
			echo = &r.Echo
		case kind == "function_call" && len(calls) > 0:
			echo, calls = &calls[0].Echo, calls[1:]
		default:
			continue
		}
		if reasoning != nil {
			echo.Set("reasoning", jsonutil.Array(reasoning))
			reasoning = nil
		}
		if id := item.Get("id").Str; id != "" && reasoned {
			echo.Set("id", jsonutil.Must(id))
		}
		if phase := item.Get("phase").Str; phase != "" {
			echo.Set("phase", jsonutil.Must(phase))
		}
	}
}

// selfContained returns a reasoning item as input, or nil if it holds only an
// id, which an endpoint that stores nothing cannot look up.
func selfContained(item gjson.Result) json.RawMessage {
	if item.Get("encrypted_content").Str == "" && !item.Get("content.0").Exists() {
		return nil
	}
	kept := wire.Object("type", "reasoning", "summary", []string{})
	for _, key := range []string{"id", "summary", "content", "encrypted_content"} {
		if value := item.Get(key); !wire.IsBlank(value) {
			kept.Set(key, json.RawMessage(value.Raw))
		}
	}
	return kept.JSON()
}
