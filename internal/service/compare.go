package service

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"loupe/core/schema"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/lint"
	"loupe/internal/source"
	"loupe/internal/source/languages"
)

func (*Service) detect(_ context.Context, r request) (any, error) {
	return languages.Detect(r.param("code").Str), nil
}

// Comparison is what Loupe and each real framework make of a source's plain functions.
type Comparison struct {
	// Columns begin with Loupe's.
	Columns []Column `json:"columns"`
}

// Column is one framework's part of a [Comparison].
type Column struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Version is empty for Loupe's own.
	Version string `json:"version"`
	// Tools is the tools array that it would send, in Chat Completions form.
	Tools []json.RawMessage `json:"tools"`
	// Details has an entry for each of Tools.
	Details []Compared `json:"details"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
	// Error says why some or all of the functions became no tool.
	Error string `json:"error,omitempty"`
}

// Compared is one function in a [Column].
type Compared struct {
	Name string `json:"name"`
	// Key is the name by which tool_options know the tool.
	Key string `json:"key"`
	// FunctionJSON is text so that its numbers stay exact.
	FunctionJSON string `json:"function_json"`
	// Differences are from Loupe's schema.
	Differences []Difference `json:"differences"`
}

// schemas gives the columns that "only" names, or all. Each framework is loaded for its own.
func (s *Service) schemas(ctx context.Context, r request) (any, error) {
	b := s.read(r, describing)
	if b.code.Language == nil {
		return Comparison{[]Column{{ID: source.Own, Tools: []json.RawMessage{}, Details: []Compared{}, Error: b.diagnostics.Err().Error()}}}, nil
	}
	own := map[string]schema.Function{}
	var columns []Column
	for _, framework := range slices.Concat([]source.Framework{{ID: source.Own, Title: "Loupe", Compared: true}}, b.code.Frameworks) {
		column := Column{ID: framework.ID, Title: framework.Title, Tools: []json.RawMessage{}, Details: []Compared{}}
		if only := r.param("only").Str; !framework.Compared || framework.ID != source.Own && only != "" && only != framework.ID {
			continue
		}
		call := b.code.Through(ctx, framework.ID)
		faults := call.Declaration.Diagnostics
		for _, declared := range call.Declaration.Tools {
			function, err := functionOf(declared)
			if faults.AddErr(diag.Error, 0, err); err != nil {
				continue
			}
			if framework.ID == source.Own {
				own[declared.Function] = function
			}
			encoded := jsonutil.Must(function)
			detail := Compared{function.Name, cmp.Or(declared.Function, function.Name), string(encoded), []Difference{}}
			if base, found := own[declared.Function]; found {
				detail.Differences = append(detail.Differences, differences(base, function)...)
			}
			column.Tools, column.Details = append(column.Tools, asTool(encoded)), append(column.Details, detail)
			column.Tokens += lint.Tokens(detail.FunctionJSON)
		}
		if column.Version = call.Version; faults.Err() != nil {
			column.Error = faults.Err().Error()
		}
		columns = append(columns, column)
	}
	return Comparison{columns}, nil
}
