package agent_test

import (
	"context"
	"testing"

	"loupe/core/chat"
)

func TestACallLeftInTheTextIsToldOfAndNotRun(t *testing.T) {
	const written = `<tool_call>{"name":"add","arguments":{"a":1,"b":2}}</tool_call>`
	a, _ := answeringWith("", written)
	result := run(t, a)
	same(t, []any{result.Content, started(result.Log)}, []any{written, nil})
	mentions(t, notices(result.Log), "call of add into its text", "--tool-call-parser")

	a, model := answeringWith("", "")
	model.before = func(_ context.Context, _ chat.Request, progress func(chat.Progress)) error {
		progress(chat.Reasoning(written))
		return nil
	}
	mentions(t, notices(run(t, a).Log), "call of add into its reasoning")
}
