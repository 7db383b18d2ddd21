// Package protocol holds the messages that the engine and a runner exchange
// over package rpc. A runner only executes: the engine owns the schemas, the
// loop, the session, the network and the files.
//
// The engine asks:
//
//	check    Source → []Diagnostic   compile, and run nothing
//	compile  Source → []Diagnostic   compile for the invocations to come
//	prepare  Imports                 load the packages that a source imports
//	invoke   Invocation → Outcome
//	cancel   Task                    (notification)
//	event    RunEvent                (notification)
//
// The runner asks, always on behalf of a task that is still being invoked:
//
//	context  Task → tool.RunContext
//	next     Next → Outcome          a tool hook continues its call
//	fetch    Request → Response
//	run      RunCall → RunResult     a script runs an agent
//	ask      RunCall → Answer        a script's own client asks the model
//	input    Question → string
//	list     Task → []host.FileInfo
//	read     File → File
//	write    File
//	remove   File
//	started  Task                    (notification)
//	output   Output                  (notification)
//	died     Death                   (notification, from the sandbox)
package protocol

import (
	"encoding/json"
	"errors"
	"maps"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/govalue"
	"loupe/internal/jsonutil"
)

// Source is the user's code.
type Source struct {
	Code string `json:"code"`
}

// Task names an invocation.
type Task struct {
	Task int `json:"task"`
}

// Role is what a function is invoked as.
type Role string

// The roles.
const (
	// TopLevel runs the source's top-level code. It has no Function.
	TopLevel      Role = "top_level"
	Tool          Role = "tool"
	PreHook       Role = "pre_hook"
	PostHook      Role = "post_hook"
	ToolHook      Role = "tool_hook"
	Factory       Role = "factory"
	CacheKey      Role = "cache_key"
	DynamicSchema Role = "dynamic_schema"
)

// Invocation asks for one function of the source to be run.
type Invocation struct {
	Task     int    `json:"task"`
	Role     Role   `json:"role"`
	Function string `json:"function,omitempty"`
	// Params are a Go tool's plain parameters, as the model names them.
	Params []string `json:"params,omitempty"`
	// Begun says that the engine takes the task as begun, and needs no "started".
	Begun bool `json:"begun,omitempty"`
	// Toolkit is set for the toolkits' runner, where Function is one of its tools.
	Toolkit *Toolkit `json:"toolkit,omitempty"`

	CallID    string          `json:"call_id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Before is the outcome that a post-hook sees.
	Before *Outcome `json:"before,omitempty"`
	// Base is the function that a dynamic schema starts from.
	Base *schema.Function `json:"base,omitempty"`
	// Execution is the script, for top-level code that was not compiled before.
	Execution *Execution `json:"execution,omitempty"`
}

// Outcome is how a function ended.
type Outcome struct {
	Value   *Value   `json:"value,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Arguments are those of the call as a pre-hook left them.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Session is set if the function asked for the run context.
	Session *Session `json:"session,omitempty"`
	// Declared is what an [Execution] found.
	Declared *RunCall `json:"declared,omitempty"`
}

// Value is a result.
type Value struct {
	// Text is what the model would get, and IsJSON says that it encodes a value.
	Text   string `json:"text"`
	IsJSON bool   `json:"is_json,omitempty"`
	// Kept, unless 0, is the number under which the runner holds the value for a
	// while, so that a hook gets the value itself and not its text.
	Kept int `json:"kept,omitempty"`
}

// MarshalValue describes a result for the other side.
func MarshalValue(result any) (*Value, error) {
	if remote, ok := result.(Remote); ok {
		return new(Value(remote)), nil
	}
	text, err := tool.Text(result)
	_, isString := result.(string)
	return &Value{Text: text, IsJSON: !isString && json.Valid([]byte(text))}, err
}

// Remote is a JSON value of a runner's as it passes through the engine's hooks.
type Remote Value

// MarshalJSON returns the value's own JSON.
func (r Remote) MarshalJSON() ([]byte, error) { return []byte(r.Text), nil }

