package openai

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// completionsReader reads Chat Completions chunks, or one whole completion.
type completionsReader struct {
	*wire.Assembly
	sorter  *callSorter
	details reasoningDetails
	// reasoningField is the name under which the reasoning came, and must go back.
	reasoningField string
	// alternatives says that several choices were asked for. Otherwise they are
	// all one reply: some proxies put the text in one and the calls in the next.
	alternatives bool
	sawDelta     bool
	// summary is the latest whole message that came beside or after deltas.
	summary gjson.Result
}

func newCompletionsReader(reply *wire.Assembly, request chat.Request) wire.Reader {
	return &completionsReader{
		Assembly:     reply,
		sorter:       newCallSorter(reply, request.Tools),
		alternatives: gjson.ParseBytes(request.ExtraBody["n"]).Num > 1,
	}
}

// Read visits each member once, as do the methods below: they run for every
// token that the shortcut cannot take.
func (r *completionsReader) Read(chunk gjson.Result) (failure error) {
	for key, value := range chunk.ForEach {
		switch key.Str {
		case "choices":
			for _, choice := range value.ForEach {
				failure = cmp.Or(failure, r.readChoice(choice))
			}
		case "usage":
			readUsage(&r.Usage, value)
		case "x_groq":
			readUsage(&r.Usage, value.Get("usage"))
			failure = cmp.Or(failure, wire.ErrorIn(value))
		case "error":
			failure = cmp.Or(wire.ErrorIn(chunk), failure)
		case "object", "type":
			if value.Str == "error" {
				failure = wire.ReportedError(chunk)
			}
		}
	}
	return failure
}

func (r *completionsReader) readChoice(choice gjson.Result) (failure error) {
	var delta, message gjson.Result
	finishReason := ""
	for key, value := range choice.ForEach {
		switch key.Str {
		case "index":
			if r.alternatives && value.Num != 0 {
				return nil
			}
		case "delta":
			delta = value
		case "message":
			message = value
		case "finish_reason":
			finishReason = value.Str
		case "usage":
			readUsage(&r.Usage, value)
		case "error":
			failure = wire.ErrorIn(choice)
		}
	}
	r.SetFinishReason(finishReason)
	if delta.IsObject() {
		r.sawDelta = true
		r.readDelta(delta, r.sorter.add)
	}
	if message.IsObject() && r.sawDelta {
		r.summary = message
	} else if message.IsObject() {
		r.ForbidShortcut()
		r.readDelta(message, r.sorter.addWhole)
	}
	return failure
}

func (r *completionsReader) readDelta(delta gjson.Result, addCall func(gjson.Result)) {
	var calls, olderCall gjson.Result
	detailed, before := "", r.Reasoning.Len()
	for key, value := range delta.ForEach {
		if value.Type == gjson.Null {
			continue
		}
		switch key.Str {
		case "content", "refusal":
			r.readContent(value, &r.Text)
		case "reasoning_content", "reasoning", "reasoning_text":
			r.readReasoning(key.Str, value, r.Reasoning.Len() > before)
		case "reasoning_details":
			for _, piece := range value.Array() {
				r.ForbidShortcut()
				detailed += r.details.add(piece)
			}
		case "tool_calls":
			calls = value
		case "function_call":
			olderCall = value
		case "extra_content":
			r.Echo.Set(key.Str, json.RawMessage(value.Raw))
		}
	}
	if r.Reasoning.Len() == before {
		r.Reasoning.Add(detailed)
	}
	if wire.IsBlank(calls) {
		calls = olderCall
	}
	for _, call := range calls.Array() {
		r.ForbidShortcut()
		addCall(call)
	}
}

// readReasoning skips a repeat: some endpoints send the same text under two names.
func (r *completionsReader) readReasoning(field string, value gjson.Result, repeat bool) {
	switch {
	case value.Type != gjson.String:
	case value.Str == "" && field == "reasoning_content":
		// DeepSeek wants the field back with a call even if the model did not think.
		r.reasoningField = cmp.Or(r.reasoningField, field)
	case value.Str == "":
	case repeat:
		r.ForbidShortcut()
	default:
		if r.Reasoning.Len() == 0 {
			r.reasoningField = field
		}
		r.Write(&r.Reasoning, value)
	}
}

// readContent takes a string, or Mistral's list of text and thinking parts.
func (r *completionsReader) readContent(content gjson.Result, into *wire.Growing) {
	switch {
	case content.IsArray():
		for _, part := range content.ForEach {
			r.readContent(part, into)
		}
	case content.IsObject():
		r.ForbidShortcut()
		r.readContent(content.Get("text"), into)
		if thinking := content.Get("thinking"); thinking.Exists() {
			r.reasoningField = thinkingKey
			r.readContent(thinking, &r.Reasoning)
		}
	default:
		r.Write(into, content)
	}
}

func (r *completionsReader) Finish() {
	if r.Text.Len() == 0 {
		r.readContent(r.summary.Get("content"), &r.Text)
	}
	if len(r.Calls) == 0 {
		for _, call := range r.summary.Get("tool_calls").Array() {
			r.sorter.addWhole(call)
		}
	}
	r.sorter.finish()
	if blocks := r.details.merged(); blocks != nil {
		r.Echo.Set("reasoning_details", jsonutil.Array(blocks))
	} else if r.reasoningField != "" && (r.Reasoning.Len() > 0 || len(r.Calls) > 0) {
		r.Echo.Set(r.reasoningField, jsonutil.Must(r.Reasoning.String()))
	}
}
