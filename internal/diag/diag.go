// Package diag holds remarks on a user's source or project, as located data.
package diag

import (
	"errors"
	"fmt"
	"slices"

	"loupe/core/schema"
	"loupe/internal/suggest"
)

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
	// Fix, unless it is zero, mends a misspelt name.
	Fix Respelling `json:"fix,omitzero"`
}

// Respelling replaces a name as it was written. To is empty if no known name is near it.
type Respelling struct {
	From string `json:"from"`
	To   string `json:"to,omitempty"`
}

// List holds diagnostics without repeats.
type List []Diagnostic

// Add appends a diagnostic. Line is 0 for one that is not about the source.
func (l *List) Add(severity Severity, line int, format string, args ...any) {
	l.Put(Diagnostic{Severity: severity, Line: line, Message: fmt.Sprintf(format, args...)})
}

// Put appends those of the diagnostics that the list lacks.
func (l *List) Put(diagnostics ...Diagnostic) {
	for _, diagnostic := range diagnostics {
		if !slices.Contains(*l, diagnostic) {
			*l = append(*l, diagnostic)
		}
	}
}

// AddErr appends a diagnostic for each error that err joins. Those of package
// schema bring their own lines, and those of package suggest their fix.
func (l *List) AddErr(severity Severity, line int, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { // and not errors.As, since a wrapper's own words must stay
		for _, part := range joined.Unwrap() {
			l.AddErr(severity, line, part)
		}
		return
	}
	if problems, ok := errors.AsType[schema.Problems](err); ok {
		for _, problem := range problems {
			l.Add(severity, problem.Line, "%s", problem.Message)
		}
	} else if unknown, ok := errors.AsType[*suggest.UnknownError](err); ok {
		l.Put(Diagnostic{Severity: severity, Line: line, Message: err.Error(), Fix: Respelling{unknown.Name, unknown.Meant}})
	} else if err != nil {
		l.Add(severity, line, "%v", err)
	}
}

// Err joins the errors, each with its line. It is nil if there are none.
func (l List) Err() error {
	var faults []error
	for _, d := range l {
		if d.Line > 0 {
			d.Message = fmt.Sprintf("line %d: %s", d.Line, d.Message)
		}
		switch {
		case d.Severity != Error:
		case d.Fix.From != "":
			faults = append(faults, &suggest.UnknownError{Name: d.Fix.From, Meant: d.Fix.To, Message: d.Message})
		default:
			faults = append(faults, errors.New(d.Message))
		}
	}
	return errors.Join(faults...)
}
