package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// reader reads the events of a message, or one whole message.
type reader struct {
	*wire.Assembly
	// calls are by the index of their block.
	calls    map[int64]*call
	thoughts []*thought
	// The input is counted in three parts, any of which a later event may leave out.
	uncached, cacheWritten int
}

type call struct {
	*wire.DraftCall
	// input is what the block began with. Deltas replace it, if any come.
	input string
}

// thought is a block of thinking, which must go back unchanged and in its place.
type thought struct {
	// start is where its text begins in the reasoning.
	start                   int
	signature, redacted     string
	textBefore, callsBefore int
}

func newReader(reply *wire.Assembly, _ chat.Request) wire.Reader {
	return &reader{Assembly: reply, calls: map[int64]*call{}}
}

func (r *reader) Read(event gjson.Result) error {
	switch event.Get("type").Str {
	case "content_block_delta":
		r.readDelta(event.Get("index").Int(), event.Get("delta"))
	case "content_block_start":
		r.startBlock(event.Get("index").Int(), event.Get("content_block"))
	case "message_start":
		return r.readMessage(event.Get("message"))
	case "message":
		return r.readMessage(event)
	case "message_delta":
		r.readUsage(event.Get("usage"))
		return r.readStop(event.Get("delta"))
	case "message_stop":
		r.Ended = true
	case "error":
		return wire.ReportedError(event)
	case "":
		return wire.ErrorIn(event)
	}
	return nil
}

func (r *reader) readMessage(message gjson.Result) error {
	for index, block := range message.Get("content").Array() {
		r.startBlock(int64(index), block)
	}
	r.readUsage(message.Get("usage"))
	return r.readStop(message)
}

func (r *reader) startBlock(index int64, block gjson.Result) {
	r.ForbidShortcut()
	switch block.Get("type").Str {
	case "text":
		r.Write(&r.Text, block.Get("text"))
	case "thinking", "redacted_thinking":
		r.thoughts = append(r.thoughts, &thought{r.Reasoning.Len(), block.Get("signature").Str, block.Get("data").Str, r.Text.Len(), len(r.Calls)})
		r.Reasoning.StartParagraph()
		r.Write(&r.Reasoning, block.Get("thinking"))
	case "tool_use":
		started := &call{r.StartCall(), block.Get("input|@ugly").Raw}
		started.ID, started.Name, r.calls[index] = block.Get("id").Str, block.Get("name").Str, started
		r.Extend(started.DraftCall, "")
	}
}

func (r *reader) readDelta(index int64, delta gjson.Result) {
	switch delta.Get("type").Str {
	case "text_delta":
		r.Write(&r.Text, delta.Get("text"))
	case "thinking_delta":
		r.Write(&r.Reasoning, delta.Get("thinking"))
	case "signature_delta":
		if last := len(r.thoughts) - 1; last >= 0 {
			r.thoughts[last].signature += delta.Get("signature").Str
		}
	case "input_json_delta":
		if call := r.calls[index]; call != nil { // or else it is of a tool that the endpoint runs
			r.Extend(call.DraftCall, call.Arguments.Unquote(delta.Get("partial_json")))
		}
	}
}

func (r *reader) readUsage(usage gjson.Result) {
	r.uncached = cmp.Or(wire.Count(usage, "input_tokens"), r.uncached)
	r.cacheWritten = cmp.Or(wire.Count(usage, "cache_creation_input_tokens"), r.cacheWritten)
	r.Usage.Cached = cmp.Or(wire.Count(usage, "cache_read_input_tokens"), r.Usage.Cached)
	r.Usage.Input = r.uncached + r.cacheWritten + r.Usage.Cached
	r.Usage.Output = cmp.Or(wire.Count(usage, "output_tokens"), r.Usage.Output)
	r.Usage.Reasoning = cmp.Or(wire.Count(usage, "output_tokens_details.thinking_tokens"), r.Usage.Reasoning)
}

func (r *reader) readStop(holder gjson.Result) error {
	switch reason := holder.Get("stop_reason").Str; reason {
	case "refusal":
		why := cmp.Or(wire.Excerpt(holder.Get("stop_details.explanation").Str), "it gave no reason")
		return &chat.Error{Message: `the endpoint's content filter stopped the reply (stop reason "refusal"): ` + why}
	case "schema_enforcement_failed":
		return &chat.Error{Message: `the endpoint could not hold the reply to the output schema or to a strict tool's (stop reason "schema_enforcement_failed"), so nothing ran`}
	default:
		r.SetFinishReason(reason)
		return nil
	}
}

func (r *reader) Finish() {
	for _, call := range r.calls {
		// After the output limit, the last call's empty input is one that was never written.
		if unwritten := r.CutOff() && call.input == "{}" && call.DraftCall == r.Calls[len(r.Calls)-1]; call.Arguments.Len() == 0 && !unwritten {
			call.Arguments.Add(call.input)
		}
	}
	for _, call := range r.Calls {
		r.Extend(call, "")
	}
	var echoes []json.RawMessage
	for i, thought := range r.thoughts {
		text := r.Reasoning.String()
		if i+1 < len(r.thoughts) {
			text = text[:r.thoughts[i+1].start]
		}
		if text = text[thought.start:]; thought.start > 0 {
			text = strings.TrimPrefix(text, "\n\n") // which parts it from the one before
		}
		block := wire.Object("type", "thinking", "thinking", text, "signature", thought.signature)
		if thought.redacted != "" {
			block = wire.Object("type", "redacted_thinking", "data", thought.redacted)
		}
		echoes = append(echoes, wire.Object("text", thought.textBefore, "calls", thought.callsBefore, "block", block.JSON()).JSON())
	}
	if echoes != nil {
		r.Echo.Set(chat.NativeKey, wire.Object("thinking", jsonutil.Array(echoes)).JSON())
	}
}
