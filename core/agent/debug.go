package agent

import (
	"fmt"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// debugText describes an event that has just been applied, or is empty for one
// that is not a step.
func (r *run) debugText(event Event) string {
	switch event := event.(type) {
	case *ModelRequestStarted:
		lines := []string{fmt.Sprintf("request %d to %s: %d messages; tools: %s", event.Turn, r.state.model.ID, len(r.state.messages), r.toolNames())}
		if event.System != nil {
			lines = append(lines, "system: "+*event.System)
		}
		for _, message := range unanswered(r.state.messages) {
			lines = append(lines, fmt.Sprintf("%s: %s", message.Role, abridge(message.Text)))
		}
		return strings.Join(lines, "\n  ")
	case *ModelRequestCompleted:
		lines := []string{fmt.Sprintf("reply: finish reason %q; %d tokens in, %d out", event.FinishReason, event.Usage.Input, event.Usage.Output)}
		for _, call := range event.Message.Calls {
			lines = append(lines, fmt.Sprintf("call %s: %s %s", call.ID, call.Name, abridge(call.Arguments)))
		}
		return strings.Join(lines, "\n  ")
	case *ToolCallCompleted:
		text := fmt.Sprintf("result %s: %s", event.CallID, abridge(event.Text()))
		if event.Changes != nil {
			text += "\n  session: " + abridge(string(jsonutil.Must(event.Changes)))
		}
		return text
	}
	return ""
}

// unanswered returns the messages since the model last spoke.
func unanswered(messages []*chat.Message) []*chat.Message {
	for i, message := range slices.Backward(messages) {
		if message.Role == chat.Assistant {
			return messages[i+1:]
		}
	}
	return messages
}
