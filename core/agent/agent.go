// Package agent runs the tool-calling loop.
//
// A run is its log: the loop only appends events, and everything it knows it
// has read from them. So a pause is a plain return, and resuming is a new call
// with the same log, in this process or any other. Start with loop.go.
package agent

import (
	"context"
	"iter"
	"time"

	"loupe/core/chat"
	"loupe/core/internal/recent"
	"loupe/core/tool"
)

// The limits of an [Agent] that sets none.
const (
	DefaultMaxTurns    = 25
	DefaultToolTimeout = 30 * time.Second
)

// Agent is a model with tools and instructions. Only Model is required. An
// agent holds no conversation and may serve many runs at once; do not change
// or copy it once it is in use.
type Agent struct {
	Name  string
	Model chat.Model
	// Settings go with every request. A ToolChoice that forces a call holds only
	// until the model has made one, since the run could not end otherwise.
	//
	// With an OutputSchema the answer is JSON that fits it. One that does not goes back
	// to the model with the field at fault, twice at most, and then the run fails.
	Settings chat.Settings
	// CheckAnswer, unless nil, gets each answer that fits the OutputSchema. Its error is a fault like any other.
	CheckAnswer func(ctx context.Context, answer string) error

	// Description and Instructions make the system message. In both, {key} stands
	// for that key of the session state or the dependencies.
	Description  string
	Instructions []string
	// Markdown asks for answers in Markdown, unless they have an output schema.
	Markdown bool

	// Tools are offered in this order. Of two with one name, the first wins.
	Tools    []tool.Provider
	Resolver tool.Resolver
	// IncludeTools, unless nil, keeps only these tools. ExcludeTools wins over it.
	IncludeTools []string
	ExcludeTools []string
	// ToolOptions adjust tools by name, wherever they came from. A name here or
	// in ExcludeTools that matches no tool is an error, and no run starts.
	ToolOptions map[string]func(*tool.Tool)
	// ToolHooks wrap every tool, outside the tool's own.
	ToolHooks []tool.Wrapper
	// Cache keeps the results of tools that ask for it. If nil, the 64 MB used
	// last are kept in memory, or all in files for a tool with a CacheDir.
	Cache Cache

	// ToolCallLimit, unless nil, is how many calls the model may ask for in a run.
	ToolCallLimit *int
	// MaxTurns is how many replies a run may take.
	MaxTurns int
	// ToolTimeout is how long one call may take, hooks included.
	ToolTimeout time.Duration

	// HistoryRuns, unless nil, is how many earlier runs of the conversation are sent.
	HistoryRuns *int
	// ReadChatHistory offers get_chat_history, which reads all of them.
	ReadChatHistory bool
	// SessionState is the state with which a conversation starts.
	SessionState map[string]any
	// Dependencies and Metadata are handed to tools and are not logged.
	Dependencies map[string]any
	Metadata     map[string]any

	// Members make the agent the leader of a team: it is offered
	// delegate_task_to_member. A member without a Model or Dependencies uses its leader's.
	// Members work on the leader's session, so those given tasks in one turn take turns.
	Members []*Agent
	// Role tells a leader what this member is for.
	Role string
	// Assignments make the agent ask no model itself. Each is given to its member
	// in turn, as a nested run, and the last one's answer is the agent's.
	Assignments []Assignment

	// Stepwise pauses before each request and each call, also those of members. A
	// tool that pauses anyway does so only once.
	Stepwise bool
	// DebugMode adds a [Debug] event for each step.
	DebugMode bool

	results recent.Cache[[]byte] // the default cache
}

// Input starts a run.
type Input struct {
	// Messages begin the conversation, and so count only if History is empty. They are
	// sent as they are, before the prompt. With no prompt, the run goes on from them.
	Messages  []*chat.Message
	Prompt    string
	Media     []chat.Media
	UserID    string
	SessionID string
	// History is the log of the conversation so far. The run continues from its
	// last outermost run: messages, session state and memories.
	History Log
	// SessionState and Memories, unless nil, replace what History or the agent gives.
	SessionState map[string]any
	Memories     []string
}

// Stream runs the agent and yields each event as it happens. The last is a
// [RunCompleted], [RunPaused], [RunError] or [RunCancelled]; only the latter two
// come with an error. Leaving the loop early cancels the run. A call begins only
// once the loop's body is done with its [ToolCallStarted], so that can be saved first.
//
// A run that starts from the context of a tool call nests in the caller's log.
func (a *Agent) Stream(ctx context.Context, in Input) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		r := newRun(ctx, a, in.History, yield)
		defer r.cancel()
		r.finish(r.start(in))
	}
}

// Resume continues the last outermost run of log from wherever the log ends,
// and yields only the new events. If that run had a History, log must begin
// with it. Decisions answer the pending calls by id; a call without one stays
// paused. No call that the log shows as completed runs again, and one that only
// started pauses as [Interrupted].
func (a *Agent) Resume(ctx context.Context, log Log, decisions map[string]Decision) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		r := newRun(ctx, a, log, yield)
		defer r.cancel()
		r.finish(r.resume(r.logged.Last(), decisions))
	}
}

// Run is [Agent.Stream] for a caller that wants only the outcome.
func (a *Agent) Run(ctx context.Context, in Input) (Result, error) {
	return Collect(a.Stream(ctx, in))
}

// Result is how a run ended.
type Result struct {
	// Content is the answer. It is empty if the run paused or failed.
	Content string
	// Pending holds the calls that a paused run waits on.
	Pending []Pending
	Usage   chat.Usage
	// Log holds the events. Append it to the earlier ones to follow up or resume.
	Log Log
}

// Collect drains a run. With an error, the result still holds the log.
func Collect(events iter.Seq2[Event, error]) (Result, error) {
	var result Result
	var failure error
	for event, err := range events {
		result.Log, failure = append(result.Log, event), err
	}
	if len(result.Log) > 0 {
		switch last := result.Log[len(result.Log)-1].(type) {
		case *RunCompleted:
			result.Content, result.Usage = last.Content, last.Usage
		case *RunPaused:
			result.Pending = last.Pending
		}
	}
	return result, failure
}
