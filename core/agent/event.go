package agent

import (
	"encoding/json"

	"loupe/core/chat"
)

// Event is one entry of a [Log]: a pointer to one of the types below that embed [Header].
type Event interface{ Head() *Header }

// Header is what every event has.
type Header struct {
	// Type is the name of the event's Go type.
	Type  string `json:"type"`
	RunID string `json:"run_id"`
	// ParentRunID and ParentCallID place a nested run.
	ParentRunID  string `json:"parent_run_id,omitempty"`
	ParentCallID string `json:"parent_call_id,omitempty"`
	// Time is in milliseconds since 1970.
	Time int64 `json:"time"`
}

// Head returns the header itself.
func (h *Header) Head() *Header { return h }

// RunStarted opens a run with all that it was given.
type RunStarted struct {
	Header
	// Version is that of the log format.
	Version int `json:"version"`
	// Wire is the [WireRevision] of the release that began the run.
	Wire  int            `json:"wire,omitempty"`
	Agent string         `json:"agent,omitempty"`
	Model chat.ModelInfo `json:"model"`
	// Messages come before the prompt.
	Messages []*chat.Message `json:"messages,omitempty"`
	Prompt   string          `json:"prompt"`
	// PromptEcho is the Echo of an imported prompt, for Model.
	PromptEcho string       `json:"prompt_echo,omitempty"`
	Media      []chat.Media `json:"media,omitempty"`
	UserID     string       `json:"user_id,omitempty"`
	SessionID  string       `json:"session_id,omitempty"`
	Session
	// Exact repeats, as text, the values of the session state that JavaScript could round.
	Exact map[string]string `json:"exact,omitempty"`
	// Member marks the run of a team's member, which works on its parent's session.
	Member bool `json:"member,omitempty"`
	// PreviousRunID is the run that this one follows in its conversation, of
	// which the last HistoryRuns runs are sent, or all of them if that is nil.
	PreviousRunID string `json:"previous_run_id,omitempty"`
	HistoryRuns   *int   `json:"history_runs,omitempty"`
}

// RunContinued resumes a run.
type RunContinued struct {
	Header
	Decisions map[string]Decision `json:"decisions,omitempty"`
	// Changes is what the rest of the team did to a member's session meanwhile.
	Changes *Changes `json:"changes,omitempty"`
}

// ModelRequestStarted holds only what differs from the run's previous request.
// [Log.Request] rebuilds the whole.
type ModelRequestStarted struct {
	Header
	// Turn counts from 1.
	Turn   int             `json:"turn"`
	Model  *chat.ModelInfo `json:"model,omitempty"`
	System *string         `json:"system,omitempty"`
	// ToolsJSON is a list of schema.Function. As text, it passes through
	// JavaScript with its numbers and key order intact.
	ToolsJSON string         `json:"tools_json,omitempty"`
	Settings  *chat.Settings `json:"settings,omitempty"`
}

// RunContent is the next piece of the answer.
type RunContent struct {
	Header
	Text string `json:"text"`
	// CallID is set if the text is a tool's result and not the model's.
	CallID string `json:"call_id,omitempty"`
}

// ReasoningContent is the next piece of the model's reasoning.
type ReasoningContent struct {
	Header
	Text string `json:"text"`
}

// ToolCallArguments is the next piece of the arguments of the reply's call number Index.
type ToolCallArguments struct {
	Header
	Index int    `json:"index"`
	Name  string `json:"name"`
	Text  string `json:"text"`
}

// ModelRequestCompleted holds the model's whole reply.
type ModelRequestCompleted struct {
	Header
	Message      chat.Message `json:"message"`
	FinishReason string       `json:"finish_reason"`
	Usage        chat.Usage   `json:"usage"`
	Status       int          `json:"status,omitempty"`
	Raw          string       `json:"raw,omitempty"`
}

// ToolCallStarted says that a tool really runs, or is served from the cache.
type ToolCallStarted struct {
	Header
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	// ArgumentsJSON is Arguments as text, in which JavaScript cannot round a large integer.
	ArgumentsJSON string `json:"arguments_json"`
}

// ToolCallCompleted settles a call, whether it ran or was refused.
type ToolCallCompleted struct {
	Header
	CallID string `json:"call_id"`
	Name   string `json:"name"`
	// Either Result or Error is set, to the text that the model gets.
	Result *string `json:"result,omitempty"`
	Error  string  `json:"error,omitempty"`
	Cached bool    `json:"cached"`
	// Shown makes the result part of the answer, and Stop makes it the answer.
	Shown   bool     `json:"shown,omitempty"`
	Stop    bool     `json:"stop,omitempty"`
	Changes *Changes `json:"changes,omitempty"`
}

// Text is what the model gets.
func (c *ToolCallCompleted) Text() string {
	if c.Result != nil {
		return *c.Result
	}
	return c.Error
}

// Output is text that a tool, hook or factory printed.
type Output struct {
	Header
	Text   string `json:"text"`
	CallID string `json:"call_id,omitempty"`
}

// Notice reports a retry, a repair, an answer that was sent back, or something skipped.
type Notice struct {
	Header
	Message string `json:"message"`
	CallID  string `json:"call_id,omitempty"`
	// WaitMS is the pause before a retry.
	WaitMS int64 `json:"wait_ms,omitempty"`
	// Changed holds the body fields that a retry changed, for the rest of the run.
	Changed map[string]json.RawMessage `json:"changed,omitempty"`
	// Correction is the user message with which an answer goes back to the model.
	Correction string `json:"correction,omitempty"`
}

// Debug describes the event before it, for an agent with DebugMode.
type Debug struct {
	Header
	Text string `json:"text"`
}

// Foreign is a stored event of a type that this package does not have. An [Agent]
// passes over it, and it is written again as it was read.
type Foreign struct {
	Header
	JSON json.RawMessage `json:"-"`
}

// MarshalJSON returns the event whole.
func (f *Foreign) MarshalJSON() ([]byte, error) { return f.JSON, nil }

// RunPaused ends a run that waits for decisions.
type RunPaused struct {
	Header
	Pending []Pending `json:"pending"`
}

// RunCompleted ends a run that has an answer.
type RunCompleted struct {
	Header
	Content string `json:"content"`
	// Usage is summed over the run, its pauses and its nested runs.
	Usage chat.Usage `json:"usage"`
}

// RunError ends a run that failed.
type RunError struct {
	Header
	Message string `json:"message"`
	// Status and Raw are the response that caused it, if one did.
	Status int    `json:"status,omitempty"`
	Raw    string `json:"raw,omitempty"`
	// ModelFailed says that the request to the model is what failed.
	ModelFailed bool `json:"model_failed,omitempty"`
}

// RunCancelled ends a run whose context was cancelled.
type RunCancelled struct{ Header }
