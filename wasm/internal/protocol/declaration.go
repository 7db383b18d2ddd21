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
}

// DeclaredTool is a function of the source that a model may call.
type DeclaredTool struct {
	// Function is how the runner finds it.
	Function  string           `json:"function"`
	Signature schema.Signature `json:"signature"`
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
