package toolkits

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/project"
	"loupe/internal/runner/protocol"
)

// about is what the catalog says of a toolkit, and what an exported program needs to know of it.
type about struct {
	// Needs completes the sentence "It needs …", and is "nothing" if empty. Note gives the particulars.
	Name, Summary, Needs, Note string
	// Key names the service key that it can use, and KeyField the field of its options that takes it.
	Key, KeyField string
	// Construct is the Go call that makes it, and Outside says how it then differs from the page's.
	Construct, Outside string
}

// entry is a built-in toolkit.
type entry struct {
	about
	defaults any
	options  []protocol.CatalogOption
	make     func(options []byte, i *setup) (tool.Toolkit, error)
}

// newEntry makes an entry of a toolkit whose options are the JSON fields of a struct.
// Build gets them as [setup.supply] leaves them.
func newEntry[Options any](described about, defaults Options, build func(Options, *setup) (tool.Toolkit, error)) entry {
	return entry{described, defaults, optionsOf(defaults), func(given []byte, i *setup) (tool.Toolkit, error) {
		options := defaults
		project.Decode(given, &options, i.Name, i.diagnostics)
		i.supply(reflect.ValueOf(&options).Elem(), described)
		return build(options, i)
	}}
}

// plain builds a toolkit that needs nothing more than it is supplied with.
func plain[Options any](build func(Options) (tool.Toolkit, error)) func(Options, *setup) (tool.Toolkit, error) {
	return func(options Options, _ *setup) (tool.Toolkit, error) { return build(options) }
}

func (e entry) hasSample() bool { return reflect.ValueOf(e.defaults).FieldByName("Sample").IsValid() }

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

// Describe returns the catalog.
func Describe() protocol.Catalog {
	catalog := protocol.Catalog{CommonOptions: optionsOf(tool.ToolkitOptions{}), Keys: serviceKeys}
	for _, e := range entries {
		everything, _ := e.make([]byte(`{"all":true}`), &setup{shared: &shared{}, diagnostics: &diag.List{}, Toolkit: protocol.Toolkit{Name: e.Name}}) // its defaults are valid
		listed := protocol.CatalogEntry{
			Name: e.Name, Summary: e.Summary, Needs: cmp.Or(e.Needs, "nothing"), Note: e.Note, Keys: strings.Fields(e.Key), HasSample: e.hasSample(),
			Options: slices.DeleteFunc(slices.Clone(e.options), func(o protocol.CatalogOption) bool { return slices.Contains(notOffered, o.Name) }),
		}
		for _, t := range everything.Tools {
			listed.Tools = append(listed.Tools, t.Name)
		}
		catalog.Toolkits = append(catalog.Toolkits, listed)
	}
	return catalog
}
