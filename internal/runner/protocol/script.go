package protocol

import (
	"encoding/json"

	"loupe/core/chat"
)

// Execution asks for a script to be executed: a source that makes its own agents and runs them.
type Execution struct {
	Code string `json:"code"`
	// ModelID is the model in use, whichever the script names.
	ModelID string `json:"model_id"`
	// BuiltIn lists the names of the built-in tools and toolkits.
	BuiltIn []string `json:"built_in"`
	// OutputTypes names the types that the project's output_schema settings ask for.
	OutputTypes []string `json:"output_types,omitempty"`
	// Stop ends the script at its first run call, which is then declared and not made.
	Stop bool `json:"stop"`
	// Prompt is the project's, for a framework whose guards must see it in place of the script's.
	Prompt string `json:"prompt"`
	// Through, with Stop, declares the script's plain functions as that framework would, or as "loupe" does.
	Through string `json:"through"`
	// API is that of the model in use.
	API string `json:"-"`
}

// RunCall is a script's call to run an agent, or to continue a paused run.
type RunCall struct {
	Task int `json:"task"`
	// Listener is the number under which the runner is told the run's events.
	Listener int `json:"listener"`
	// Stream asks for the pieces of the answer among them.
	Stream bool `json:"stream"`
	// Interactive sends a pause to the page. Otherwise the script gets it.
	Interactive bool `json:"interactive"`

	Declaration Declaration `json:"declaration"`
	// Main marks the agent of the first run call, to which the project's settings apply.
	Main  bool         `json:"main"`
	Model *ScriptModel `json:"model"`

	Prompt       string                     `json:"prompt"`
	Media        []chat.Media               `json:"media"`
	UserID       string                     `json:"user_id"`
	SessionID    string                     `json:"session_id"`
	SessionState map[string]json.RawMessage `json:"session_state"`
	Memories     []string                   `json:"memories"`
	// Previous is the run that this one follows in its session.
	Previous string `json:"previous"`

	// Continue is a paused run, and Decisions a map of agent.Decision for it.
	Continue  string          `json:"continue"`
	Decisions json.RawMessage `json:"decisions"`

	// Framework is set for a real framework's agent, which has taken the project's prompt itself.
	Framework string `json:"framework"`
	// Version is that of the framework, for an [Execution] with Through.
	Version string `json:"version"`
	// Request stands for the settings, the prompt and all tools but those that the runner can call.
	Request *ClientRequest `json:"request"`
	Turn    *Turn          `json:"-"`
}

// ScriptModel is the endpoint that a script names. It holds no key.
type ScriptModel struct {
	BaseURL string `json:"base_url"`
	ID      string `json:"id"`
	API     string `json:"api"`
}

// RunEvent is an event of a run that a script waits for.
type RunEvent struct {
	Listener int `json:"listener"`
	Event    any `json:"event"`
	// Replayed says that the script has seen the event before, in an earlier page.
	Replayed bool `json:"replayed"`
}

// RunResult answers a [RunCall].
type RunResult struct {
	// End is the RunCompleted or RunPaused event.
	End any `json:"end"`
	// Session is the agent.Session that the run left.
	Session any `json:"session"`
}

// Question is a script's input().
type Question struct {
	Task   int    `json:"task"`
	Prompt string `json:"prompt"`
}

// Imports is the parameters of "prepare": the import statements of a source that is about to be executed.
type Imports struct {
	Imports []string `json:"imports"`
}
