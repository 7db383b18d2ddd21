package wire

import (
	"cmp"
	"fmt"
	"strings"

	"loupe/core/chat"
)

// finishReasons puts other vendors' words into OpenAI's.
var finishReasons = map[string]string{
	"null": "", "none": "",
	"end_turn": "stop", "stop_sequence": "stop", "eos": "stop",
	"tool_use": "tool_calls", "function_call": "tool_calls",
	"max_tokens": "length", "max_output_tokens": "length", "model_length": "length", "model_context_window_exceeded": "length",
	"safety": "content_filter", "sensitive": "content_filter", "recitation": "content_filter", "prohibited_content": "content_filter",
	"blocklist": "content_filter", "spii": "content_filter",
}

// SetFinishReason takes the reason in any vendor's words.
func (a *Assembly) SetFinishReason(reason string) {
	if reason == "" {
		return
	}
	reason = strings.ToLower(reason)
	if usual, ok := finishReasons[reason]; ok {
		reason = usual
	}
	// Some proxies close every stream with "stop", whatever came before.
	if reason != "stop" || a.finishReason == "" {
		a.finishReason = cmp.Or(reason, a.finishReason)
	}
}

// CutOff says whether the output limit ended the reply.
func (a *Assembly) CutOff() bool { return a.finishReason == "length" }

// judgeEnding returns an error if the reply ended in a way that makes it useless.
func (a *Assembly) judgeEnding(empty bool) error {
	switch reason := a.finishReason; {
	case reason == "" && !a.Ended:
		return &chat.Error{Cut: true, Message: "the stream ended before the reply was complete"}
	case reason == "" && empty:
		return &chat.Error{Message: "the endpoint's response holds no reply; check the base URL and the choice of API"}
	case strings.HasPrefix(reason, "content_filter"):
		return &chat.Error{Message: "the endpoint's content filter stopped the reply"}
	case strings.Contains(reason, "error"), reason == "abort", reason == "insufficient_system_resource",
		empty && strings.Contains(reason, "malformed"):
		return &chat.Error{Message: fmt.Sprintf("the endpoint ended the reply with the finish reason %q", Excerpt(reason))}
	case empty && a.CutOff():
		return &chat.Error{Message: `the output limit was reached before any answer (finish reason "length"); raise it`}
	}
	return nil
}
