package project

import (
	"encoding/json"
)

// Case is a prompt, and the calls that are right for it: one, several under Calls, or none.
type Case struct {
	// ID is the name that a benchmark gives it.
	ID string `json:"id,omitempty"`
	// Messages come before the prompt.
	Messages Messages `json:"messages,omitempty"`
	Prompt   string   `json:"prompt"`
	// Tools, if there are any, are offered in place of the project's.
	Tools []ImportedTool `json:"tools,omitempty"`

	ExpectedCall
	Calls []ExpectedCall `json:"calls,omitempty"`
	// Alternatives are further lists of calls, each as right as the first. An empty one stands for no tool.
	Alternatives [][]ExpectedCall `json:"alternatives,omitempty"`
	// OtherCalls allows calls beside the expected ones. So does a case that only forbids.
	OtherCalls bool     `json:"other_calls,omitempty"`
	Forbidden  []string `json:"forbidden,omitempty"`
	// WholeRun lets the tools run, and holds all the calls of the run against the expected ones, in order.
	WholeRun bool `json:"whole_run,omitempty"`

	// Unanswered marks a case of which nothing says yet what is right, and Draft one that
	// a model wrote and the user has not accepted. Neither is asked.
	Unanswered bool `json:"unanswered,omitempty"`
	Draft      bool `json:"draft,omitempty"`
	// ShownTo names the variants that were drafted from it. It has no part in their verdicts.
	ShownTo []string `json:"shown_to,omitempty"`
}

// ExpectedCall is a call that a reply must have.
type ExpectedCall struct {
	// Tool is named as tool_options knows it.
	Tool string `json:"tool,omitempty"`
	// Arguments is an object of those that the call must have, among any others. It may
	// be given as text instead, which passes through JavaScript with its numbers intact.
	// At any depth, {"$match": …} may stand for a value.
	Arguments     json.RawMessage `json:"arguments,omitempty"`
	ArgumentsJSON string          `json:"arguments_json,omitempty"`
}
