package service

import (
	"reflect"
	"slices"

	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/arguments"
	"loupe/internal/diag"
)

// readMessages takes in the project's conversation, and returns the texts of its system messages.
func (b *blueprint) readMessages() (system []string) {
	system, messages, err := b.project.Messages.ReadFor(b.model.Info())
	if b.messages = messages; err != nil {
		b.diagnostics.Add(diag.Error, 0, "messages: %v.", err)
	}
	return system
}

// recall answers a call with the result that the project's messages have for the same
// tool and arguments. Of several, it takes that of the call with the same id, or else the last.
func (b *blueprint) recall(name string) func(*tool.Call) (string, bool) {
	return func(call *tool.Call) (result string, known bool) {
		var same []string // the ids of the latest reply's equal calls
		for _, message := range b.messages {
			if message.Role == chat.Assistant {
				same = nil
			}
			for _, logged := range message.Calls {
				if logged.Name != name {
					continue
				} else if given, err := arguments.Parse(logged.Arguments); err == nil && reflect.DeepEqual(given, call.Arguments) {
					same = append(same, logged.ID)
				}
			}
			if message.Role == chat.Tool && slices.Contains(same, message.CallID) {
				if result, known = message.Text, true; message.CallID == call.ID {
					break
				}
			}
		}
		return result, known
	}
}
