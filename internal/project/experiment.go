package project

// Experiment holds the cases, and the variants to compare with the project as it stands.
type Experiment struct {
	Cases    []Case    `json:"cases,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
	// Repeats is how often each variant is asked each case.
	Repeats int `json:"repeats,omitempty"`
	// Concurrency is how many requests may be under way at once.
	Concurrency int `json:"concurrency,omitempty"`

	// Choose is the only part that the engine reads.
	Choose ChooseSettings `json:"choose,omitzero"`
}

// Case is a prompt, and the choice that is right for it.
type Case struct {
	Prompt string `json:"prompt"`
	// Tool is named as tool_options knows it. Without one, no tool is to be called.
	Tool string `json:"tool,omitempty"`
	// ArgumentsJSON is an object of the arguments that the call must have, among
	// any others. As text, it passes through JavaScript with its numbers intact.
	ArgumentsJSON string `json:"arguments_json,omitempty"`
}

// Variant is a change to the project. What it leaves unset stays as the project has it.
type Variant struct {
	Name         string   `json:"name"`
	Source       *Source  `json:"source,omitempty"`
	Model        *Model   `json:"model,omitempty"`
	Instructions *Strings `json:"instructions,omitempty"`
	// ToolOptions go over the project's, key by key.
	ToolOptions map[string]Overrides `json:"tool_options,omitempty"`
	ToolOrder   []string             `json:"tool_order,omitempty"`
	// ExcludeTools join the project's. The cases that expect one of them count as
	// wrong or, with SkipExcludedCases, are not asked.
	ExcludeTools      []string `json:"exclude_tools,omitempty"`
	SkipExcludedCases bool     `json:"skip_excluded_cases,omitempty"`
}

// ChooseSettings are for a run that stops at the model's first reply.
type ChooseSettings struct {
	// ToolOrder names the tools that are offered first, in this order.
	ToolOrder []string `json:"tool_order,omitempty"`
	// DryRun logs the request without sending it.
	DryRun bool `json:"dry_run,omitempty"`
}
