package importer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/internal/arguments"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const maxNameLength = 64

var (
	// schemaKeys are OpenAI's, Anthropic's and MCP's.
	schemaKeys    = []string{"parameters", "input_schema", "inputSchema"}
	refusedInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)
)

// readTool reads one definition, which Chat Completions alone wraps in "function".
func (r *reader) readTool(entry gjson.Result) {
	definition, kind := entry, entry.Get("type").Str
	if wrapped := entry.Get("function"); wrapped.IsObject() {
		definition = wrapped
	}
	name := definition.Get("name").Str
	var schema gjson.Result
	for _, key := range schemaKeys {
		if !schema.Exists() {
			schema = definition.Get(key)
		}
	}
	switch {
	case len(r.Tools) > maxTools:
		return
	case kind == "object":
		r.note(`A bare schema was skipped. Give it a name: {"name": "…", "parameters": {…}}.`)
		return
	case kind != "" && kind != "function" && !schema.Exists():
		r.note("The tool of type %.64q was skipped: only function tools can be imported.", kind)
		return
	case name == "":
		r.note("An entry with no name was skipped.")
		return
	}

	t := project.ImportedTool{
		Name: r.sendableName(name), Description: definition.Get("description").Str, Parameters: json.RawMessage(schema.Raw),
		Strict: cmp.Or(definition.Get("strict").Bool(), entry.Get("strict").Bool()),
	}
	compact, err := t.Schema()
	if err != nil {
		r.note("%s was skipped: %v.", t.Name, err)
		return
	}
	if t.Parameters = nil; compact != nil {
		t.Parameters = jsonutil.Must(string(compact))
		if _, err := arguments.NewChecker(compact); err != nil {
			r.note("The schema of %s is not valid, so every call of it is refused until that is mended: %.400v.", t.Name, err)
		}
	}
	if slices.ContainsFunc(r.Tools, func(other project.ImportedTool) bool { return other.Name == t.Name }) {
		r.note("%s is defined more than once; the first is imported.", t.Name)
		return
	}
	r.Tools = append(r.Tools, t)
}

// sendableName mends a name that MCP allows and model endpoints refuse.
func (r *reader) sendableName(name string) string {
	mended := refusedInName.ReplaceAllString(name, "_")
	if mended = mended[:min(len(mended), maxNameLength)]; mended != name {
		r.note("%.80q becomes %s: a name is at most %d of the characters a-z, A-Z, 0-9, _ and -.", name, mended, maxNameLength)
	}
	return mended
}
