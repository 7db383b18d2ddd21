package agent

import (
	"cmp"
	"strings"

	"loupe/internal/endpoint"
	"loupe/internal/textcall"
)

const enableParser = "Turn on the server's tool-call parser for this model (--jinja for llama.cpp, --enable-auto-tool-choice and --tool-call-parser for vLLM), " +
	"or choose a model whose chat template has tools."

// noticeCallInText tells of a call that the reply only wrote down, which would pass for an answer.
func (r *run) noticeCallInText(text, reasoning string) {
	place := "text"
	if strings.TrimSpace(text) == "" {
		place, text = "reasoning", reasoning
	}
	name := textcall.Find(text, r.state.tools)
	if name == "" {
		return
	}
	advice := "The server did not read it as a call. " + cmp.Or(endpoint.ServiceAt(r.state.model.URL).EnableTools, enableParser)
	if r.state.settings.ToolChoice == "none" {
		advice = `With tool_choice "none" the server reads no calls.`
	}
	r.notice("", "The model wrote a call of %s into its %s, where it is not run. %s", name, place, advice)
}
