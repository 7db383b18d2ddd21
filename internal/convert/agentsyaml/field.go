package agentsyaml

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"loupe/internal/diag"
)

// reading is what the fields of one document share.
type reading struct {
	diagnostics diag.List
	// mappings holds the entries of each that has been read, so that merges can neither circle nor multiply.
	mappings map[*yaml.Node][]field
}

// field is a value of the document, under the name by which messages call it. Its faults are reported at place.
type field struct {
	*reading
	name        string
	node, place *yaml.Node
}

func (r *reading) field(name string, node, place *yaml.Node) field {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return field{r, name, node, place}
}

// empty is true of a missing value and of a null.
func (f field) empty() bool { return f.node == nil || f.node.ShortTag() == "!!null" }

func (f field) report(severity diag.Severity, format string, args ...any) {
	f.diagnostics.Put(diag.Diagnostic{Severity: severity, Message: fmt.Sprintf(format, args...), Line: f.place.Line, Column: f.place.Column})
}

// text is the value as it was written, so that 1.10 and 007 stay what they are.
func (f field) text() string {
	if f.empty() {
		return ""
	}
	if f.node.Kind != yaml.ScalarNode {
		f.report(diag.Error, `%s must be text. Put it in quotes if it starts with a bracket or holds ": ".`, f.name)
	}
	return strings.TrimSpace(f.node.Value)
}

// items are those of a list. One value stands for a list of itself.
func (f field) items() (items []field) {
	if f.empty() || f.node.Kind != yaml.SequenceNode {
		return []field{f}
	}
	for _, item := range f.node.Content {
		items = append(items, f.field("An item of "+f.name, item, item))
	}
	return items
}

// texts leaves out the items that are blank.
func (f field) texts() (texts []string) {
	for _, item := range f.items() {
		texts = append(texts, item.text())
	}
	return filled(texts...)
}

func filled(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// entries are those of a mapping in order, with those that << merges in.
func (f field) entries() []field {
	entries, read := f.mappings[f.node]
	if read || f.empty() {
		return entries
	}
	if f.node.Kind != yaml.MappingNode {
		f.report(diag.Error, "%s must be a mapping of keys to values.", f.name)
		return nil
	}
	f.mappings[f.node] = nil
	positions, own := map[string]int{}, map[string]bool{}
	put := func(entry field, overrides bool) {
		if at, known := positions[entry.name]; !known {
			positions[entry.name], entries = len(entries), append(entries, entry)
		} else if overrides {
			entries[at] = entry
		}
	}
	for pair := range slices.Chunk(f.node.Content, 2) {
		entry := f.field(f.field("A key", pair[0], pair[0]).text(), pair[1], pair[0])
		switch {
		case entry.name == "<<":
			for _, base := range entry.items() {
				for _, merged := range base.entries() {
					put(merged, false)
				}
			}
		case own[entry.name]:
			entry.report(diag.Error, "Map keys must be unique.")
		default:
			own[entry.name] = true
			put(entry, true)
		}
	}
	f.mappings[f.node] = entries
	return entries
}

// keys returns the known keys of a mapping. Any other is a warning.
func (f field) keys(known ...string) map[string]field {
	keys := map[string]field{}
	for _, name := range known {
		keys[name] = field{f.reading, name, nil, f.place}
	}
	for _, entry := range f.entries() {
		if keys[entry.name] = entry; !slices.Contains(known, entry.name) {
			entry.report(diag.Warning, "%s is not read here, and is ignored.", entry.name)
		}
	}
	return keys
}

// or returns the field, or the other if it is empty.
func (f field) or(other field) field {
	if f.empty() {
		return other
	}
	return f
}
