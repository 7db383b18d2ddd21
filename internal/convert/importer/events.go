package importer

import (
	"slices"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// Events returns the log that a conversation would have left had it been held here: a run for each
// prompt, and a notice for each problem. Its last request is the given one. The last run is left
// open unless the reply is an answer, so that it can be resumed.
func Events(model chat.ModelInfo, request chat.Request, reply []*chat.Message, problems []Problem) agent.Log {
	model.Imported, model.Simulated = true, false
	t := transcript{model: model, request: request}
	for at, m := range slices.Concat(request.Messages, reply) {
		t.add(m)
		for ; len(problems) > 0 && problems[0].At <= at; problems = problems[1:] {
			t.notices = append(t.notices, &agent.Notice{Message: problems[0].Message, CallID: problems[0].CallID})
		}
		if t.waiting == nil {
			t.writeNotices()
		}
	}
	if len(reply) == 0 {
		t.ask()
	} else if t.reply != nil && t.reply.Calls == nil {
		t.end()
	}
	return t.log
}

type transcript struct {
	model   chat.ModelInfo
	request chat.Request
	log     agent.Log

	run   agent.Writer
	turns int
	// reply is the run's last.
	reply *chat.Message
	// waiting holds the messages that fit no turn, such as a result with no call. They begin the next run.
	waiting []*chat.Message
	notices []*agent.Notice
}

func (t *transcript) write(event agent.Event) {
	t.run.Write(event)
	t.log = append(t.log, event)
}

func (t *transcript) writeNotices() {
	for _, notice := range t.notices {
		t.write(notice)
	}
	t.notices = nil
}

func (t *transcript) add(m *chat.Message) {
	answered := -1
	if m.Role == chat.Tool && t.reply != nil && t.waiting == nil {
		answered = slices.IndexFunc(t.reply.Calls, func(asked chat.Call) bool { return asked.ID == m.CallID })
	}
	switch {
	case m.Role == chat.User && (m.Text != "" || m.Media != nil):
		t.begin(m)
	case m.Role == chat.Assistant:
		t.ask()
		t.write(&agent.ModelRequestCompleted{Message: *m})
		t.reply = m
	case answered >= 0:
		completed := &agent.ToolCallCompleted{CallID: m.CallID, Name: t.reply.Calls[answered].Name, Result: &m.Text}
		if m.Failed {
			completed.Result, completed.Error = nil, m.Text
		}
		t.write(completed)
	default:
		t.waiting = append(t.waiting, m)
	}
}

func (t *transcript) begin(prompt *chat.Message) {
	previous := t.run.RunID
	if previous != "" {
		t.end()
	}
	t.run, t.turns, t.reply = agent.Writer{}, 0, nil
	t.write(&agent.RunStarted{
		Version: agent.LogVersion, Model: t.model, PreviousRunID: previous, Messages: t.waiting,
		Prompt: prompt.Text, PromptEcho: prompt.Echo, Media: prompt.Media,
	})
	t.waiting = nil
	t.writeNotices()
}

func (t *transcript) ask() {
	if t.run.RunID == "" || t.waiting != nil || t.reply != nil && t.reply.Calls == nil {
		t.begin(&chat.Message{})
	}
	t.turns++
	started := &agent.ModelRequestStarted{Turn: t.turns}
	if t.turns == 1 {
		started.Model, started.System, started.Settings = &t.model, &t.request.System, &t.request.Settings
		if len(t.request.Tools) > 0 {
			started.ToolsJSON = string(jsonutil.Must(t.request.Tools))
		}
	}
	t.write(started)
}

func (t *transcript) end() {
	completed := &agent.RunCompleted{}
	if t.reply != nil {
		completed.Content = t.reply.Text
	}
	t.write(completed)
}
