// Package sourcemap says which part of the source each part of a tool's JSON came from.
package sourcemap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/internal/doctext"
	"loupe/internal/runner/protocol"
)

// Origin ties a part of a function's JSON to the source.
type Origin struct {
	// Pointer is a JSON Pointer into the function, such as /parameters/properties/city.
	Pointer string `json:"pointer"`
	// Spans begin with the declaration. Any others are what documents it, or a type that it shares.
	Spans []Span `json:"spans"`
}

// Entry is what doc text says of a parameter, which may not exist.
type Entry struct {
	Name string
	// Spans is empty if the text is not in the source as it stands, as when it has escapes.
	Spans []Span
}

// Map knows one source.
type Map struct {
	code  string
	text  text
	sites map[siteKey][]protocol.Range
	tools map[string]*protocol.DeclaredTool
}

type siteKey struct {
	line int
	name string
}

// New takes a source and what its reader found there.
func New(code string, declaration protocol.Declaration) *Map {
	m := &Map{code: code, text: textOf(code), sites: map[siteKey][]protocol.Range{}, tools: map[string]*protocol.DeclaredTool{}}
	m.index(declaration)
	return m
}

func (m *Map) index(declaration protocol.Declaration) {
	for _, site := range declaration.Sites {
		m.sites[siteKey{site.Line, site.Name}] = site.Ranges
	}
	for i, declared := range declaration.Tools {
		name := cmp.Or(gjson.GetBytes(declared.Options, "name").Str, declared.Signature.Name)
		m.tools[name] = cmp.Or(m.tools[name], &declaration.Tools[i])
	}
	for _, member := range declaration.Members {
		m.index(member)
	}
}

// Tool returns the first tool to which the source gives this name, or nil.
func (m *Map) Tool(name string) *protocol.DeclaredTool { return m.tools[name] }

// Entries lists what a tool's doc text describes as parameters.
func (m *Map) Entries(declared *protocol.DeclaredTool) (entries []Entry) {
	rest := declared.DocAt
	for _, entry := range doctext.Parse(declared.Signature.Doc).Entries {
		found := m.text.findLines(rest, entry.Lines, startsEntry)
		if len(found) > 0 {
			rest.Line = found[0].Line // and not the next, since one entry may have several names
		}
		entries = append(entries, Entry{entry.Name, m.text.spans(found...)})
	}
	return entries
}

// Origins covers the function as it is sent, which options may have reshaped.
// Entries are those that [Map.Entries] gave for the tool.
func (m *Map) Origins(declared *protocol.DeclaredTool, entries []Entry, sent schema.Function) []Origin {
	w := walker{Map: m, types: declared.Signature.Types, documented: map[string][]Span{}, root: gjson.ParseBytes(sent.Parameters), entered: map[string]bool{}}
	for _, entry := range entries {
		w.documented[entry.Name] = entry.Spans
	}
	w.add("/name", m.text.spans(declared.NameAt))
	w.add("/description", m.text.spans(m.text.findLines(declared.DocAt, trimmedLines(sent.Description), anywhere)...))
	w.add(parameters, m.text.spans(declared.StructAt))
	w.properties(w.root.Get("properties"), parameters, declared.Signature.Params)
	return w.origins
}

// trimmedLines leaves out blank ones.
func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

const parameters = "/parameters"

// walker goes through a schema and, in step, the types that it was built from.
type walker struct {
	*Map
	types      map[string]schema.Type
	documented map[string][]Span
	root       gjson.Result
	// entered holds the references that have been followed.
	entered map[string]bool
	origins []Origin
}

func (w *walker) add(pointer string, spans []Span) {
	if len(spans) > 0 {
		w.origins = append(w.origins, Origin{pointer, spans})
	}
}

func (w *walker) properties(properties gjson.Result, owner string, fields []schema.Field) {
	byName := map[string]*schema.Field{}
	for i := range fields {
		byName[fields[i].Name] = &fields[i]
	}
	for name, property := range properties.ForEach {
		field := byName[name.Str]
		if field == nil {
			continue
		}
		pointer, written := Pointer(owner+"/properties", name.Str), cmp.Or(field.SourceName, field.Name)
		spans := w.text.spans(w.sites[siteKey{field.Line, written}]...)
		if owner == parameters {
			if spans = append(spans, w.documented[written]...); written != field.Name {
				spans = append(spans, w.documented[field.Name]...)
			}
		}
		w.add(pointer, spans)
		w.schema(property, pointer, w.alternatives(&field.Type, map[string]bool{}))
	}
}

// schema visits a node that stands for one of the types. Which one is told by
// its shape, since strict mode and nested unions change the order of alternatives.
func (w *walker) schema(node gjson.Result, pointer string, types []*schema.Type) {
	inner := func(part func(*schema.Type) *schema.Type) (all []*schema.Type) {
		for _, t := range types {
			all = append(all, w.alternatives(part(t), map[string]bool{})...)
		}
		return all
	}
	for keyword, value := range node.ForEach {
		switch keyword.Str {
		case "$ref":
			if name := strings.TrimPrefix(value.Str, "#/$defs/"); !w.entered[name] {
				w.entered[name] = true
				w.schema(w.root.Get("$defs."+gjson.Escape(name)), Pointer(parameters+"/$defs", name), types)
			}
		case "anyOf":
			for i, branch := range value.ForEach {
				w.schema(branch, pointer+"/anyOf/"+i.String(), types)
			}
		case "items", "additionalProperties":
			w.schema(value, pointer+"/"+keyword.Str, inner(func(t *schema.Type) *schema.Type { return t.Elem }))
		case "prefixItems":
			for i, item := range value.ForEach {
				w.schema(item, pointer+"/prefixItems/"+i.String(), inner(func(t *schema.Type) *schema.Type {
					if int(i.Num) < len(t.Parts) {
						return &t.Parts[int(i.Num)]
					}
					return nil
				}))
			}
		case "properties":
			names := value.Get("@keys").Array()
			if i := slices.IndexFunc(types, func(t *schema.Type) bool {
				return slices.EqualFunc(t.Fields, names, func(f schema.Field, name gjson.Result) bool { return f.Name == name.Str })
			}); i >= 0 {
				w.properties(value, pointer, types[i].Fields)
			}
		}
	}
}

// alternatives looks through names and unions.
func (w *walker) alternatives(t *schema.Type, seen map[string]bool) (all []*schema.Type) {
	switch {
	case t == nil || t.Kind == schema.Named && seen[t.Name]:
	case t.Kind == schema.Named:
		seen[t.Name] = true
		return w.alternatives(new(w.types[t.Name]), seen)
	case t.Kind == schema.Union:
		for i := range t.Parts {
			all = append(all, w.alternatives(&t.Parts[i], seen)...)
		}
	default:
		all = append(all, t)
	}
	return all
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer adds a key to a JSON Pointer.
func Pointer(parent, key string) string { return parent + "/" + pointerEscapes.Replace(key) }
