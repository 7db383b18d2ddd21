// Package project reads the project file: the one JSON value that is the
// autosave, the download and the argument of every call to the engine. Its types
// are the one description, from which the TypeScript types and the JSON Schema are generated.
package project

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/govalue"
)

// Version is the newest version of the format.
const Version = 1

const (
	maxProjectBytes = 16 << 20
	maxSourceBytes  = 1 << 20
)

// Project is a project file. It holds no secret.
type Project struct {
	// Schema tells an editor where project.schema.json is.
	Schema  string  `json:"$schema,omitempty"`
	Version int     `json:"version" jsonschema:"required"`
	Source  *Source `json:"source,omitempty"`
	// Model is nil for the demo model.
	Model *Model `json:"model,omitempty"`
	Agent *Agent `json:"agent,omitempty"`
	// Messages are the conversation before the prompt. With no prompt, a run goes on from them.
	Messages     Messages                   `json:"messages,omitempty"`
	Prompt       string                     `json:"prompt,omitempty"`
	UserID       string                     `json:"user_id,omitempty"`
	SessionID    string                     `json:"session_id,omitempty"`
	SessionState map[string]json.RawMessage `json:"session_state,omitempty"`
	// SampleData makes the search, quote and news toolkits answer from invented data.
	SampleData bool        `json:"sample_data,omitempty"`
	MCPServers []MCPServer `json:"mcp_servers,omitempty"`
	// ImportedTools are offered after the source's.
	ImportedTools []ImportedTool `json:"imported_tools,omitempty"`

	// The rest is for the page, and has no effect on a run.
	Lesson     *Lesson     `json:"lesson,omitempty"`
	Experiment *Experiment `json:"experiment,omitempty"`
	Recording  *Recording  `json:"recording,omitempty"`

	agentKeys map[string]json.RawMessage
}

// Recording is the log of a session that was shared with the project. The engine does not read it.
type Recording struct{}

// UnmarshalJSON skips it.
func (*Recording) UnmarshalJSON([]byte) error { return nil }

// MCPServer is where names that are neither the source's nor built in are looked for.
type MCPServer struct {
	Name string `json:"name" jsonschema:"required"`
	URL  string `json:"url" jsonschema:"required"`
}

// Source is the user's code.
type Source struct {
	Language string `json:"language"`
	Code     string `json:"code"`
}

// Model names a model. Package provider knows the APIs, and checks the name.
type Model struct {
	BaseURL string `json:"base_url"`
	ID      string `json:"id"`
	API     string `json:"api,omitempty"`
	// EmbeddingModel makes knowledge search use the endpoint's /embeddings.
	EmbeddingModel      string  `json:"embedding_model,omitempty"`
	StallTimeoutSeconds float64 `json:"stall_timeout_seconds,omitempty"`
}

// Seconds converts a setting that is given in seconds.
func Seconds(count float64) time.Duration {
	const longest = 20 * 24 * 3600 // a browser's timers overflow soon after
	return time.Duration(min(count, longest) * float64(time.Second))
}

// Agent is the data of an agent.Agent. Hooks and factories are names of functions in the source.
type Agent struct {
	Name         string  `json:"name,omitempty"`
	Role         string  `json:"role,omitempty"`
	Description  string  `json:"description,omitempty"`
	Instructions Strings `json:"instructions,omitempty"`
	Markdown     bool    `json:"markdown,omitempty"`

	OutputSchema OutputSchema `json:"output_schema,omitempty"`

	Temperature *float64                   `json:"temperature,omitempty"`
	ToolChoice  ToolChoice                 `json:"tool_choice,omitempty"`
	MaxTokens   int                        `json:"max_tokens,omitempty"`
	ExtraBody   map[string]json.RawMessage `json:"extra_body,omitempty"`

	Tools        []ToolRef            `json:"tools,omitempty"`
	IncludeTools []string             `json:"include_tools,omitempty"`
	ExcludeTools []string             `json:"exclude_tools,omitempty"`
	ToolOptions  map[string]Overrides `json:"tool_options,omitempty"`
	ToolHooks    []string             `json:"tool_hooks,omitempty"`

	ToolCallLimit      *int    `json:"tool_call_limit,omitempty"`
	MaxTurns           int     `json:"max_turns,omitempty"`
	ToolTimeoutSeconds float64 `json:"tool_timeout_seconds,omitempty"`

	AddHistoryToContext *bool  `json:"add_history_to_context,omitempty"`
	NumHistoryRuns      *int   `json:"num_history_runs,omitempty"`
	ReadChatHistory     bool   `json:"read_chat_history,omitempty"`
	Dependencies        Values `json:"dependencies,omitempty"`
	Metadata            Values `json:"metadata,omitempty"`
	DebugMode           bool   `json:"debug_mode,omitempty"`

	// Knowledge lists the workspace's files and folders to search; "." is all of it.
	Knowledge Strings `json:"knowledge,omitempty"`

	ToolsFactory              string `json:"tools_factory,omitempty"`
	KnowledgeFactory          string `json:"knowledge_factory,omitempty"`
	CacheCallables            *bool  `json:"cache_callables,omitempty"`
	CallableToolsCacheKey     string `json:"callable_tools_cache_key,omitempty"`
	CallableKnowledgeCacheKey string `json:"callable_knowledge_cache_key,omitempty"`

	Members []Agent `json:"members,omitempty"`
	// Tasks are done by the members in order, in place of a model that delegates.
	Tasks []Task `json:"tasks,omitempty"`
}