// Failure is an error. Kind is "retry" or "stop" for those of package tool.
type Failure struct {
	Message string `json:"message"`
	Kind    string `json:"kind,omitempty"`
}

// FailureOf describes an error, which may be nil.
func FailureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	if retry, ok := errors.AsType[tool.Retry](err); ok {
		return &Failure{string(retry), "retry"}
	}
	if stop, ok := errors.AsType[tool.Stop](err); ok {
		return &Failure{string(stop), "stop"}
	}
	message, _ := tool.Text(err.Error()) // for its limit; a string always has a text
	return &Failure{Message: message}
}

// Err is the error that f describes, or nil.
func (f *Failure) Err() error {
	switch {
	case f == nil:
		return nil
	case f.Kind == "retry":
		return tool.Retry(f.Message)
	case f.Kind == "stop":
		return tool.Stop(f.Message)
	}
	return errors.New(f.Message)
}

// Session is the part of the run context that a function can change. It travels
// by value with every message that passes control to the other side.
type Session struct {
	State    json.RawMessage `json:"state"`
	Memories []string        `json:"memories"`
}

// SessionOf reads the session from a run context, which may be nil.
func SessionOf(run *tool.RunContext) (*Session, error) {
	if run == nil {
		return nil, nil
	}
	state, err := jsonutil.Marshal(run.SessionState)
	if err != nil {
		return nil, errors.New("JSON cannot carry the session state: " + err.Error())
	}
	return &Session{state, run.Agent.Memories}, nil
}

// Into writes the session into a run context, keeping its map, to which the
// user's code may hold a reference.
func (s *Session) Into(run *tool.RunContext) error {
	var state map[string]any
	err := govalue.Unmarshal(s.State, &state)
	if clear(run.SessionState); run.SessionState == nil {
		run.SessionState = state
	}
	maps.Copy(run.SessionState, state)
	run.Agent.Memories = s.Memories
	return err
}

// Next continues the call that a tool hook wraps.
type Next struct {
	Task      int             `json:"task"`
	Arguments json.RawMessage `json:"arguments"`
	Session   *Session        `json:"session,omitempty"`
}

// Output is printed text.
type Output struct {
	Task int    `json:"task"`
	Text string `json:"text"`
}

// Request is an HTTP request for the broker.
type Request struct {
	Task   int               `json:"task"`
	Method string            `json:"method"`
	URL    string            `json:"url"`
	Header map[string]string `json:"header"`
	Body   []byte            `json:"body"`
	// TimeoutSeconds, unless 0, counts from when the user has allowed the origin.
	TimeoutSeconds float64 `json:"timeout_seconds,omitempty"`
}

// Response is the broker's answer.
type Response struct {
	Status int               `json:"status"`
	Header map[string]string `json:"header"`
	Body   []byte            `json:"body"`
	// RedirectedTo is the address that answered, if redirects led there.
	RedirectedTo string `json:"redirected_to,omitempty"`
}

// MaxFileBytes is the size limit of a workspace file, and of a response to a tool.
const MaxFileBytes = 50 << 20

// ErrFileTooLarge refuses a write past [MaxFileBytes].
var ErrFileTooLarge = errors.New("the file is larger than the limit of 50 MB")

// File is a file of the workspace.
type File struct {
	Task int    `json:"task,omitempty"`
	Path string `json:"path"`
	Data []byte `json:"data,omitempty"`
	// Missing, in an answer, says that there is no such file.
	Missing bool `json:"missing,omitempty"`
}

// Death is a runner's last word.
type Death struct {
	Reason string `json:"reason"`
}

// ParseArguments reads arguments as package tool holds them, with exact numbers.
func ParseArguments(data json.RawMessage) (map[string]any, error) {
	value, err := jsonutil.Decode(data)
	if arguments, ok := value.(map[string]any); ok {
		return arguments, nil
	} else if value != nil {
		err = errors.New("the arguments are not an object")
	}
	return map[string]any{}, err
}
