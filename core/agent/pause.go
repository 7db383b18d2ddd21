package agent

import (
	"encoding/json"
	"errors"
	"maps"

	"loupe/core/tool"
	"loupe/internal/arguments"
	"loupe/internal/jsonutil"
)

// PauseKind is what a [Pending] call waits for.
type PauseKind string

// The kinds of pause.
const (
	Confirmation      PauseKind = "confirmation"
	UserInput         PauseKind = "user_input"
	ExternalExecution PauseKind = "external_execution"
	// Interrupted is a call that started and whose end is not in the log. Approve runs
	// it again, Result stands for its outcome, and a rejection leaves that unknown.
	Interrupted PauseKind = "interrupted"
	// Step is a stop of a Stepwise agent. Before a request, the pending call has no name.
	Step PauseKind = "step"
)

// Pending is a call that waits for a [Decision]. Its arguments have been checked.
type Pending struct {
	CallID        string          `json:"call_id"`
	Name          string          `json:"name"`
	Arguments     json.RawMessage `json:"arguments"`
	ArgumentsJSON string          `json:"arguments_json"`
	Kind          PauseKind       `json:"kind"`
	// For UserInput: the tool's whole schema, and the fields that the model did not see.
	Parameters json.RawMessage `json:"parameters,omitempty"`
	Fields     []string        `json:"fields,omitempty"`
}

// Decision answers a [Pending] call: Approve for a confirmation or a step, Input for
// user input, Result for external execution. Approve false rejects any call.
type Decision struct {
	Approve *bool `json:"approve,omitempty"`
	// Note goes to the model with a rejection.
	Note string `json:"note,omitempty"`
	// Input is a JSON object, laid over the model's arguments.
	Input json.RawMessage `json:"input,omitempty"`
	// InputJSON is Input as text, for callers whose numbers are not exact.
	InputJSON string  `json:"input_json,omitempty"`
	Result    *string `json:"result,omitempty"`
}

func (d Decision) approves() bool { return d.Approve != nil && *d.Approve }

func (d Decision) rejects() bool { return d.Approve != nil && !*d.Approve }

func (d Decision) hasInput() bool { return d.Input != nil || d.InputJSON != "" }

func (d Decision) rejection(started bool) error {
	message := "the user rejected this call, so it did not run."
	if started {
		message = "this call was interrupted, so its outcome is unknown: it may have taken effect. The user chose not to run it again."
	}
	if d.Note != "" {
		message += " Their note: " + d.Note
	}
	return errors.New(message)
}

// over returns the arguments with the user's input laid over them.
func (d Decision) over(given map[string]any) (map[string]any, error) {
	text := d.InputJSON
	if text == "" {
		text = string(d.Input)
	}
	input, err := arguments.Parse(text)
	merged := maps.Clone(given)
	maps.Copy(merged, input)
	return merged, err
}

func pauseKindOf(t tool.Tool) PauseKind {
	switch {
	case t.RequiresConfirmation:
		return Confirmation
	case t.RequiresUserInput || len(t.UserInputFields) > 0:
		return UserInput
	case t.ExternalExecution:
		return ExternalExecution
	}
	return ""
}

func newPending(callID string, t tool.Tool, kind PauseKind, given map[string]any) *Pending {
	encoded := jsonutil.Must(given)
	pending := &Pending{CallID: callID, Name: t.Name, Kind: kind, Arguments: encoded, ArgumentsJSON: string(encoded)}
	if kind == UserInput {
		pending.Parameters, pending.Fields = parametersOf(t), t.UserInputFields
	}
	return pending
}
