package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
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

// Messages are a conversation in Chat Completions form.
type Messages []json.RawMessage

// Read returns the system messages' texts apart from the other messages.
func (m Messages) Read() (system []string, messages []*chat.Message, err error) {
	for i, encoded := range m {
		given := gjson.ParseBytes(encoded)
		message := &chat.Message{Role: chat.Role(given.Get("role").Str), CallID: given.Get("tool_call_id").Str}
		for _, part := range given.Get("content").Array() { // a string is a list of itself
			if image := part.Get("image_url.url").Str; image != "" {
				message.Media = append(message.Media, chat.Media{Kind: chat.Image, URL: image})
			} else if part.Type != gjson.String && !part.Get("text").Exists() {
				return nil, nil, fmt.Errorf("message %d has content that is neither text nor an image", i+1)
			}
			message.Text += cmp.Or(part.Str, part.Get("text").Str)
		}
		for _, call := range given.Get("tool_calls").Array() {
			function := call.Get("function")
			message.Calls = append(message.Calls, chat.Call{ID: call.Get("id").Str, Name: function.Get("name").Str, Arguments: function.Get("arguments").String()})
		}
		switch message.Role {
		case "system", "developer":
			system = append(system, message.Text)
		case chat.User, chat.Assistant, chat.Tool:
			messages = append(messages, message)
		default:
			return nil, nil, fmt.Errorf("message %d needs the role system, user, assistant or tool", i+1)
		}
	}
	return system, messages, nil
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
