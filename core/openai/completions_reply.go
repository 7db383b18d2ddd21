package openai

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/jsonutil"
)

// completionsReader reads Chat Completions chunks, or one whole completion.
type completionsReader struct {
	*assembly
	calls callSorter
	// reasoningField is the name under which the reasoning came, and must go back.
	reasoningField string
	details        []*reasoningDetail
}

func (completions) newReader(reply *assembly) reader {
	return &completionsReader{assembly: reply, calls: callSorter{reply: reply}}
}

// read visits each member once: this runs for every token.
func (r *completionsReader) read(chunk gjson.Result) error {
	var failure error
	chunk.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.Null:
		case key.Str == "choices":
			value.ForEach(func(_, choice gjson.Result) bool {
				failure = cmp.Or(failure, r.readChoice(choice))
				return true
			})
		case key.Str == "usage":
			r.readUsage(value)
		case key.Str == "x_groq":
			r.readUsage(value.Get("usage"))
		case key.Str == "error":
			failure = reportedError(value)
		case key.Str == "object" && value.Str == "error":
			failure = reportedError(chunk)
		}
		return true
	})
	return failure
}

func (r *completionsReader) readChoice(choice gjson.Result) (failure error) {
	var delta, whole gjson.Result
	first, finishReason := true, ""
	choice.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.Null:
		case key.Str == "index":
			first = value.Num == 0
		case key.Str == "delta":
			delta = value
		case key.Str == "message":
			whole = value
		case key.Str == "finish_reason":
			finishReason = value.Str
		case key.Str == "usage":
			r.readUsage(value)
		case key.Str == "error":
			failure = reportedError(value)
		}
		return true
	})
	if !first {
		return failure
	}
	r.finishReason = cmp.Or(finishReason, r.finishReason)
	// Some streams repeat the whole message beside or after the deltas.
	if r.text.Len() == 0 && len(r.assembly.calls) == 0 && len(delta.Raw) <= len("{}") && whole.Exists() {
		r.calls.whole, delta = true, whole
	}
	r.readDelta(delta)
	return failure
}

func (r *completionsReader) readUsage(usage gjson.Result) {
	// Where counts come more than once they are running totals.
	if counts := (chat.Usage{Input: int(usage.Get("prompt_tokens").Int()), Output: int(usage.Get("completion_tokens").Int())}); counts != (chat.Usage{}) {
		r.usage = counts
	}
}

func (r *completionsReader) readDelta(delta gjson.Result) {
	var reasoning, detailed string
	delta.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "content", "refusal":
			r.readContent(value, &r.text)
		case "reasoning_content", "reasoning":
			if value.Str != "" && reasoning == "" { // some send the same text under both names
				reasoning, r.reasoningField = value.Str, cmp.Or(r.reasoningField, key.Str)
			}
		case "reasoning_details":
			for _, detail := range value.Array() {
				detailed += r.readDetail(detail)
			}
		case "tool_calls":
			for _, fragment := range value.Array() {
				r.calls.add(fragment)
			}
		case "function_call": // the form from before tool_calls
			if value.IsObject() {
				r.calls.add(gjson.Parse(`{"function":` + value.Raw + `}`))
			}
		case "extra_content":
			if value.IsObject() {
				r.echo.Set(key.Str, json.RawMessage(value.Raw))
			}
		}
		return true
	})
	r.reasoning.WriteString(cmp.Or(reasoning, detailed))
}

// readContent takes a string, or Mistral's list of text and thinking parts.
func (r *completionsReader) readContent(content gjson.Result, into *growing) {
	if content.Type != gjson.JSON {
		into.WriteString(content.Str)
		return
	}
	for _, part := range content.Array() {
		into.WriteString(cmp.Or(part.Str, part.Get("text").Str))
		r.readContent(part.Get("thinking"), &r.reasoning)
	}
}

// reasoningDetail is one of OpenRouter's reasoning blocks, whose text comes in
// pieces and whose signature comes last.
type reasoningDetail struct {
	key    string
	fields jsonutil.Object
	texts  map[string]*strings.Builder
}

// readDetail merges a piece into its block and returns the readable text in it.
func (r *completionsReader) readDetail(piece gjson.Result) (text string) {
	key := piece.Get("type").Str + " " + piece.Get("index").Raw
	var block *reasoningDetail
	for _, known := range r.details {
		if known.key == key && !piece.Get("data").Exists() { // encrypted blocks come whole
			block = known
		}
	}
	if block == nil {
		block = &reasoningDetail{key: key, texts: map[string]*strings.Builder{"text": {}, "summary": {}}}
		r.details = append(r.details, block)
	}
	for name, value := range piece.ForEach {
		if grown := block.texts[name.Str]; grown != nil {
			grown.WriteString(value.Str)
			text += value.Str
		}
		if block.fields.Get(name.Str) == nil || value.Type != gjson.Null && value.Raw != `""` {
			block.fields.Set(name.Str, json.RawMessage(value.Raw))
		}
	}
	return text
}

func (r *completionsReader) finish() {
	r.calls.finish()
	var blocks []json.RawMessage
	for _, block := range r.details {
		for name, grown := range block.texts {
			if grown.Len() > 0 {
				block.fields.Set(name, jsonutil.Must(grown.String()))
			}
		}
		blocks = append(blocks, block.fields.JSON())
	}
	if blocks != nil {
		r.echo.Set("reasoning_details", jsonutil.Array(blocks))
	} else if r.reasoningField != "" {
		r.echo.Set(r.reasoningField, jsonutil.Must(r.reasoning.String()))
	}
}
