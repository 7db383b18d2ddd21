package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

// LogVersion is the version of the log format that this package writes.
const LogVersion = 1

// WireRevision rises when a release encodes the same request in other bytes. A log holds what a
// request said and not its bytes, so only one of the current revision is rebuilt exactly.
const WireRevision = 1

// maxRunDepth bounds the cost of a log from elsewhere: each event counts once
// for every run that encloses it.
const maxRunDepth = 64

// Log is the events of a run, or of the runs of a conversation one after
// another. It survives encoding/json whole.
type Log []Event

var eventTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, event := range []Event{
		&RunStarted{}, &RunContinued{}, &ModelRequestStarted{}, &RunContent{}, &ReasoningContent{},
		&ToolCallArguments{}, &ModelRequestCompleted{}, &ToolCallStarted{}, &ToolCallCompleted{},
		&Output{}, &Notice{}, &Debug{}, &RunPaused{}, &RunCompleted{}, &RunError{}, &RunCancelled{},
	} {
		types[typeName(event)] = reflect.TypeOf(event).Elem()
	}
	return types
}()

func typeName(event Event) string { return reflect.TypeOf(event).Elem().Name() }

// UnmarshalJSON reads a list of events. It refuses a log of a newer version,
// and one whose runs are nested more than 64 deep.
func (l *Log) UnmarshalJSON(data []byte) error {
	list := gjson.ParseBytes(data)
	if !list.IsArray() && list.Type != gjson.Null {
		return errors.New("a log must be a list of events")
	}
	*l = nil
	var outline Outline
	for i, item := range list.Array() {
		name := item.Get("type").Str
		if name == "RunStarted" && item.Get("version").Int() > LogVersion {
			return fmt.Errorf("the log has version %s, and this release reads up to %d", item.Get("version").Raw, LogVersion)
		}
		if name == "" {
			return fmt.Errorf("event %d has no type", i+1)
		}
		var event Event = &Foreign{JSON: json.RawMessage(item.Raw)}
		if known := eventTypes[name]; known != nil {
			event, _ = reflect.TypeAssert[Event](reflect.New(known))
		}
		if err := json.Unmarshal([]byte(item.Raw), event); err != nil {
			return fmt.Errorf("event %d (%s): %w", i+1, name, err)
		}
		if outline.add(event).depth > maxRunDepth {
			return fmt.Errorf("the run of event %d is nested deeper than the limit of %d", i+1, maxRunDepth)
		}
		if start, ok := event.(*RunStarted); ok && slices.Contains(start.Messages, nil) {
			return fmt.Errorf("event %d (%s) has a message that is null", i+1, name)
		}
		restoreExact(event)
		*l = append(*l, event)
	}
	return nil
}

// Session returns the session as the last outermost run left it.
func (l Log) Session() (Session, error) {
	outline := l.Outline()
	state, err := outline.replay(outline.last)
	return state.session, err
}

// Request rebuilds the last request that the log shows, as it was finally sent,
// and names the model it went to. Cut the log to see an earlier one.
func (l Log) Request() (chat.Request, chat.ModelInfo, error) {
	for i, event := range slices.Backward(l) {
		started, ok := event.(*ModelRequestStarted)
		if !ok {
			continue
		}
		state, err := l[:i+1].Outline().replayWithHistory(started.RunID)
		for _, later := range l[i+1:] {
			if retry, ok := later.(*Notice); ok && retry.RunID == started.RunID {
				state.apply(retry)
			}
		}
		return state.request(), state.model, err
	}
	return chat.Request{}, chat.ModelInfo{}, errors.New("the log holds no request")
}

// replay reads one run's state from its events. The state is usable even with an error.
func (o *Outline) replay(runID string) (*state, error) {
	s := newState(runID)
	s.replaying = true
	for _, event := range o.Run(runID).Events {
		s.apply(event)
	}
	s.replaying = false
	if s.start == nil {
		return s, fmt.Errorf("the events lack the start of the run %q", runID)
	}
	return s, s.fault
}

// replayWithHistory also puts the earlier messages of the conversation in place.
func (o *Outline) replayWithHistory(runID string) (*state, error) {
	s, err := o.replay(runID)
	if err == nil {
		err = s.recall(o)
	}
	return s, err
}
