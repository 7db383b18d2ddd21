package protocol

import (
	"encoding/json"

	"loupe/core/schema"
	"loupe/internal/diag"
)

// Declaration is what a source says, in any language.
type Declaration struct {
	Tools    []DeclaredTool    `json:"tools"`
	Toolkits []DeclaredToolkit `json:"toolkits"`
	// Agent holds keys of the project file's agent, which the project overrides.
	Agent       map[string]json.RawMessage `json:"agent"`
	Diagnostics diag.List                  `json:"diagnostics"`
	// Members are those of a team that a script made. Each has its own tools.
	Members []Declaration `json:"members"`
	// Types are those that output_schema may name, and nil unless it does. Each has a Definition whose
	// parameters are the answer's schema, or a Signature whose one parameter has the type. Its
	// Function, if any, is invoked with each answer as that parameter, and refuses one by failing.
	Types map[string]*DeclaredTool `json:"types"`
	// ReadType is set by a reader that describes one of its Types only when asked.
	ReadType func(name string) (schema.Signature, error) `json:"-"`
	// Sites cover the parameters of Tools and the fields of their types.
	Sites []Site `json:"sites"`
}

// Site is where a parameter or field is written. A [schema.Field] finds its own
// by its line and its name in the source.
type Site struct {
	Line int    `json:"line"`
	Name string `json:"name"`
	// Ranges begin with the one that holds the name. Any others are a shared type or a comment.
	Ranges []Range `json:"ranges"`
}

// Range is a part of the source as a parser counts it: lines and bytes, from
// 1, with the end left out. Its zero value is nowhere.
//
// A negative column counts back from the line's end, which is -1. That suits a
// reader that has cut off the starts of lines, such as pasted line numbers.
type Range struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
}

// DeclaredTool is a function of the source that a model may call.
type DeclaredTool struct {
	// Function is how the runner finds it.
	Function  string           `json:"function"`
	Signature schema.Signature `json:"signature"`
	// Definition is set for a tool that a framework or a request defines. Signature then
	// has only the name and line, and with no Function, the script executes the tool itself.
	Definition *schema.Function `json:"definition"`
	NameAt     Range            `json:"name_at"`
	DocAt      Range            `json:"doc_at"`
	// StructAt is the one parameter of a Go function whose fields are the arguments.
	StructAt Range `json:"-"`
	// Params are a Go function's plain parameters.
	Params []string `json:"params"`
	Hidden []string `json:"hidden"`
	// Options has the keys of the project file's tool_options.
	Options json.RawMessage `json:"options,omitempty"`
	Toolkit string          `json:"toolkit"`
	// Reference, if set, is an entry of the project file's agent.tools that stands
	// at this place among the source's tools. No other field is then set.
	Reference json.RawMessage `json:"reference,omitempty"`
}

// DeclaredToolkit is a group of declared tools.
type DeclaredToolkit struct {
	Name string `json:"name"`
	// Options has the keys of tool.ToolkitOptions.
	Options json.RawMessage `json:"options"`
}
