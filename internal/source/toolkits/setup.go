package toolkits

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits/server"
	"loupe/internal/suggest"
)

// setup is where a toolkit that is being made gets the parts that the engine supplies.
type setup struct {
	protocol.Toolkit
	*shared
	diagnostics *diag.List
	// workspace is nil for a toolkit that uses no files.
	workspace *workspace
}

func (i *setup) files() *workspace {
	if i.workspace == nil {
		i.workspace = newWorkspace()
	}
	return i.workspace
}

// supply fills in the fields that toolkits' options have under the same names, so
// that none can be left with the machine's own network or files.
func (i *setup) supply(options reflect.Value, described about) {
	for field, value := range options.Fields() {
		switch field.Name {
		case "Fetch":
			value.Set(reflect.ValueOf(server.Fetch))
		case "Files":
			value.Set(reflect.ValueOf(i.files()))
		case "Sample":
			value.SetBool(i.Sample)
		case described.KeyField:
			value.SetString(i.key(described.Key))
		}
	}
}

func (i *setup) key(name string) string { return strings.TrimSpace(i.Secrets[name]) }

// lacks warns of a missing setting. The toolkit is offered all the same, and a call names the setting again.
func (i *setup) lacks(missing bool, what string) {
	if missing {
		i.diagnostics.Add(diag.Warning, 0, "%s needs %s.", i.Name, what)
	}
}

func (i *setup) needsKey(name string) { i.lacks(i.key(name) == "", "the service key "+name) }

// showIndexing shows progress under one label, which the end of the call takes down if indexing does not.
func (i *setup) showIndexing(_ string, done, total int) {
	i.progress("Indexing", done, total)
}

// encodedOptions returns, as one object, those of the options that the toolkit
// takes. Any other is an error, since it may be a guard that is misspelt.
func (i *setup) encodedOptions(own []protocol.CatalogOption) []byte {
	var known []string
	for _, option := range slices.Concat(own, optionsOf(tool.ToolkitOptions{})) {
		known = append(known, option.Name)
	}
	taken := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(i.Options)) {
		switch value := i.Options[name]; {
		case slices.ContainsFunc(serviceKeys, func(key protocol.ServiceKey) bool { return key.Name == name }):
			i.diagnostics.Add(diag.Warning, 0, "%s.%s is ignored, since a project holds no secret. Supply it as a service key.", i.Name, name)
		case !slices.Contains(known, name):
			i.diagnostics.AddErr(diag.Error, 0, suggest.Unknown(name, known, "%s.%s is not a setting.", i.Name, name))
		case string(value) != "null": // a script's None
			taken[name] = value
		}
	}
	return jsonutil.Must(taken)
}
