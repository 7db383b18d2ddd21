package native

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/fatih/color"
	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/provider"
)

// PlayModel asks for an answer or one call. The trace has shown the conversation already.
func (h *Host) PlayModel(ctx context.Context, body []byte) ([]byte, error) {
	if h.Console.CanAsk() {
		for _, function := range gjson.GetBytes(body, "tools.#.function").Array() {
			h.Console.Err.Line(color.Faint, "/%s %s", function.Get("name"), function.Get("parameters.properties.@keys"))
		}
	}
	line, err := h.Console.Ask(ctx, `You are the model. Type an answer, or /tool {"argument": …}: `)
	if err != nil {
		return nil, fmt.Errorf("nobody plays the model: %w", err)
	}
	reply := provider.ManualReply{Text: line}
	if call, isCall := strings.CutPrefix(line, "/"); isCall {
		name, arguments, _ := strings.Cut(call, " ")
		reply = provider.ManualReply{Calls: []provider.ManualCall{{Name: name, Arguments: cmp.Or(arguments, "{}")}}}
	}
	return jsonutil.Must(reply), nil
}
