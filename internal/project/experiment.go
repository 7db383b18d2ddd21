package project

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"loupe/internal/jsonutil"
)

// Experiment holds the cases, and the variants to compare with the project as it stands.
type Experiment struct {
	Cases    []Case    `json:"cases,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
	// Repeats is how often each variant is asked each case.
	Repeats int `json:"repeats,omitempty"`
	// Concurrency is how many requests may be under way at once.
	Concurrency int `json:"concurrency,omitempty"`
}

// Variant is a change to the project. What it leaves unset stays as the project has it.
type Variant struct {
	Name         string   `json:"name"`
	Source       *Source  `json:"source,omitempty"`
	Model        *Model   `json:"model,omitempty"`
	Instructions *Strings `json:"instructions,omitempty"`
	// ToolOptions go over the project's, key by key.
	ToolOptions map[string]Overrides `json:"tool_options,omitempty"`
	// ToolOrder names the tools that are offered first, in this order.
	ToolOrder []string `json:"tool_order,omitempty"`
	// ExcludeTools join the project's. The cases that expect one of them count as
	// wrong or, with SkipExcludedCases, are not asked.
	ExcludeTools      []string `json:"exclude_tools,omitempty"`
	SkipExcludedCases bool     `json:"skip_excluded_cases,omitempty"`
}

// With returns the file of the project that a variant stands for, but for the order of its tools.
func (p Project) With(v Variant) json.RawMessage {
	own, keys := cmp.Or(p.Agent, &Agent{}), map[string]json.RawMessage{}
	maps.Copy(keys, p.agentKeys)
	if v.Instructions != nil {
		keys["instructions"] = jsonutil.Must(v.Instructions)
	}
	if v.ExcludeTools != nil {
		keys["exclude_tools"] = jsonutil.Must(slices.Concat(own.ExcludeTools, v.ExcludeTools))
	}
	if len(v.ToolOptions) > 0 {
		options := map[string]Overrides{}
		maps.Copy(options, own.ToolOptions)
		for name, changes := range v.ToolOptions {
			options[name] = Overrides{}
			maps.Copy(options[name], own.ToolOptions[name])
			maps.Copy(options[name], changes)
		}
		keys["tool_options"] = jsonutil.Must(options)
	}
	p.Source, p.Model = cmp.Or(v.Source, p.Source), cmp.Or(v.Model, p.Model)
	p.Lesson, p.Experiment, p.Recording = nil, nil, nil
	file := jsonutil.ParseObject(jsonutil.Must(p))
	file.Set("agent", jsonutil.Must(keys)) // as written, since a key that is absent leaves the source its say
	return file.JSON()
}
