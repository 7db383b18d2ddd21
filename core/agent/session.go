package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"loupe/core/tool"
	"loupe/internal/govalue"
	"loupe/internal/jsonutil"
)

// Session is what tools can change and later runs inherit.
type Session struct {
	State    map[string]json.RawMessage `json:"session_state,omitempty"`
	Memories []string                   `json:"memories,omitempty"`
}

// Changes is what one call did to the [Session].
type Changes struct {
	Set     map[string]json.RawMessage `json:"set,omitempty"`
	Removed []string                   `json:"removed,omitempty"`
	// Memories, unless nil, is the new list.
	Memories *[]string `json:"memories,omitempty"`
	// Exact repeats, as text, the values of Set that JavaScript could round.
	Exact map[string]string `json:"exact,omitempty"`
}

// exactOf finds an event's values of the session state, and their twins as text.
func exactOf(event Event) (values map[string]json.RawMessage, exact *map[string]string) {
	var changes *Changes
	switch event := event.(type) {
	case *RunStarted:
		return event.State, &event.Exact
	case *RunContinued:
		changes = event.Changes
	case *ToolCallCompleted:
		changes = event.Changes
	}
	if changes == nil {
		return nil, nil
	}
	return changes.Set, &changes.Exact
}

// keepExact prepares an event for a passage through JavaScript.
func keepExact(event Event) {
	values, exact := exactOf(event)
	for key, value := range values {
		if !govalue.MayRound(value) || (*exact)[key] != "" {
			continue
		}
		if *exact == nil {
			*exact = map[string]string{}
		}
		(*exact)[key] = string(value)
	}
}

// restoreExact undoes what such a passage did.
func restoreExact(event Event) {
	values, exact := exactOf(event)
	for key := range values {
		if text := json.RawMessage((*exact)[key]); json.Valid(text) {
			values[key] = text
		}
	}
}

// with returns the changed session. Sessions are never changed in place, so
// they can be shared between goroutines and with events.
func (s Session) with(changes *Changes) Session {
	if changes == nil {
		return s
	}
	state := map[string]json.RawMessage{}
	maps.Copy(state, s.State)
	maps.Copy(state, changes.Set)
	for _, key := range changes.Removed {
		delete(state, key)
	}
	s.State = state
	if changes.Memories != nil {
		s.Memories = *changes.Memories
	}
	return s
}

// changesTo returns what turns s into after, or nil if they are the same.
func (s Session) changesTo(after Session) *Changes {
	changes := Changes{Set: map[string]json.RawMessage{}}
	for key, value := range after.State {
		if !bytes.Equal(s.State[key], value) {
			changes.Set[key] = value
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.State)) {
		if after.State[key] == nil {
			changes.Removed = append(changes.Removed, key)
		}
	}
	if !slices.Equal(s.Memories, after.Memories) {
		changes.Memories = new(append([]string{}, after.Memories...))
	}
	if len(changes.Set) == 0 && changes.Removed == nil && changes.Memories == nil {
		return nil
	}
	return &changes
}

func newSession(state map[string]any, memories []string) (Session, error) {
	session := Session{State: map[string]json.RawMessage{}, Memories: slices.Clone(memories)}
	for key, value := range state {
		var err error
		if session.State[key], err = jsonutil.Marshal(value); err != nil {
			return session, fmt.Errorf("JSON cannot carry the session state's %q: %w", key, err)
		}
	}
	return session, nil
}

// values is a copy of the state for a tool to work on.
func (s Session) values() map[string]any {
	values := map[string]any{}
	for key, encoded := range s.State {
		var value any
		if govalue.Unmarshal(encoded, &value) != nil {
			value = encoded // a number beyond float64
		}
		values[key] = value
	}
	return values
}

// loan is a session that a call has been given to work on, as view.
type loan struct {
	base Session
	view *tool.RunContext
}

// session is base with what has been changed in the view.
func (l *loan) session() (Session, error) {
	now, err := newSession(l.view.SessionState, l.view.Agent.Memories)
	// Compared with the view as it was lent, so that a value which is only spelled otherwise counts as untouched.
	lent, _ := newSession(l.base.values(), l.base.Memories) // it came from JSON
	return l.base.with(lent.changesTo(now)), err
}

func (l *loan) replace(session Session) {
	l.base = session
	l.view.SessionState, l.view.Agent.Memories = session.values(), slices.Clone(session.Memories)
}
