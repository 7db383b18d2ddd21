package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/schema"
)

// state is what one run's events add up to. Live and resumed runs both build it
// with apply, which is why they cannot differ.
type state struct {
	runID string
	start *RunStarted
	// earlier holds the messages of each earlier run of the conversation.
	earlier [][]*chat.Message
	// messages are those of earlier that are sent, and then the run's own.
	messages []*chat.Message
	session  Session
	// sharing holds the runs that work on this session: its own, and its members' at any depth.
	sharing map[string]bool
	// replaying is set while a log is read, when nothing else holds the session.
	replaying bool

	model     chat.ModelInfo
	system    string
	toolsJSON string
	tools     []schema.Function
	settings  chat.Settings
	retried   map[string]json.RawMessage

	turn  *turn // the reply whose results are not yet fed back
	turns int
	// importedTurns were taken elsewhere, and count against no limit.
	importedTurns int
	callCount     int // calls of the turns before this one
	corrections   int // answers that were sent back
	partial       strings.Builder
	shown         []string
	fault         error
}

// turn is a reply, with what has become of its calls.
type turn struct {
	text      string
	calls     []chat.Call
	results   map[string]*ToolCallCompleted
	decisions map[string]Decision
	pending   map[string]Pending
	// started holds the arguments of each call that began, and delegated the member's run that it began.
	started   map[string]string
	delegated map[string]string
	// startedBy holds the decision, if any, by which each call first began.
	startedBy map[string]Decision
	// imported is set until a turn from elsewhere is continued here. It is
	// answered by just the results that were logged, in their order.
	imported bool
	logged   []*chat.Message
}

func newState(runID string) *state {
	return &state{runID: runID, sharing: map[string]bool{runID: true}, retried: map[string]json.RawMessage{}}
}

func (s *state) apply(event Event) {
	s.applyToSession(event)
	if event.Head().RunID != s.runID {
		s.applyNested(event)
		return
	}
	switch event := event.(type) {
	case *RunStarted:
		s.start = event
		s.messages = slices.Clone(event.Messages)
		if goesOn := len(event.Messages) > 0 || event.Model.Imported; !goesOn || event.Prompt != "" || len(event.Media) > 0 {
			prompt := &chat.Message{Role: chat.User, Text: event.Prompt, Media: event.Media}
			if event.PromptEcho != "" {
				prompt.Echo, prompt.EchoTo = event.PromptEcho, event.Model.URL
			}
			s.messages = append(s.messages, prompt)
		}
	case *ModelRequestStarted:
		s.feedBack()
		s.partial.Reset()
		s.applyRequest(event)
	case *Notice:
		maps.Copy(s.retried, event.Changed)
		if event.Correction != "" && s.turn != nil {
			s.feedBack()
			s.messages = append(s.messages, &chat.Message{Role: chat.User, Text: event.Correction})
			s.corrections++
		}
	case *RunContent:
		if event.CallID == "" {
			s.partial.WriteString(event.Text)
		}
	case *ModelRequestCompleted:
		s.partial.Reset()
		if s.turns++; s.model.Imported {
			s.importedTurns++
		}
		s.messages = append(s.messages, &event.Message)
		s.turn = &turn{
			text: event.Message.Text, calls: event.Message.Calls, imported: s.model.Imported,
			results: map[string]*ToolCallCompleted{}, decisions: map[string]Decision{}, pending: map[string]Pending{},
			started: map[string]string{}, delegated: map[string]string{}, startedBy: map[string]Decision{},
		}
	default:
		if s.turn != nil {
			s.applyToTurn(event)
		}
	}
}

// applyToSession takes a member's changes as they happen, so that the other
// calls of the turn build on them even if the member pauses.
func (s *state) applyToSession(event Event) {
	if start, ok := event.(*RunStarted); ok && start.Member && s.sharing[start.ParentRunID] {
		s.sharing[start.RunID] = true
	}
	if !s.sharing[event.Head().RunID] {
		return
	}
	switch event := event.(type) {
	case *RunStarted:
		s.session = event.with(&Changes{}) // a copy, which a replay may change
	case *RunContinued:
		s.change(event.Changes)
	case *ToolCallCompleted:
		s.change(event.Changes)
	}
}

// change works in place during a replay, where a copy for each change would
// cost the square of the log's length.
func (s *state) change(changes *Changes) {
	if changes == nil || !s.replaying || s.session.State == nil {
		s.session = s.session.with(changes)
		return
	}
	maps.Copy(s.session.State, changes.Set)
	for _, key := range changes.Removed {
		delete(s.session.State, key)
	}
	if changes.Memories != nil {
		s.session.Memories = *changes.Memories
	}
}

func (s *state) applyRequest(event *ModelRequestStarted) {
	if event.Model != nil {
		s.model = *event.Model
		clear(s.retried)
	}
	if event.System != nil {
		s.system = *event.System
	}
	if event.Settings != nil {
		s.settings = *event.Settings
	}
	if event.ToolsJSON != "" {
		s.toolsJSON, s.tools = event.ToolsJSON, nil
		if err := json.Unmarshal([]byte(event.ToolsJSON), &s.tools); err != nil {
			s.fault = fmt.Errorf("the tools of turn %d cannot be read: %w", event.Turn, err)
		}
	}
}