// MemberNames reports whether a member, at any depth, lists a tool or toolkit as its own.
func (a Agent) MemberNames(name string) bool {
	return slices.ContainsFunc(a.Members, func(member Agent) bool {
		return member.MemberNames(name) || slices.ContainsFunc(member.Tools, func(ref ToolRef) bool { return ref.Toolkit == name })
	})
}

// Task is the data of an agent.Assignment.
type Task struct {
	Name           string   `json:"name,omitempty"`
	Member         string   `json:"member"`
	Description    string   `json:"description"`
	ExpectedOutput string   `json:"expected_output,omitempty"`
	Context        []string `json:"context,omitzero"`
}

// ToolOptions is a tool with its hooks given by name. Decoding [Overrides] into
// it changes just the keys that they hold.
type ToolOptions struct {
	tool.Tool
	PreHook       *string   `json:"pre_hook"`
	PostHook      *string   `json:"post_hook"`
	ToolHooks     *[]string `json:"tool_hooks"`
	DynamicSchema *string   `json:"dynamic_schema"`
	// Definition is a schema.Function as text, which is sent in place of the tool's own.
	Definition *string `json:"definition"`
}

// Overrides holds some keys of [ToolOptions].
type Overrides map[string]json.RawMessage

// Values is an object in which no integer is rounded.
type Values map[string]any

// UnmarshalJSON reads numbers as tool.RunContext holds them.
func (v *Values) UnmarshalJSON(data []byte) error {
	return govalue.Unmarshal(data, (*map[string]any)(v))
}

// Strings is a list that may also be written as one string.
type Strings []string

// UnmarshalJSON reads either form.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if one := gjson.ParseBytes(data); one.Type == gjson.String {
		*s = Strings{one.Str}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// ToolChoice is a mode or a tool's name, which may also be written in OpenAI's form.
type ToolChoice string

// UnmarshalJSON reads either form.
func (c *ToolChoice) UnmarshalJSON(data []byte) error {
	if name := gjson.GetBytes(data, "function.name"); name.Type == gjson.String {
		data = []byte(name.Raw)
	}
	return json.Unmarshal(data, (*string)(c))
}

// ToolRef is a tool or toolkit by name, with options or as a bare string.
type ToolRef struct {
	Toolkit string                     `json:"toolkit" jsonschema:"required"`
	Options map[string]json.RawMessage `json:"options,omitempty"`
}

// UnmarshalJSON reads either form.
func (r *ToolRef) UnmarshalJSON(data []byte) error {
	if gjson.ParseBytes(data).Type == gjson.String {
		return json.Unmarshal(data, &r.Toolkit)
	}
	type plain ToolRef
	return json.Unmarshal(data, (*plain)(r))
}

// MarshalJSON writes the shorter form.
func (r ToolRef) MarshalJSON() ([]byte, error) {
	if r.Options == nil {
		return json.Marshal(r.Toolkit)
	}
	type plain ToolRef
	return json.Marshal(plain(r))
}

// Parse reads a project. With an error among the diagnostics, it cannot be used.
func Parse(data []byte) (Project, diag.List) {
	var p Project
	var diagnostics diag.List
	if err := checkEnvelope(data); err != nil {
		diagnostics.Add(diag.Error, 0, "%v", err)
		return p, diagnostics
	}
	Decode(data, &p, "", &diagnostics)
	_ = json.Unmarshal([]byte(gjson.GetBytes(data, "agent").Raw), &p.agentKeys) // Decode has reported on it
	switch {
	case p.Source == nil:
		p.Source = &Source{}
	case len(p.Source.Code) > maxSourceBytes:
		diagnostics.Add(diag.Error, 0, "The source is larger than the limit of 1 MB.")
	}
	return p, diagnostics
}

func checkEnvelope(data []byte) error {
	if len(data) > maxProjectBytes {
		return errors.New("The project is larger than the limit of 16 MB.")
	}
	switch version := gjson.GetBytes(data, "version"); {
	case !gjson.ParseBytes(data).IsObject():
		return errors.New("A project must be a JSON object.")
	case version.Type != gjson.Number || version.Num < 1:
		return errors.New(`The project needs "version": 1.`)
	case version.Num > Version:
		return errors.New("The project has version " + version.Raw + ", which is newer than this Loupe can open.")
	}
	return nil
}

// AgentOver returns the project's agent laid, key by key, over what the source says.
func (p Project) AgentOver(source map[string]json.RawMessage, diagnostics *diag.List) Agent {
	keys := map[string]json.RawMessage{}
	maps.Copy(keys, source)
	maps.Copy(keys, p.agentKeys)
	var merged Agent
	encoded, _ := json.Marshal(keys) // every value came from valid JSON
	Decode(encoded, &merged, "agent", diagnostics)
	return merged
}
