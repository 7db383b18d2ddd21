package goexport

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner/protocol"
)

// ownProvider is a tool or toolkit of the project, and the call that makes it.
type ownProvider struct{ name, call string }

func (e *exporter) ownNamed(name string) string {
	for _, own := range e.own {
		if own.name == name {
			return own.call
		}
	}
	return ""
}

func (e *exporter) writeOwnTools() {
	members := map[string][]string{}
	for _, declared := range e.declaration.Tools {
		own := e.writeTool(declared)
		if declared.Toolkit == "" {
			e.own = append(e.own, own)
			continue
		}
		if members[declared.Toolkit] == nil {
			e.own = append(e.own, ownProvider{name: declared.Toolkit})
		}
		members[declared.Toolkit] = append(members[declared.Toolkit], own.call)
	}
	for _, declared := range e.declaration.Toolkits {
		var options tool.ToolkitOptions
		project.Decode(declared.Options, &options, declared.Name, &e.diagnostics)
		name, b := e.function(identifier(declared.Name, "Toolkit"), "", "() tool.Toolkit")
		b.line("kit := tool.Toolkit{Name: %q}", declared.Name)
		b.list("kit.Tools", "[]tool.Tool", members[declared.Name])
		for field, value := range reflect.ValueOf(options).Fields() {
			b.set("kit."+field.Name, value.Interface())
		}
		b.end("kit")
		e.noteCacheDir(options.CacheDir)
		for i, own := range e.own {
			if own == (ownProvider{name: declared.Name}) {
				e.own[i].call = name + "()"
			}
		}
	}
	for _, imported := range e.project.ImportedTools {
		e.own = append(e.own, e.writeImported(imported))
	}
}

func (e *exporter) writeTool(declared protocol.DeclaredTool) ownProvider {
	function, err := declared.Signature.Build()
	e.diagnostics.AddErr(diag.Error, 0, err)
	comment := fmt.Sprintf("offers %s. Compiled code cannot read comments, so its description and schema are written out: keep them in step.", declared.Function)
	name, b := e.function(identifier(function.Name, "Tool"), comment, "() tool.Tool")
	arguments := []string{quote(function.Name), `""`, sourceMark + declared.Function}
	for _, param := range declared.Params {
		arguments = append(arguments, quote(param))
	}
	b.line("t := tool.Must(tool.New(%s))", strings.Join(arguments, ", "))
	b.set("t.Description", function.Description)
	writeSchema(b, function.Parameters)
	e.writeOptions(b, declared.Options)
	b.end("t")
	return ownProvider{function.Name, name + "()"}
}

func writeSchema(b *block, parameters json.RawMessage) {
	if parameters == nil {
		return
	}
	text := jsonLiteral(parameters, b.depth)
	b.line("t.Parameters = json.RawMessage(%s)", text)
}

func (e *exporter) writeImported(imported project.ImportedTool) ownProvider {
	parameters, _ := imported.Schema() // the engine has reported any fault
	name, b := e.function(identifier(imported.Name, "Tool"), "was imported, and has no body yet.", "() tool.Tool")
	b.line("t := tool.Tool{Name: %q}", imported.Name)
	b.set("t.Description", imported.Description)
	writeSchema(b, parameters)
	b.set("t.Strict", imported.Strict)
	b.set("t.ExternalExecution", imported.Result == nil)
	b.line("t.Run = func(ctx context.Context, call *tool.Call) (any, error) {")
	if imported.Result == nil {
		b.end(`nil, errors.New("this tool was imported without a body, and has no fixed result")`)
	} else {
		b.end(quote(*imported.Result) + ", nil")
	}
	b.end("t")
	return ownProvider{imported.Name, name + "()"}
}

// writeOptions sets just the options that encoded holds, since false may override true.
func (e *exporter) writeOptions(b *block, encoded json.RawMessage) {
	var options project.ToolOptions
	if json.Unmarshal(encoded, &options) != nil { // there are none
		return
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[tool.Tool]()) {
		key := field.Tag.Get("json")
		if key != "" && key != "-" && gjson.GetBytes(encoded, key).Type != gjson.Null {
			b.line("t.%s = %s", field.Name, literal(reflect.ValueOf(options.Tool).FieldByIndex(field.Index).Interface()))
		}
	}
	e.noteCacheDir(options.CacheDir)
	if options.Definition != nil {
		e.note("The option definition is not exported: the program sends the schema that the function gives.")
	}
	e.setHook(b, "t.PreHook", options.PreHook, hook)
	if options.ToolHooks != nil {
		e.setWrappers(b, "t.ToolHooks", *options.ToolHooks)
	}
	e.setHook(b, "t.PostHook", options.PostHook, hook)
	e.setHook(b, "t.DynamicSchema", options.DynamicSchema, dynamicSchema)
}

func (e *exporter) noteCacheDir(dir string) {
	if dir != "" {
		e.note("The cache store %q is a folder here, and starts empty.", dir)
	}
}
