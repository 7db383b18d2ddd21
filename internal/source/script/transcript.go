package script

import (
	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/randomid"
)

// These mark the runs and the replies that a script wrote into a request.
const (
	givenPrefix = "given_"
	givenReason = "written by the script"
)

// transcribe writes the messages before a request's prompt as runs. If the request has no
// prompt, the model is to go on with the last of them, whose id is then returned as open.
func transcribe(messages []chat.Message) (log agent.Log, open string) {
	hasPrompt := len(messages) > 0 && messages[len(messages)-1].Role == chat.User
	if hasPrompt {
		messages = messages[:len(messages)-1]
	}
	names, turns := map[string]string{}, 0
	add := func(event agent.Event) { log = append(log, stamped(open, event)) }
	for i, message := range messages {
		if message.Role == chat.User || i == 0 {
			started := &agent.RunStarted{Version: agent.LogVersion, PreviousRunID: open}
			if message.Role == chat.User {
				started.Prompt, started.Media = message.Text, message.Media
			}
			open, turns = givenPrefix+randomid.New(), 0
			add(started)
			add(&agent.Notice{Message: "The script put these messages into its request."})
		}
		switch message.Role {
		case chat.Assistant:
			turns++
			add(&agent.ModelRequestStarted{Turn: turns})
			add(&agent.ModelRequestCompleted{Message: message, FinishReason: givenReason})
			for _, call := range message.Calls {
				names[call.ID] = call.Name
			}
		case chat.Tool:
			add(&agent.ToolCallCompleted{CallID: message.CallID, Name: names[message.CallID], Result: &message.Text})
		case chat.User:
		}
		if isLast := i == len(messages)-1; isLast && hasPrompt || !isLast && messages[i+1].Role == chat.User {
			add(&agent.RunCompleted{Content: message.Text})
		}
	}
	if hasPrompt {
		return log, ""
	}
	return log, open
}

func stamped(runID string, event agent.Event) agent.Event {
	(&agent.Writer{RunID: runID}).Write(event)
	return event
}
