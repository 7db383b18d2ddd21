package agent

import (
	"context"
	"encoding/json"

	"loupe/core/chat"
	"loupe/core/tool"
)

type historyEntry struct {
	Role    chat.Role `json:"role"`
	Content string    `json:"content"`
}

// historyTool reads the earlier runs of the conversation: each prompt and its answer.
func (r *run) historyTool() tool.Tool {
	earlier := r.state.earlier
	return tool.Tool{
		Name:        "get_chat_history",
		Description: "Read the earlier messages of this conversation, oldest first.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"num_chats":{"type":"integer",` +
			`"description":"How many of the latest exchanges to read. Leave it out for all.","minimum":0}}}`),
		Run: func(_ context.Context, call *tool.Call) (any, error) {
			var count *int
			if given, ok := call.Arguments["num_chats"].(json.Number); ok {
				if n, err := given.Int64(); err == nil {
					count = new(int(n))
				}
			}
			var entries []historyEntry
			for _, messages := range lastOf(earlier, count) {
				entries = append(entries, historyEntry{chat.User, messages[0].Text}, historyEntry{chat.Assistant, messages[len(messages)-1].Text})
			}
			return entries, nil
		},
	}
}
