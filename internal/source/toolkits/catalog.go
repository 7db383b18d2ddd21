package toolkits

import (
	"reflect"
	"slices"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner/protocol"
)

// entry is a built-in toolkit: what the catalog says of it, and how it is made.
type entry struct {
	protocol.CatalogEntry
	make func(options []byte, i *setup) (tool.Toolkit, error)
}

// offer makes an entry of a toolkit whose options are the JSON fields of a struct.
func offer[Options any](about protocol.CatalogEntry, defaults Options, build func(Options, *setup) (tool.Toolkit, error)) entry {
	about.Options = optionsOf(defaults)
	return entry{about, func(given []byte, i *setup) (tool.Toolkit, error) {
		options := defaults
		project.Decode(given, &options, i.Name, i.diagnostics)
		return build(options, i)
	}}
}

// notOffered are options that scripts may give, but that can do nothing in a page.
var notOffered = []string{"proxy", "verify_ssl", "session", "cookies", "summarize", "adapter", "config"}

func optionsOf(defaults any) []protocol.CatalogOption {
	types := map[reflect.Kind]string{
		reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number",
		reflect.String: "string", reflect.Slice: "array", reflect.Map: "object",
	}
	options := []protocol.CatalogOption{}
	for field, value := range reflect.ValueOf(defaults).Fields() {
		option := protocol.CatalogOption{Name: field.Tag.Get("json"), Type: types[value.Kind()], Description: field.Tag.Get("jsonschema_description")}
		if option.Name == "-" {
			continue
		}
		if !value.IsZero() {
			option.Default = value.Interface()
		}
		options = append(options, option)
	}
	return options
}

var commonDescriptions = map[string]string{
	"include_tools":                     "Offer only these tools.",
	"exclude_tools":                     "Never offer these.",
	"requires_confirmation_tools":       "Pause for approval before these.",
	"external_execution_required_tools": "Pause, and take the result of these from you.",
	"stop_after_tool_call_tools":        "The result of these is the answer.",
	"show_result_tools":                 "The result of these is shown in the answer.",
	"instructions":                      "For the system message.",
	"add_instructions":                  "Send the instructions.",
	"cache_results":                     "Reuse the result of an equal call.",
	"cache_ttl":                         "Seconds for which a result is reused; an hour if unset.",
	"cache_dir":                         "The name of a store that outlasts the page.",
}

// Describe returns the catalog.
func Describe() protocol.Catalog {
	catalog := protocol.Catalog{CommonOptions: optionsOf(tool.ToolkitOptions{}), Keys: serviceKeys}
	for i, option := range catalog.CommonOptions {
		catalog.CommonOptions[i].Description = commonDescriptions[option.Name]
	}
	for _, e := range entries {
		everything, _ := e.make([]byte(`{"all":true}`), &setup{shared: &shared{}, diagnostics: &diag.List{}, Toolkit: protocol.Toolkit{Name: e.Name}}) // its defaults are valid
		for _, t := range everything.Tools {
			e.Tools = append(e.Tools, t.Name)
		}
		e.Options = slices.DeleteFunc(slices.Clone(e.Options), func(o protocol.CatalogOption) bool { return slices.Contains(notOffered, o.Name) })
		catalog.Toolkits = append(catalog.Toolkits, e.CatalogEntry)
	}
	return catalog
}
