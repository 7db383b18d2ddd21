package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/lint/sourcemap"
	"loupe/internal/project"
)

// AppliedVariant is what makes a variant the project.
type AppliedVariant struct {
	// ChangesJSON has the project's new source, model and agent, as text so that its numbers stay exact.
	ChangesJSON string `json:"changes_json"`
	// Notes say where each change went.
	Notes []string `json:"notes"`
}

// applyVariant writes new descriptions into the source where it can, and leaves all else to the settings.
func (s *Service) applyVariant(ctx context.Context, r request) (any, error) {
	p, diagnostics := project.Parse(r.Project)
	var variant project.Variant
	if err := errors.Join(diagnostics.Err(), json.Unmarshal([]byte(r.param("variant").Raw), &variant)); err != nil {
		return nil, err
	}
	r.Project = p.With(variant)
	b := s.read(r, describing)
	if b.describe(ctx); b.diagnostics.Err() != nil {
		return nil, b.diagnostics.Err()
	}
	applied, options := &AppliedVariant{Notes: []string{}}, b.project.Agent.ToolOptions
	for _, key := range slices.Sorted(maps.Keys(variant.ToolOptions)) {
		if description := gjson.ParseBytes(variant.ToolOptions[key]["description"]); description.Type == gjson.String {
			place := "its settings"
			if b.redescribe(ctx, key, description.Str) {
				place = "the source"
				delete(options[key], "description")
			}
			applied.Notes = append(applied.Notes, "The description of "+key+" is in "+place+".")
		}
		if variant.ToolOptions[key]["name"] != nil {
			applied.Notes = append(applied.Notes, "The new name of "+key+" is in its settings.")
		}
	}
	if variant.ToolOrder != nil {
		applied.Notes = append(applied.Notes, "The order of the tools was not applied: move them in the source.")
	}
	maps.DeleteFunc(options, func(_ string, changes project.Overrides) bool { return len(changes) == 0 })
	file := jsonutil.ParseObject([]byte(gjson.GetBytes(r.Project, "{model}").Raw))
	settings := jsonutil.ParseObject([]byte(gjson.GetBytes(r.Project, "agent").Raw))
	if settings.Set("tool_options", jsonutil.Must(options)); len(options) == 0 {
		settings.Delete("tool_options")
	}
	if file.Set("agent", settings.JSON()); b.code.Execution.Code != "" || variant.Source != nil {
		file.Set("source", jsonutil.Must(project.Source{Language: b.code.Name, Code: b.code.Execution.Code}))
	}
	applied.ChangesJSON = string(file.JSON())
	return applied, nil
}

// redescribe edits a tool's doc text, and keeps the edit only if the source then gives just that description.
func (b *blueprint) redescribe(ctx context.Context, key, description string) bool {
	before := sourcemap.New(b.code.Execution.Code, b.code.Declare(ctx).Declaration)
	was := before.Tool(key)
	if was == nil || gjson.GetBytes(was.Options, "description").Exists() {
		return false
	}
	old, err := was.Signature.Build()
	edited, ok := b.code, false
	if edited.Execution.Code, ok = before.Redescribed(was, old.Description, description); !ok || err != nil {
		return false
	}
	declaration := edited.Declare(ctx).Declaration
	is := sourcemap.New(edited.Execution.Code, declaration).Tool(key)
	if is == nil || declaration.Diagnostics.Err() != nil {
		return false
	}
	now, err := is.Signature.Build()
	if ok = err == nil && now.Description == description && bytes.Equal(now.Parameters, old.Parameters) && bytes.Equal(is.Options, was.Options); ok {
		b.code = edited
	}
	return ok
}
