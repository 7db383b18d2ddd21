package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loupe/core/schema"
)

// Declaration is what a source says, in any language.
type Declaration struct {
	Tools    []DeclaredTool    `json:"tools"`
	Toolkits []DeclaredToolkit `json:"toolkits"`
	// Agent holds keys of the project file's agent, which the project overrides.
	Agent       map[string]json.RawMessage `json:"agent"`
	Diagnostics Diagnostics                `json:"diagnostics"`
	// Members are those of a team that a script made. Each has its own tools.
	Members []Declaration `json:"members"`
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

// Range is a stretch of the source as a parser counts it: lines and bytes, from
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
	NameAt    Range            `json:"name_at"`
	DocAt     Range            `json:"doc_at"`
	// StructAt is the one parameter of a Go function whose fields are the arguments.
	StructAt Range `json:"-"`
	// Params are a Go function's plain parameters.
	Params []string `json:"params"`
	Hidden []string `json:"hidden"`
	// Options has the keys of the project file's tool_options.
	Options json.RawMessage `json:"options"`
	Toolkit string          `json:"toolkit"`
	// Reference, if set, is an entry of the project file's agent.tools that stands
	// at this place among the source's tools. No other field is then set.
	Reference json.RawMessage `json:"reference"`
}

// DeclaredToolkit is a group of declared tools.
type DeclaredToolkit struct {
	Name string `json:"name"`
	// Options has the keys of tool.ToolkitOptions.
	Options json.RawMessage `json:"options"`
}

// Severity is how much a [Diagnostic] matters. Only an error prevents a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Hint    Severity = "hint"
)

// Diagnostic is a remark on the source or the project. Lines and columns count from 1.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
}

// Diagnostics is a list without repeats.
type Diagnostics []Diagnostic

// Add appends a diagnostic. Line is 0 for one that is not about the source.
func (d *Diagnostics) Add(severity Severity, line int, format string, args ...any) {
	diagnostic := Diagnostic{Severity: severity, Line: line, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(*d, diagnostic) {
		*d = append(*d, diagnostic)
	}
}

// AddProblems appends an error of package schema, which lists its lines.
func (d *Diagnostics) AddProblems(err error) {
	problems, _ := errors.AsType[schema.Problems](err)
	for _, problem := range problems {
		d.Add(Error, problem.Line, "%s", problem.Message)
	}
}

// Err joins the errors, each with its line. It is nil if there are none.
func (d Diagnostics) Err() error {
	var lines []string
	for _, diagnostic := range d {
		switch {
		case diagnostic.Severity != Error:
		case diagnostic.Line > 0:
			lines = append(lines, fmt.Sprintf("line %d: %s", diagnostic.Line, diagnostic.Message))
		default:
			lines = append(lines, diagnostic.Message)
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}