func (s *state) applyToTurn(event Event) {
	switch event := event.(type) {
	case *RunPaused:
		clear(s.turn.decisions) // one that did not settle its call must be made again
		for _, pending := range event.Pending {
			s.turn.pending[pending.CallID] = pending
		}
	case *RunError:
		clear(s.turn.decisions) // the tools may be mended before the next try
	case *RunContinued:
		maps.Copy(s.turn.decisions, event.Decisions)
		s.turn.imported = false
	case *ToolCallStarted:
		if s.turn.started[event.CallID] == "" {
			s.turn.startedBy[event.CallID] = s.turn.decisions[event.CallID]
		}
		// An approval is good for one start: a call that was cut short asks again.
		delete(s.turn.decisions, event.CallID)
		delete(s.turn.pending, event.CallID)
		s.turn.started[event.CallID] = event.ArgumentsJSON
	case *ToolCallCompleted:
		if s.turn.results[event.CallID] = event; s.turn.imported {
			s.turn.logged = append(s.turn.logged, &chat.Message{Role: chat.Tool, CallID: event.CallID, Text: event.Text(), Failed: event.Result == nil})
		}
	}
}

func (s *state) applyNested(event Event) {
	switch event := event.(type) {
	case *RunStarted:
		if event.Member && event.ParentRunID == s.runID && s.turn != nil {
			s.turn.delegated[event.ParentCallID] = event.RunID
		}
	case *ToolCallStarted:
		if s.turn != nil { // the approval that was passed down to a member is spent too
			delete(s.turn.decisions, event.CallID)
		}
	}
}

// feedBack closes the turn: its results join the messages, in the model's order.
func (s *state) feedBack() {
	if s.turn == nil {
		return
	} else if s.turn.imported {
		s.messages, s.turn = append(s.messages, s.turn.logged...), nil
		return
	}
	for _, call := range s.turn.calls {
		text := "Error: the run ended before this call began."
		if s.turn.started[call.ID] != "" {
			text = "Error: the run ended before this call finished, so its outcome is unknown."
		}
		result := s.turn.results[call.ID]
		if result != nil {
			text = result.Text()
		}
		s.messages = append(s.messages, &chat.Message{Role: chat.Tool, CallID: call.ID, Text: text, Failed: result == nil || result.Result == nil})
	}
	s.shown = append(s.shown, s.turn.texts(isShown)...)
	s.callCount += len(s.turn.calls)
	s.turn = nil
}

func isShown(result *ToolCallCompleted) bool { return result.Shown && !result.Stop }

func (t *turn) texts(keep func(*ToolCallCompleted) bool) []string {
	var texts []string
	for _, call := range t.calls {
		if result := t.results[call.ID]; result != nil && keep(result) {
			texts = append(texts, result.Text())
		}
	}
	return texts
}

// stopsWith returns the answer, if a call of the turn ends the run.
func (t *turn) stopsWith() (string, bool) {
	answers := t.texts(func(result *ToolCallCompleted) bool { return result.Stop })
	return strings.Join(answers, "\n\n"), answers != nil
}

// request is what the model is sent now.
func (s *state) request() chat.Request {
	request := chat.Request{System: s.system, Messages: s.messages, Tools: s.tools, Settings: s.settings}
	if len(s.retried) > 0 {
		request.ExtraBody = map[string]json.RawMessage{}
		maps.Copy(request.ExtraBody, s.settings.ExtraBody)
		maps.Copy(request.ExtraBody, s.retried)
	}
	return request
}

// recall puts the conversation's earlier messages before the run's own.
func (s *state) recall(outline *Outline) error {
	seen := map[string]bool{}
	for next := s.start; next.PreviousRunID != "" && !seen[next.PreviousRunID]; {
		seen[next.PreviousRunID] = true
		previous, err := outline.replay(next.PreviousRunID)
		if err != nil {
			return fmt.Errorf("this run follows an earlier one, whose events must come with it: %w", err)
		}
		if messages := previous.closedMessages(next); len(messages) > 0 {
			s.earlier = append(s.earlier, messages)
		}
		next = previous.start
	}
	slices.Reverse(s.earlier)
	history := slices.Concat(lastOf(s.earlier, s.start.HistoryRuns)...)
	s.messages = append(history, s.messages...)
	return nil
}

// closedMessages is the run as the next one sends it. However the run ended,
// every call has a result and the assistant speaks last, as endpoints demand.
// A prompt that got no reply is left out. An imported run sends what was logged.
func (s *state) closedMessages(next *RunStarted) []*chat.Message {
	if next.Model.Imported || len(s.messages) == 0 {
		s.feedBack()
		return s.messages
	}
	closing := s.partial.String()
	if s.turn != nil {
		closing, _ = s.turn.stopsWith()
		s.turn.imported = false
	}
	s.feedBack()
	switch last := s.messages[len(s.messages)-1]; {
	case last.Role == chat.Assistant, last.Role == chat.User && s.start.Model.Imported && closing == "":
		return s.messages
	case last.Role == chat.User && closing == "" && s.corrections == 0:
		return s.messages[:min(len(s.messages), len(s.start.Messages))]
	case closing == "":
		closing = "(The run ended without an answer.)"
	}
	return append(s.messages, &chat.Message{Role: chat.Assistant, Text: closing})
}

// lastOf returns the last count items, or all if count is nil.
func lastOf[T any](items []T, count *int) []T {
	if count == nil {
		return items
	}
	return items[len(items)-min(max(*count, 0), len(items)):]
}
