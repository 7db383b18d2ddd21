package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/suggest"
)

const (
	maxTools       = 512
	maxOpenAITools = 128
)

// ResolvedTool is a tool with the agent's options applied.
type ResolvedTool struct {
	Tool tool.Tool
	// Function is what the model is sent, before any dynamic schema.
	Function schema.Function
	// Excluded tools are not sent and cannot be called by the model.
	Excluded bool
	// Fault, unless nil, says why the tool's options cannot work. A run that
	// would offer the tool fails with it.
	Fault error
}

// activeTool is a [ResolvedTool] in use.
type activeTool struct {
	ResolvedTool
	// sent is the function of the latest request.
	sent schema.Function
}

// Offers returns the tools that a run with this input would have, in order, and
// the warnings that it would log. Factories run; no model is asked. With an error
// no run would start, and the tools are those that could be resolved.
func (a *Agent) Offers(ctx context.Context, in Input) (resolved []ResolvedTool, warnings []string, err error) {
	return a.preview(ctx, in, false)
}

func (a *Agent) preview(ctx context.Context, in Input, skipFactories bool) (resolved []ResolvedTool, warnings []string, err error) {
	r := newRun(ctx, a, in.History, func(event Event, _ error) bool {
		if notice, ok := event.(*Notice); ok {
			warnings = append(warnings, notice.Message)
		}
		return true
	})
	defer r.cancel()
	r.skipsFactories = skipFactories
	if err := r.open(in); err != nil {
		return nil, nil, err
	}
	resolved, err = r.resolveTools()
	return resolved, warnings, err
}

// equip settles the tools of this segment of the run.
func (r *run) equip() error {
	resolved, err := r.resolveTools()
	for _, o := range resolved {
		if !o.Excluded {
			r.tools = append(r.tools, &activeTool{ResolvedTool: o, sent: o.Function})
			err = errors.Join(err, o.Fault)
		}
	}
	for _, sent := range r.state.tools { // a resumed call is checked against what the model saw
		if o := r.toolNamed(sent.Name); o != nil && o.Tool.DynamicSchema != nil {
			o.sent = sent
		}
	}
	return err
}

func (r *run) toolNamed(name string) *activeTool {
	for _, o := range r.tools {
		if o.Tool.Name == name {
			return o
		}
	}
	return nil
}

func (r *run) resolveTools() ([]ResolvedTool, error) {
	var tools []tool.Tool
	var misspelt error
	names := toolNames{known: map[string]bool{}, renamed: map[string]string{}}
	// Factories see the session as the run began, so a resumed run gets the same tools.
	scope := tool.Scope{
		Run: r.runContext(r.state.start.Session), Resolver: r.agent.Resolver, SkipFactories: r.skipsFactories,
		Withhold: names.add, Incomplete: func() { names.incomplete = true },
	}
	r.during(func() {
		tools, misspelt = perform(r, "", func(ctx context.Context) ([]tool.Tool, error) {
			scope.Warn = func(message string) { Noticef(ctx, "%s", message) }
			return tool.List(r.agent.Tools).Provide(ctx, scope)
		})
	})
	if _, ok := errors.AsType[*suggest.UnknownError](misspelt); misspelt != nil && !ok {
		return nil, fmt.Errorf("the tools could not be set up: %w", misspelt)
	}
	if names.incomplete { // a factory chooses among them
		names.add(slices.Collect(maps.Keys(r.agent.Resolver.Registry))...)
	}
	if r.agent.ReadChatHistory {
		tools = append(tools, r.historyTool())
	}
	if len(r.agent.Members) > 0 && len(r.agent.Assignments) == 0 {
		tools = append(tools, r.delegateTool())
	}

	var resolved []ResolvedTool
	taken, count := map[string]bool{}, 0
	included, excluded := setOf(r.agent.IncludeTools), setOf(r.agent.ExcludeTools)
	for _, t := range tools {
		declared := t.Name
		if adjust := r.agent.ToolOptions[declared]; adjust != nil {
			t.ToolHooks = slices.Clip(t.ToolHooks) // so that an append cannot reach another run's copy
			adjust(&t)
		}
		if names.add(declared); t.Name != declared {
			names.renamed[t.Name] = declared
		}
		if taken[t.Name] {
			r.notice("", "Two tools are named %s; the first is used.", t.Name)
			continue
		}
		taken[t.Name] = true
		listed := func(names map[string]bool) bool { return names[t.Name] || names[declared] }
		o := ResolvedTool{Tool: t, Excluded: listed(excluded) || r.agent.IncludeTools != nil && !listed(included)}
		if resolved = append(resolved, o); !o.Excluded {
			count++
		}
	}
	if count > maxTools {
		return nil, fmt.Errorf("there are %d tools, and the limit is %d", count, maxTools)
	}
	for i, o := range resolved {
		var err error
		if resolved[i].Function, err = functionOf(o.Tool); err != nil {
			resolved[i].Fault = fmt.Errorf("%s: %w", o.Tool.Name, err)
		}
	}
	if count > maxOpenAITools {
		r.notice("", "There are %d tools; OpenAI refuses more than %d.", count, maxOpenAITools)
	}
	return resolved, errors.Join(misspelt, r.checkNames(names), checkOutputSchema(r.outputSchema()))
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

var validName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// functionOf is the tool as the model sees it.
func functionOf(t tool.Tool) (schema.Function, error) {
	function := schema.Function{Name: t.Name, Description: t.Description, Parameters: parametersOf(t)}
	pauses := 0
	for _, set := range []bool{t.RequiresConfirmation, t.RequiresUserInput || len(t.UserInputFields) > 0, t.ExternalExecution} {
		if set {
			pauses++
		}
	}
	var err error
	switch {
	case !validName.MatchString(t.Name):
		return function, errors.New("a tool's name must be 1 to 64 of the characters a-z, A-Z, 0-9, _ and -; set another with the option name")
	case !json.Valid(function.Parameters):
		return schema.Function{Name: t.Name}, errors.New("its schema is not valid JSON")
	case pauses > 1:
		return function, errors.New("only one of requires_confirmation, requires_user_input and external_execution can be set")
	case t.Run == nil && !t.ExternalExecution:
		return function, errors.New("it has no Run function")
	case len(t.UserInputFields) > 0:
		if function, err = function.Without(t.UserInputFields...); err != nil {
			return function, fmt.Errorf("user_input_fields: %w", err)
		}
	}
	if t.Strict {
		return function.Strictly()
	}
	return function, nil
}

func parametersOf(t tool.Tool) json.RawMessage {
	if t.Parameters == nil {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Parameters
}
