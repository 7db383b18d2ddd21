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

	turn      *turn // the reply whose results are not yet fed back
	turns     int
	callCount int // calls of the turns before this one
	partial   strings.Builder
	shown     []string
	fault     error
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
		s.messages = []*chat.Message{{Role: chat.User, Text: event.Prompt, Media: event.Media}}
	case *ModelRequestStarted:
		s.feedBack()
		s.partial.Reset()
		s.applyRequest(event)
	case *Notice:
		maps.Copy(s.retried, event.Changed)
	case *RunContent:
		if event.CallID == "" {
			s.partial.WriteString(event.Text)
		}
	case *ModelRequestCompleted:
		s.partial.Reset()
		s.turns++
		s.messages = append(s.messages, &event.Message)
		s.turn = &turn{
			text: event.Message.Text, calls: event.Message.Calls,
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
	case *ToolCallStarted:
		if s.turn.started[event.CallID] == "" {
			s.turn.startedBy[event.CallID] = s.turn.decisions[event.CallID]
		}
		// An approval is good for one start: a call that was cut short asks again.
		delete(s.turn.decisions, event.CallID)
		delete(s.turn.pending, event.CallID)
		s.turn.started[event.CallID] = event.ArgumentsJSON
	case *ToolCallCompleted:
		s.turn.results[event.CallID] = event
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
	}
	for _, call := range s.turn.calls {
		text := "Error: the run ended before this call began."
		if s.turn.started[call.ID] != "" {
			text = "Error: the run ended before this call finished, so its outcome is unknown."
		}
		if result := s.turn.results[call.ID]; result != nil {
			text = result.Text()
		}
		s.messages = append(s.messages, &chat.Message{Role: chat.Tool, CallID: call.ID, Text: text})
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
	for id := s.start.PreviousRunID; id != "" && !seen[id]; {
		seen[id] = true
		previous, err := outline.replay(id)
		if err != nil {
			return fmt.Errorf("this run follows an earlier one, whose events must come with it: %w", err)
		}
		if messages := previous.closedMessages(); messages != nil {
			s.earlier = append(s.earlier, messages)
		}
		id = previous.start.PreviousRunID
	}
	slices.Reverse(s.earlier)
	history := slices.Concat(lastOf(s.earlier, s.start.HistoryRuns)...)
	s.messages = append(history, s.messages...)
	return nil
}

// closedMessages is the run as a later one sends it. However the run ended,
// every call has a result and the assistant speaks last, as endpoints demand.
// A prompt that got no reply is left out.
func (s *state) closedMessages() []*chat.Message {
	closing := s.partial.String()
	if s.turn != nil {
		closing, _ = s.turn.stopsWith()
	}
	s.feedBack()
	switch last := s.messages[len(s.messages)-1]; {
	case last.Role == chat.Assistant:
		return s.messages
	case last.Role == chat.User && closing == "":
		return nil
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
