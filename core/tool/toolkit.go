package tool

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"loupe/internal/suggest"
)

// Toolkit is a group of tools with options in common. They share state by being
// methods of one value.
type Toolkit struct {
	Name  string
	Tools []Tool
	ToolkitOptions
}

// ToolkitOptions set the [Options] of a toolkit's tools. The lists hold tool names.
type ToolkitOptions struct {
	// IncludeTools, unless nil, keeps only these. ExcludeTools wins over it.
	IncludeTools []string `json:"include_tools" jsonschema_description:"Offer only these tools."`
	ExcludeTools []string `json:"exclude_tools" jsonschema_description:"Never offer these."`

	RequiresConfirmationTools      []string `json:"requires_confirmation_tools" jsonschema_description:"Pause for approval before these."`
	ExternalExecutionRequiredTools []string `json:"external_execution_required_tools" jsonschema_description:"Pause, and take the result of these from you."`
	StopAfterToolCallTools         []string `json:"stop_after_tool_call_tools" jsonschema_description:"The result of these is the answer."`
	ShowResultTools                []string `json:"show_result_tools" jsonschema_description:"The result of these is shown in the answer."`

	// Instructions join the system message if AddInstructions is set.
	Instructions    string `json:"instructions" jsonschema_description:"For the system message."`
	AddInstructions bool   `json:"add_instructions" jsonschema_description:"Send the instructions."`

	CacheResults bool    `json:"cache_results" jsonschema_description:"Reuse the result of an equal call."`
	CacheTTL     float64 `json:"cache_ttl" jsonschema_description:"Seconds for which a result is reused; an hour if unset."`
	CacheDir     string  `json:"cache_dir" jsonschema_description:"The name of a store that outlasts the page."`
}

// Provide returns the toolkit's tools with its options applied. It fails if a name
// that is to exclude or pause a tool matches none.
func (k Toolkit) Provide(_ context.Context, scope Scope) ([]Tool, error) {
	var names []string
	var tools []Tool
	for _, t := range k.Tools {
		names = append(names, t.Name)
		listed := func(list []string) bool { return slices.Contains(list, t.Name) }
		if listed(k.ExcludeTools) || k.IncludeTools != nil && !listed(k.IncludeTools) {
			scope.withhold(t.Name)
			continue
		}
		t.Toolkit = k.Name
		t.RequiresConfirmation = t.RequiresConfirmation || listed(k.RequiresConfirmationTools)
		t.ExternalExecution = t.ExternalExecution || listed(k.ExternalExecutionRequiredTools)
		t.StopAfterToolCall = t.StopAfterToolCall || listed(k.StopAfterToolCallTools)
		t.ShowResult = t.ShowResult || listed(k.ShowResultTools)
		t.CacheResults = t.CacheResults || k.CacheResults
		t.CacheTTL, t.CacheDir = cmp.Or(t.CacheTTL, k.CacheTTL), cmp.Or(t.CacheDir, k.CacheDir)
		if k.AddInstructions {
			t.Instructions = k.Instructions + "\n\n" + t.Instructions
		}
		tools = append(tools, t)
	}
	unknown := func(lists ...[]string) (faults []error) {
		for _, name := range slices.Concat(lists...) {
			if !slices.Contains(names, name) {
				faults = append(faults, suggest.Unknown(name, names, "The toolkit %s has no tool %q.", k.Name, name))
			}
		}
		return faults
	}
	for _, harmless := range unknown(k.IncludeTools, k.StopAfterToolCallTools, k.ShowResultTools) {
		scope.warn("%v", harmless)
	}
	return tools, errors.Join(unknown(k.ExcludeTools, k.RequiresConfirmationTools, k.ExternalExecutionRequiredTools)...)
}
