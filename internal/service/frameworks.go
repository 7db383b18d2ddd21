package service

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner/protocol"
)

// functionOf is a declared tool as a model is sent it: by its framework's definition, if it has one.
func functionOf(declared protocol.DeclaredTool) (schema.Function, error) {
	if declared.Definition != nil {
		return *declared.Definition, nil
	}
	return declared.Signature.Build()
}

// markStrict is the dynamic schema of a tool whose definition is in a strict form
// of its own. The option strict would put it into Loupe's.
func markStrict(_ context.Context, _ *tool.RunContext, base schema.Function) (schema.Function, error) {
	base.Strict = true
	return base, nil
}

func isMarkedStrict(t tool.Tool) bool {
	return reflect.ValueOf(t.DynamicSchema).Pointer() == reflect.ValueOf(markStrict).Pointer()
}

// define makes a tool send a function exactly as it is.
func define(t *tool.Tool, function schema.Function) {
	t.Name, t.Description, t.Parameters, t.Strict, t.DynamicSchema = function.Name, function.Description, function.Parameters, false, nil
	if function.Strict {
		t.DynamicSchema = markStrict
	}
}

// checkLeftToScript refuses the options that would need a say in calls which the script executes.
func (b *blueprint) checkLeftToScript(declaration protocol.Declaration, spec project.Agent) {
	for _, declared := range declaration.Tools {
		if declared.Definition == nil || declared.Function != "" {
			continue
		}
		options := slices.Sorted(maps.Keys(spec.ToolOptions[declared.Signature.Name]))
		if len(spec.ToolHooks) > 0 {
			options = append(options, "tool_hooks")
		}
		for _, option := range options {
			if !slices.Contains([]string{"description", "definition", "instructions", "strict"}, option) {
				b.diagnostics.Add(diag.Error, declared.Signature.Line, "The script executes %s itself, so Loupe cannot apply %s to it.", declared.Signature.Name, option)
			}
		}
	}
}

// absentTools lets settings name tools that an earlier request of the script had, and this one lacks.
type absentTools []string

func (names absentTools) Provide(_ context.Context, scope tool.Scope) ([]tool.Tool, error) {
	scope.Withhold(names...)
	return nil, nil
}
