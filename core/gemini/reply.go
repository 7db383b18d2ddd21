package gemini

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/wire"
)

// reader reads the chunks of a response, each of which has the form of a whole one.
type reader struct{ *wire.Assembly }

func newReader(reply *wire.Assembly, _ chat.Request) wire.Reader { return reader{reply} }

func (r reader) Read(chunk gjson.Result) (failure error) {
	for key, value := range chunk.ForEach {
		switch key.Str {
		case "candidates":
			failure = cmp.Or(failure, r.readCandidate(value.Get("0")))
		case "usageMetadata":
			r.readUsage(value)
		case "promptFeedback":
			if reason := value.Get("blockReason").Str; reason != "" {
				failure = &chat.Error{Message: fmt.Sprintf("the endpoint's content filter blocked the prompt (%s)", wire.Excerpt(reason))}
			}
		case "error":
			failure = cmp.Or(wire.ErrorIn(chunk), failure)
		}
	}
	return failure
}

func (r reader) readCandidate(candidate gjson.Result) error {
	if candidate.Get("index").Num != 0 { // one of several that were asked for
		return nil
	}
	for _, part := range candidate.Get("content.parts").ForEach {
		r.readPart(part)
	}
	switch reason := candidate.Get("finishReason").Str; reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		if len(r.Calls) > 0 {
			reason = "tool_calls"
		}
		r.SetFinishReason(reason)
	case "CONTINUATION":
		r.SetFinishReason("length")
	case "MAX_TOKENS", "SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII":
		r.SetFinishReason(reason)
	default: // such as MALFORMED_FUNCTION_CALL
		message := fmt.Sprintf("the endpoint ended the reply with the finish reason %q %s", wire.Excerpt(reason), wire.Excerpt(candidate.Get("finishMessage").Str))
		return &chat.Error{Message: strings.TrimSpace(message)}
	}
	return nil
}

func (r reader) readPart(part gjson.Result) {
	echo := &r.Echo
	switch asked := part.Get("functionCall"); {
	case asked.IsObject():
		r.ForbidShortcut()
		call := r.StartCall()
		call.ID, call.Name, echo = asked.Get("id").Str, asked.Get("name").Str, &call.Echo
		if call.ID != "" {
			echo.Set(chat.NativeKey, wire.Object("id", call.ID).JSON())
		}
		r.Extend(call, cmp.Or(asked.Get("args|@ugly").Raw, "{}"))
	case part.Get("thought").Bool():
		r.Write(&r.Reasoning, part.Get("text"))
	case part.Get("inlineData").Exists():
		r.Notice("The reply holds an attachment of type %s, which Loupe does not show.", wire.Excerpt(part.Get("inlineData.mimeType").Str))
	default:
		r.Write(&r.Text, part.Get("text"))
	}
	if signature := part.Get("thoughtSignature").Str; signature != "" {
		echo.Set("extra_content", wire.SignatureContent(signature))
	}
}

// readUsage takes running totals, in which thinking is counted apart from the answer.
func (r reader) readUsage(usage gjson.Result) {
	r.Usage.Input = cmp.Or(wire.Count(usage, "promptTokenCount")+wire.Count(usage, "toolUsePromptTokenCount"), r.Usage.Input)
	r.Usage.Cached = cmp.Or(wire.Count(usage, "cachedContentTokenCount"), r.Usage.Cached)
	answer := cmp.Or(wire.Count(usage, "candidatesTokenCount"), r.Usage.Output-r.Usage.Reasoning)
	r.Usage.Reasoning = cmp.Or(wire.Count(usage, "thoughtsTokenCount"), r.Usage.Reasoning)
	r.Usage.Output = answer + r.Usage.Reasoning
}

// Finish gives the first call a signature that came on a part with no text, which is not sent back.
func (r reader) Finish() {
	if signature := r.Echo.Get("extra_content"); signature != nil && r.Text.Len() == 0 && len(r.Calls) > 0 && r.Calls[0].Echo.Get("extra_content") == nil {
		r.Calls[0].Echo.Set("extra_content", signature)
		r.Echo = nil
	}
}
