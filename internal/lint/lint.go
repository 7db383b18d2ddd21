// Package lint finds what makes a model choose or fill a tool badly, and what
// an endpoint would refuse. It works from the functions as they are sent.
//
// What stops a run, such as an invalid or repeated name, is the agent's to
// report and is not said again here. docs/schemas.md tells what each rule rests on.
package lint

import (
	"fmt"
	"strings"

	"loupe/core/schema"
	"loupe/internal/diag"
	"loupe/internal/lint/sourcemap"
	"loupe/internal/project"
	"loupe/internal/source"
)

// Tool is a function on offer, with what is known of its source.
type Tool struct {
	schema.Function
	// Wording is that of the tool's language, and zero if the project does not hold its source.
	Wording source.Wording
	// BuiltIn tools are not the user's to change.
	BuiltIn bool
	// Unsendable tools have a fault that is reported elsewhere, so no endpoint will see them.
	Unsendable bool
	Origins    []sourcemap.Origin
	// Strays are the entries of its doc text that name no parameter.
	Strays []sourcemap.Entry
}

// Finding is one piece of advice. Its severity is a warning or a hint.
type Finding struct {
	Rule     string        `json:"rule"`
	Severity diag.Severity `json:"severity"`
	Message  string        `json:"message"`
	Fix      string        `json:"fix"`
	// Tool is empty for a finding on the tools as a whole.
	Tool string `json:"tool,omitempty"`
	// Member names the member of the team whose tools these are.
	Member string `json:"member,omitempty"`
	// Span is absent unless the tool is written in the source.
	Span *sourcemap.Span `json:"span,omitempty"`
}

const (
	advisedTools = 20
	// Above this the agent has its own warning.
	refusedTools = 128
	// A rule that has said this much of one tool has made its point.
	maxFindingsOfRule = 20
)

// Check advises on the tools that one agent sends to a model, which is nil if it is simulated. [LookAlikes] compares them.
func Check(tools []Tool, model *project.Model) []Finding {
	var findings []Finding
	if count := len(tools); count > advisedTools && count <= refusedTools {
		findings = append(findings, Finding{
			Rule: "too-many-tools", Severity: diag.Warning,
			Message: fmt.Sprintf("%d tools are offered at once. Models choose less well among more than about %d.", count, advisedTools),
			Fix:     "Leave out those that this agent does not need, or share them among the members of a team.",
		})
	}
	for _, t := range tools {
		c := checker{Tool: t, nodes: nodesOf(t.Parameters), said: map[string]int{}}
		c.checkName()
		c.checkDescriptions()
		c.checkStrays()
		if !t.Unsendable {
			c.checkRefusals(model)
		}
		findings = append(findings, c.findings...)
	}
	return findings
}

// checker applies the rules to one tool.
type checker struct {
	Tool
	nodes    []node
	said     map[string]int
	findings []Finding
}

// report adds a finding on the part of the function at pointer.
func (c *checker) report(rule string, severity diag.Severity, pointer, message, fix string) {
	if c.said[rule]++; c.said[rule] <= maxFindingsOfRule {
		c.findings = append(c.findings, Finding{Rule: rule, Severity: severity, Message: message, Fix: fix, Tool: c.Name, Span: c.spanOf(pointer)})
	}
}

// spanOf finds the source of the innermost part that holds pointer, or else the tool's name.
func (c *checker) spanOf(pointer string) (span *sourcemap.Span) {
	for _, origin := range c.Origins { // outer parts come first
		if origin.Pointer == "/name" || strings.HasPrefix(pointer+"/", origin.Pointer+"/") {
			span = &origin.Spans[0]
		}
	}
	return span
}
