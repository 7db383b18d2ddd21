package service

import (
	"context"
	"slices"
	"strings"

	"loupe/internal/lint"
	"loupe/internal/lint/sourcemap"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/golang/gosource"
)

// Advice is all that can wait until typing rests, so that describe need not.
type Advice struct {
	// Findings cover the tools that are offered, and repeat none of describe's diagnostics.
	Findings []lint.Finding `json:"findings"`
	// Tools has an entry for each of describe's details.
	Tools []ToolAdvice `json:"tools"`
	// Tokens is the sum for the tools of the main agent's request.
	Tokens int `json:"tokens"`
}

// ToolAdvice is what a tool costs, and where it comes from.
type ToolAdvice struct {
	Name   string `json:"name"`
	Member string `json:"member,omitempty"`
	// Tokens is an estimate.
	Tokens  int                `json:"tokens"`
	Origins []sourcemap.Origin `json:"origins,omitempty"`
}

// lint advises on whatever tools describe finds, and leaves errors to it.
func (s *Service) lint(ctx context.Context, r request) (any, error) {
	advice := &Advice{Findings: []lint.Finding{}, Tools: []ToolAdvice{}}
	b := s.read(r, describing)
	d := b.describe(ctx)
	if len(d.Details) == 0 {
		return advice, nil
	}
	source := sourcemap.New(b.project.Source.Code, d.declaration)
	var members []string
	offered := map[string][]lint.Tool{}
	for _, detail := range d.Details {
		t := lint.Tool{Function: detail.function, Unsendable: detail.faulty, BuiltIn: builtInCatalog()[detail.Toolkit] != nil}
		if declared := source.Tool(detail.Key); declared != nil && detail.Line > 0 && declared.Definition == nil {
			t.Wording, t.BuiltIn = b.code.Wording, false
			entries := source.Entries(declared)
			t.Origins = source.Origins(declared, entries, detail.function)
			t.Strays = strays(declared, entries)
		} else if declared != nil && detail.Line > 0 { // a framework's tool, of which the runner may have found the parts
			t.Origins = source.Origins(declared, nil, detail.function)
		}
		tokens := lint.Tokens(detail.FunctionJSON)
		advice.Tools = append(advice.Tools, ToolAdvice{detail.Name, detail.Member, tokens, t.Origins})
		if detail.Excluded {
			continue
		}
		if offered[detail.Member] == nil {
			members = append(members, detail.Member)
		}
		if offered[detail.Member] = append(offered[detail.Member], t); detail.Member == "" {
			advice.Tokens += tokens
		}
	}
	for _, member := range members {
		for _, finding := range append(lint.Check(offered[member], b.project.Model), lint.LookAlikes(ctx, offered[member])...) {
			finding.Member = member
			advice.Findings = append(advice.Findings, finding)
		}
	}
	return advice, nil
}

// strays returns the entries of doc text that name nothing which the function takes.
func strays(declared *protocol.DeclaredTool, entries []sourcemap.Entry) []sourcemap.Entry {
	if declared.Signature.Rest != nil {
		return nil
	}
	known := map[string]bool{"self": true, "cls": true, "ctx": true, "None": true, "none": true}
	for _, param := range declared.Signature.Params {
		known[param.Name], known[param.SourceName] = true, true
	}
	for _, hidden := range declared.Hidden {
		name, _, _ := strings.Cut(hidden, " ")
		known[name] = true
	}
	return slices.DeleteFunc(entries, func(entry sourcemap.Entry) bool {
		name, _, _ := strings.Cut(entry.Name, ".") // options.limit is about options
		return known[name] || known[entry.Name] || declared.StructAt.Line > 0 && gosource.SnakeCase(name) == declared.Params[0]
	})
}
