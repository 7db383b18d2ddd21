// Package tool defines what a model can call: tools, their options and hooks,
// toolkits, and the context that a run hands to them.
package tool

import (
	"context"
	"encoding/json"

	"loupe/core/schema"
)

// Tool is anything that a model can call. Make one from a Go function with [New],
// or fill in Name, Parameters and Run. It is a value: change a copy freely.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Parameters is the JSON Schema of the arguments. Nil means none.
	Parameters json.RawMessage `json:"-"`
	Options
	// OpenParameters lets a call have any argument that the schema allows, as suits
	// a schema from elsewhere. Otherwise one that it does not name refuses the call.
	OpenParameters bool `json:"-"`
	// Hidden names the parameters that the run fills in and the model never sees.
	Hidden []string `json:"-"`
	// Toolkit is the name of the toolkit that provided the tool, if one did.
	Toolkit string `json:"-"`
	// Revision is part of the cache key. Change it when the tool's code changes.
	Revision string `json:"-"`
	// Reads, unless nil, describes the present state of whatever else the tool can
	// read, such as files. It is part of the cache key.
	Reads func(ctx context.Context) (string, error) `json:"-"`
	// Recall, unless nil, is asked before a call pauses for external execution. A result
	// that it knows settles the call.
	Recall func(call *Call) (result string, known bool) `json:"-"`
	// Run does the work, with arguments that the schema accepted. Calls of one
	// turn run concurrently.
	Run func(ctx context.Context, call *Call) (any, error) `json:"-"`
}

// Options control how an agent offers and runs a tool.
type Options struct {
	// Instructions join the system message while the tool is offered.
	Instructions string `json:"instructions"`
	// Strict sends the schema in the form of [schema.Function.Strictly].
	Strict bool `json:"strict"`
	// ShowResult makes the result part of the answer. The model still gets it.
	ShowResult bool `json:"show_result"`
	// StopAfterToolCall makes the result the answer, with no further request.
	StopAfterToolCall bool `json:"stop_after_tool_call"`

	// A tool may pause the run in one of three ways: for approval, for arguments
	// from the user, or for a result that is produced elsewhere.
	RequiresConfirmation bool `json:"requires_confirmation"`
	RequiresUserInput    bool `json:"requires_user_input"`
	ExternalExecution    bool `json:"external_execution"`
	// UserInputFields are hidden from the model and asked of the user. If there
	// are none, the model fills in everything and the user may change any of it.
	UserInputFields []string `json:"user_input_fields"`

	// CacheResults reuses the result of an equal call for CacheTTL seconds (an
	// hour if 0). With a CacheDir, the cache outlives the process.
	CacheResults bool    `json:"cache_results"`
	CacheTTL     float64 `json:"cache_ttl"`
	CacheDir     string  `json:"cache_dir"`

	// A call passes through PreHook, ToolHooks (outermost first), the cache, the
	// tool and PostHook.
	PreHook   Hook      `json:"-"`
	ToolHooks []Wrapper `json:"-"`
	PostHook  Hook      `json:"-"`

	// DynamicSchema is asked before each request for the function to send in
	// place of base. If it fails, base is sent. The name cannot change.
	DynamicSchema func(ctx context.Context, run *RunContext, base schema.Function) (schema.Function, error) `json:"-"`
}

// Call is one call of a tool.
type Call struct {
	ID   string
	Name string
	// Arguments hold numbers as json.Number. A pre-hook may change them.
	Arguments map[string]any
	// Result and Err are the outcome, for a post-hook to read or change.
	Result any
	Err    error
	// RunContext returns the run's context. Its first use waits for the turn's
	// earlier calls, so that calls which share the session state take turns and
	// no change is lost.
	RunContext func() *RunContext
}

// Hook runs before or after a tool. Its error becomes the call's, and that of a
// pre-hook keeps the tool from running.
type Hook func(ctx context.Context, call *Call) error

// Wrapper runs around a tool. It may change the arguments or the result, and
// may call next any number of times.
type Wrapper func(ctx context.Context, call *Call, next Next) (any, error)

// Next continues a call and returns its value. From the cache, that is a string
// or a json.RawMessage.
type Next func(arguments map[string]any) (any, error)

// Retry is an error that a tool or hook returns to ask the model for another
// attempt. Its text should say what to change.
type Retry string

func (r Retry) Error() string { return string(r) }

// Stop is an error that a tool or hook returns to end the run with its text as
// the answer. The other calls of the turn still finish.
type Stop string

func (s Stop) Error() string { return string(s) }
