package project

import (
	"encoding/json"
)

// Case is a prompt, and the calls that are right for it: one, several under Calls, or none.
type Case struct {
	// Messages come before the prompt.
	Messages Messages `json:"messages,omitempty"`
	Prompt   string   `json:"prompt"`
	ExpectedCall
	Calls []ExpectedCall `json:"calls,omitempty"`
}

// ExpectedCall is a call that a reply must have.
type ExpectedCall struct {
	// Tool is named as tool_options knows it.
	Tool string `json:"tool,omitempty"`
	// Arguments is an object of those that the call must have, among any others. It may
	// be given as text instead, which passes through JavaScript with its numbers intact.
	Arguments     json.RawMessage `json:"arguments,omitempty"`
	ArgumentsJSON string          `json:"arguments_json,omitempty"`
}
