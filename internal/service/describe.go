package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loupe/core/agent"
	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

func sourceMethods() Methods {
	return Methods{
		"describe": (*Service).describe, "check": (*Service).check, "lint": (*Service).lint,
		"detect": (*Service).detect, "schemas": (*Service).schemas, "providers": (*Service).providers,
	}
}

// Description is what a project offers a model.
type Description struct {
	// Tools is the request's tools array, in Chat Completions form.
	Tools       []json.RawMessage `json:"tools"`
	Diagnostics diag.List         `json:"diagnostics"`
	// Details also covers excluded tools and those of a team's members.
	Details []ToolDetail `json:"details"`
	// Outputs are the output schemas of the agent and of its members, and Types the source's types that one may name.
	Outputs []OutputDetail `json:"outputs,omitempty"`
	Types   []string       `json:"types,omitempty"`
	// Script is absent unless the source names a prompt or a model.
	Script *Script `json:"script,omitempty"`

	declaration protocol.Declaration
}

// Script is what a script's first run call would be given. The project's own prompt and model win.
type Script struct {
	Prompt string                `json:"prompt,omitempty"`
	Model  *protocol.ScriptModel `json:"model,omitempty"`
}

// ToolDetail is what the page shows of a tool.
type ToolDetail struct {
	Name string `json:"name"`
	// Key is the name by which tool_options and the filters know the tool.
	Key string `json:"key"`
	// FunctionJSON is what the model is sent, as text so that its numbers stay exact.
	FunctionJSON string `json:"function_json"`
	// Parameters is the whole schema, with any fields that the user fills.
	Parameters json.RawMessage `json:"parameters,omitempty"`
	Options    tool.Options    `json:"options"`
	Hooked     bool            `json:"hooked"`
	Dynamic    bool            `json:"dynamic"`
	Hidden     []string        `json:"hidden,omitempty"`
	Excluded   bool            `json:"excluded"`
	Toolkit    string          `json:"toolkit,omitempty"`
	// Member names the member of the team whose tool this is.
	Member string `json:"member,omitempty"`
	Line   int    `json:"line,omitempty"`

	function schema.Function
	// faulty says that a diagnostic tells why the tool cannot be sent.
	faulty bool
}

// describe runs no tool and asks no model.
func (s *Service) describe(ctx context.Context, r request) (any, error) {
	return s.read(r, describing).describe(ctx), nil
}

func (b *blueprint) describe(ctx context.Context) Description {
	d := Description{Tools: []json.RawMessage{}, Details: []ToolDetail{}}
	if b.code.Language != nil {
		call := b.code.Declare(ctx)
		if call.Prompt != "" || call.Model != nil {
			d.Script = &Script{call.Prompt, call.Model}
		}
		if d.declaration = call.Declaration; d.declaration.Diagnostics.Err() == nil {
			d.Types = slices.Sorted(maps.Keys(d.declaration.Types))
		}
		b.build(call)
		b.describeAgent(b.withToolkits(ctx), b.agent, "", &d)
	}
	d.Diagnostics = append(diag.List{}, b.diagnostics...)
	slices.SortStableFunc(d.Diagnostics, func(a, b diag.Diagnostic) int { return a.Line - b.Line })
	return d
}

func (b *blueprint) describeAgent(ctx context.Context, a *agent.Agent, member string, d *Description) {
	broken := b.diagnostics.Err() != nil
	tools, warnings, err := a.Offers(ctx, agent.Input{})
	if !broken { // or a tool that failed to build would also be reported as unknown
		b.diagnostics.AddErr(diag.Error, 0, err)
		for _, warning := range warnings {
			b.diagnostics.Add(diag.Warning, 0, "%s", warning)
		}
	}
	if len(a.Assignments) > 0 && len(tools) > 0 {
		b.diagnostics.Add(diag.Hint, 0, "The members do the tasks, so only the tools that they name are offered.")
		tools = nil
	}
	d.addOutput(a, member)
	d.Details = slices.Grow(d.Details, len(tools))
	for _, resolved := range tools {
		t := resolved.Tool
		key := cmp.Or(b.renamed[t.Name], t.Name)
		if resolved.Fault != nil {
			severity := diag.Error
			if resolved.Excluded {
				severity = diag.Warning
			}
			b.diagnostics.Add(severity, b.lines[key], "%v", resolved.Fault)
		}
		if isMarkedStrict(t) {
			resolved.Function.Strict, t.DynamicSchema = true, nil
		}
		function, _ := jsonutil.Marshal(resolved.Function) // the agent has checked its JSON
		if member == "" && !resolved.Excluded {
			d.Tools = append(d.Tools, asTool(function))
		}
		d.Details = append(d.Details, ToolDetail{
			Name: t.Name, Key: key, FunctionJSON: string(function), Parameters: t.Parameters, Options: t.Options,
			Hooked: t.PreHook != nil || t.PostHook != nil || len(t.ToolHooks)+len(a.ToolHooks) > 0, Dynamic: t.DynamicSchema != nil,
			Hidden: t.Hidden, Excluded: resolved.Excluded, Toolkit: t.Toolkit, Member: member, Line: b.lines[key],
			function: resolved.Function, faulty: resolved.Fault != nil,
		})
	}
	for i, m := range a.Members {
		b.describeAgent(ctx, m, strings.TrimPrefix(member+" / "+cmp.Or(m.Name, fmt.Sprint("member ", i+1)), " / "), d)
	}
}

// asTool makes a function an entry of a request's tools array.
func asTool(function json.RawMessage) json.RawMessage {
	return slices.Concat([]byte(`{"type":"function","function":`), function, []byte("}"))
}

// check returns the compiler's errors, which takes the language's runner.
func (s *Service) check(ctx context.Context, r request) (any, error) {
	b := s.read(r, describing)
	if b.code.Language == nil {
		return diag.List{}, nil // describe has said all there is
	}
	diagnostics, err := b.code.Check(ctx)
	return append(diag.List{}, diagnostics...), err
}
