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

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/convert/agentsyaml"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner/protocol"
)

var update = flag.Bool("update", false, "rewrite the generated and golden files")

var events = []agent.Event{
	&agent.RunStarted{}, &agent.RunContinued{}, &agent.ModelRequestStarted{}, &agent.RunContent{}, &agent.ReasoningContent{},
	&agent.ToolCallArguments{}, &agent.ModelRequestCompleted{}, &agent.ToolCallStarted{}, &agent.ToolCallCompleted{},
	&agent.Output{}, &agent.Notice{}, &agent.Debug{}, &agent.Recorded{},
	&agent.RunPaused{}, &agent.RunCompleted{}, &agent.RunError{}, &agent.RunCancelled{},
}

var projectTypes = []any{
	project.Project{}, project.ToolRef{}, project.ToolOptions{}, CallResult{}, SentRequest{}, agent.Edit{},
	provider.Probe{}, provider.ManualReply{}, Imported{}, agentsyaml.AgentsFile{}, GoProgram{}, protocol.Catalog{},
}

// spelled holds the types whose JSON is not their Go shape, or whose values are few.
var spelled = map[reflect.Type]string{
	reflect.TypeFor[json.RawMessage]():   "unknown",
	reflect.TypeFor[[]byte]():            "string",
	reflect.TypeFor[provider.Cause]():    `"ok" | "no_call" | "unreachable" | "bad_key" | "redirect" | "wrong_path" | "wrong_api" | "unknown_model" | "no_tools" | "other"`,
	reflect.TypeFor[project.Recording](): "RunEvent[]",
	reflect.TypeFor[agent.Log]():         "RunEvent[]",
	reflect.TypeFor[agent.PauseKind]():   `"confirmation" | "user_input" | "external_execution" | "interrupted" | "stdin" | "step"`,
	reflect.TypeFor[chat.MediaKind]():    `"image" | "audio" | "video" | "file"`,
	reflect.TypeFor[chat.Role]():         `"user" | "assistant" | "tool"`,
	reflect.TypeFor[diag.Severity]():     `"error" | "warning" | "hint"`,
	reflect.TypeFor[project.Strings]():   "string | string[]",
	reflect.TypeFor[project.Overrides](): "Partial<ToolOptions>",
	reflect.TypeFor[[]project.ToolRef](): "(string | ToolRef)[]",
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
