package service

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/convert/agentsyaml"
	"loupe/internal/convert/importer"
	"loupe/internal/diag"
	"loupe/internal/lint"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/script"
)

var update = flag.Bool("update", false, "rewrite the generated and golden files")

var events = []agent.Event{
	&agent.RunStarted{}, &agent.RunContinued{}, &agent.ModelRequestStarted{}, &agent.RunContent{}, &agent.ReasoningContent{},
	&agent.ToolCallArguments{}, &agent.ModelRequestCompleted{}, &agent.ToolCallStarted{}, &agent.ToolCallCompleted{},
	&agent.Output{}, &agent.Notice{}, &agent.Debug{}, &script.Recorded{},
	&agent.RunPaused{}, &agent.RunCompleted{}, &agent.RunError{}, &agent.RunCancelled{},
}

var projectTypes = []any{
	project.Project{}, project.ToolRef{}, project.ToolOptions{}, CallResult{}, SentRequest{}, agent.Edit{},
	provider.Probe{}, provider.ManualReply{}, Imported{}, importer.Conversations{}, agentsyaml.AgentsFile{}, GoProgram{}, protocol.Catalog{},
}

// spelled holds the types whose JSON is not their Go shape, or whose values are few.
var spelled = map[reflect.Type]string{
	reflect.TypeFor[json.RawMessage]():      "unknown",
	reflect.TypeFor[[]byte]():               "string",
	reflect.TypeFor[provider.Cause]():       `"ok" | "no_call" | "unreachable" | "bad_key" | "redirect" | "wrong_path" | "wrong_api" | "unknown_model" | "no_tools" | "other"`,
	reflect.TypeFor[project.Recording]():    "RunEvent[]",
	reflect.TypeFor[agent.Log]():            "RunEvent[]",
	reflect.TypeFor[agent.PauseKind]():      `"confirmation" | "user_input" | "external_execution" | "interrupted" | "stdin" | "step"`,
	reflect.TypeFor[chat.MediaKind]():       `"image" | "audio" | "video" | "file"`,
	reflect.TypeFor[lint.Effect]():          `"refused" | "ignored"`,
	reflect.TypeFor[chat.Role]():            `"system" | "developer" | "user" | "assistant" | "tool"`,
	reflect.TypeFor[diag.Severity]():        `"error" | "warning" | "hint"`,
	reflect.TypeFor[project.Strings]():      "string | string[]",
	reflect.TypeFor[project.OutputSchema](): "string | Record<string, unknown>",
	reflect.TypeFor[project.Overrides]():    "Partial<ToolOptions>",
	reflect.TypeFor[[]project.ToolRef]():    "(string | ToolRef)[]",
}

type typeScript struct {
	out  strings.Builder
	done map[reflect.Type]bool
}

func (ts *typeScript) spell(t reflect.Type) string {
	if name, ok := spelled[t]; ok {
		return name
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Interface:
		return "unknown"
	case reflect.Pointer:
		return ts.spell(t.Elem())
	case reflect.Slice:
		return ts.spell(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + ts.spell(t.Elem()) + ">"
	case reflect.Struct:
		ts.declare(t)
		return nameOf(t)
	}
	return "number"
}

// nameOf keeps clear of the Options of loupe.js.
func nameOf(t reflect.Type) string {
	if t.Name() == "Options" {
		return "ToolControls"
	}
	return t.Name()
}

func (ts *typeScript) declare(t reflect.Type) {
	if ts.done[t] {
		return
	}
	ts.done[t] = true
	lines := []string{"", "export interface " + nameOf(t) + " {"}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		spelling := ts.spell(field.Type)
		switch {
		case name == "type" && reflect.PointerTo(t).Implements(reflect.TypeFor[agent.Event]()):
			spelling = `"` + t.Name() + `"`
		case options != "":
			name += "?"
		}
		lines = append(lines, fmt.Sprintf("  %s: %s;", name, spelling))
	}
	ts.out.WriteString(strings.Join(lines, "\n") + "\n}\n")
}

func TestTypeScriptTypesMatchGo(t *testing.T) {
	ts := typeScript{done: map[reflect.Type]bool{}}
	ts.out.WriteString("// Generated from the Go types by: go test ./internal/service -run TypeScript -update\n")
	var names []string
	for _, event := range events {
		names = append(names, ts.spell(reflect.TypeOf(event)))
	}
	for _, root := range slices.Concat(projectTypes, sourceTypes, experimentTypes) {
		ts.spell(reflect.TypeOf(root))
	}
	ts.out.WriteString("\nexport type RunEvent =\n  | " + strings.Join(names, "\n  | ") + ";\n")
	golden(t, "../../web/src/api/types.gen.ts", ts.out.String())
}

// schemaOf describes the types whose JSON is not their Go shape.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[project.Strings]():
		return orString(&jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "string"}})
	case reflect.TypeFor[project.ToolChoice](), reflect.TypeFor[project.OutputSchema]():
		return orString(&jsonschema.Schema{Type: "object"})
	case reflect.TypeFor[project.Values]():
		return &jsonschema.Schema{Type: "object"}
	case reflect.TypeFor[project.Overrides]():
		return &jsonschema.Schema{Ref: "#/$defs/ToolOptions"}
	case reflect.TypeFor[project.Recording]():
		event := &jsonschema.Schema{}
		for _, kind := range events {
			event.AnyOf = append(event.AnyOf, &jsonschema.Schema{Ref: "#/$defs/" + reflect.TypeOf(kind).Elem().Name()})
		}
		return &jsonschema.Schema{Type: "array", Items: event}
	}
	return nil
}

func orString(s *jsonschema.Schema) *jsonschema.Schema {
	s.Type, s.Extras = "", map[string]any{"type": []string{"string", s.Type}}
	return s
}

func TestTypeScriptChecksWithTheSchemaOfTheGoTypes(t *testing.T) {
	// A project may leave out any key that is not tagged, and an event only those that Go does.
	written, logged := jsonschema.Reflector{Anonymous: true, RequiredFromJSONSchemaTags: true, Mapper: schemaOf}, jsonschema.Reflector{}
	root := written.Reflect(project.Project{})
	root.Title = "A Loupe project"
	defs := root.Definitions
	add := func(part *jsonschema.Schema) {
		for name, def := range part.Definitions {
			if known := defs[name]; known != nil && !reflect.DeepEqual(known, def) {
				t.Errorf("two types are named %s", name)
			}
			defs[name] = def
		}
	}
	add(written.Reflect(project.ToolOptions{}))
	add(logged.Reflect(agent.Header{}))
	for _, event := range events {
		add(logged.Reflect(event))
		name := reflect.TypeOf(event).Elem().Name()
		defs[name].Properties.Value("type").Const = name
	}
	orString(defs["ToolRef"])
	defs["RunStarted"].Properties.Value("version").Const = agent.LogVersion
	index := defs["ToolCallArguments"].Properties.Value("index")
	index.Minimum, index.Maximum = "0", "9999" // the trace keeps a turn's calls in an array

	encoded, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "../../web/public/project.schema.json", string(encoded)+"\n")
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != got {
		t.Errorf("%s is out of date (%v); run the test with -update and review the change. Got:\n%s", path, err, got)
	}
}
