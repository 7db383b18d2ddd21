package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"loupe/internal/doctext"
)

const (
	maxDepth = 32
	// Inlining can double a schema at every level, so depth alone is no bound.
	maxNodes = 20_000
)

// Build makes the function's description and the schema of its arguments.
// Named types are inlined unless they contain themselves. The error is a [Problems].
func (s Signature) Build() (Function, error) {
	doc := doctext.Parse(s.Doc)
	params := s.Params
	if len(doc.Params) > 0 {
		params = slices.Clone(params)
		for i, param := range params {
			params[i].Description = cmp.Or(param.Description, doc.Params[param.SourceName], doc.Params[param.Name])
		}
	}

	b := newBuilder(s.Types)
	root := b.schema(Type{Kind: Object, Fields: params, Elem: s.Rest}, place{path: s.Name, line: s.Line})
	if len(b.problems) > 0 {
		return Function{}, b.problems
	}
	if root.Properties == nil {
		root.Properties = jsonschema.NewProperties() // some endpoints refuse a root without it
	}
	root.Definitions = b.defs
	return Function{Name: s.Name, Description: doc.Description, Parameters: encode(root)}, nil
}

type builder struct {
	types     map[string]Type
	recursive map[string]bool
	defs      jsonschema.Definitions
	nodes     int
	problems  Problems
}

func newBuilder(types map[string]Type) *builder {
	return &builder{types: types, recursive: map[string]bool{}, defs: jsonschema.Definitions{}}
}

// place is where in the signature the builder is, for messages.
type place struct {
	path        string
	line, depth int
}

func (p place) inside(suffix string, line int) place {
	return place{p.path + suffix, cmp.Or(line, p.line), p.depth + 1}
}

func (b *builder) fail(at place, format string, args ...any) *jsonschema.Schema {
	message := fmt.Sprintf(format, args...)
	repeated := slices.ContainsFunc(b.problems, func(p Problem) bool {
		return p.Line == at.line && at.line > 0 && strings.HasSuffix(p.Message, message)
	})
	if !repeated {
		b.problems = append(b.problems, Problem{at.line, at.path + ": " + message})
	}
	return &jsonschema.Schema{}
}

func (b *builder) schema(t Type, at place) *jsonschema.Schema {
	b.nodes++
	switch {
	case b.nodes > maxNodes+1:
		return &jsonschema.Schema{}
	case b.nodes > maxNodes:
		return b.fail(at, "the schema has more than the limit of %d parts", maxNodes)
	case at.depth > maxDepth+1:
		return b.fail(at, "types are nested deeper than the limit of %d", maxDepth)
	}
	s := b.shape(t, at)
	s.Description = cmp.Or(t.Description, s.Description)
	s.Title = cmp.Or(t.Limits.Title, s.Title)
	for _, example := range t.Limits.Examples {
		s.Examples = append(s.Examples, example)
	}
	constrain(s, t)
	return s
}

func (b *builder) shape(t Type, at place) *jsonschema.Schema {
	switch t.Kind {
	case String, Integer, Number, Boolean, Null:
		return &jsonschema.Schema{Type: string(t.Kind)}
	case Any:
		return &jsonschema.Schema{Type: string(commonKind(t.Enum))}
	case Array:
		return b.array(t, at)
	case Object:
		return b.object(t, at)
	case Union:
		return b.union(t, at)
	case Named:
		return b.named(t.Name, at)
	default:
		return b.fail(at, "JSON cannot carry %s", t.Name)
	}
}

func (b *builder) array(t Type, at place) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: string(Array)}
	for i, part := range t.Parts {
		s.PrefixItems = append(s.PrefixItems, b.schema(part, at.inside(fmt.Sprintf("[%d]", i), 0)))
	}
	if count := uint64(len(t.Parts)); count > 0 {
		s.MinItems, s.MaxItems = &count, &count
	}
	// OpenAI refuses an array with no items keyword, even a tuple, in which it applies to nothing.
	s.Items = b.schema(*cmp.Or(t.Elem, &Type{Kind: Any}), at.inside("[]", 0))
	return s
}

func (b *builder) object(t Type, at place) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: string(Object)}
	if len(t.Fields) > 0 {
		s.Properties = jsonschema.NewProperties()
	}
	for _, field := range t.Fields {
		inside := at.inside("."+field.Name, field.Line)
		property := b.schema(field.Type, inside)
		property.Description = cmp.Or(field.Description, property.Description)
		if field.Default != nil {
			property.Default = field.Default
		} else if !field.Optional {
			s.Required = append(s.Required, field.Name)
		}
		if _, taken := s.Properties.Set(field.Name, property); taken {
			b.fail(inside, "two parameters have this name")
		}
	}
	if t.Elem != nil {
		s.AdditionalProperties = b.schema(*t.Elem, at.inside("[]", 0))
	}
	if t.Key != nil {
		s.PropertyNames = b.keys(*t.Key, at)
	}
	return s
}

// keys says how the keys of a map are spelled. Free text needs no saying.
func (b *builder) keys(t Type, at place) *jsonschema.Schema {
	switch key := b.schema(t, at.inside("", 0)); {
	case key.Type == string(Integer):
		return &jsonschema.Schema{Pattern: `^-?[0-9]+$`}
	case key.Type == string(String) && key.Enum != nil:
		return &jsonschema.Schema{Enum: key.Enum}
	case key.Type == string(Array) || key.Type == string(Object):
		return b.fail(at, "JSON cannot carry a map whose keys are of type %s", key.Type)
	}
	return nil
}

func (b *builder) union(t Type, at place) *jsonschema.Schema {
	s := &jsonschema.Schema{}
	for _, part := range t.Parts {
		branch := b.schema(part, at)
		s.Description = cmp.Or(s.Description, branch.Description)
		if s.Description == branch.Description {
			branch.Description = ""
		}
		if branch.AnyOf != nil {
			s.AnyOf = append(s.AnyOf, branch.AnyOf...)
		} else {
			s.AnyOf = append(s.AnyOf, branch)
		}
	}
	return s
}

var unsafeInReference = regexp.MustCompile(`[^\pL\pN_]+`)

func (b *builder) named(name string, at place) *jsonschema.Schema {
	t, defined := b.types[name]
	if !defined {
		return b.fail(at, "the type %s is not defined", name)
	}
	recursive, known := b.recursive[name]
	if !known {
		recursive = b.reaches(t, name, map[string]bool{})
		b.recursive[name] = recursive
	}
	if !recursive {
		return b.schema(t, at)
	}
	key := unsafeInReference.ReplaceAllString(name, "_")
	if b.defs[key] == nil {
		b.defs[key] = &jsonschema.Schema{} // so that the type's use of itself stops here
		b.defs[key] = b.schema(t, at)
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + key}
}

func (b *builder) reaches(t Type, name string, seen map[string]bool) bool {
	if t.Kind == Named {
		if t.Name == name || seen[t.Name] {
			return t.Name == name
		}
		seen[t.Name] = true
		return b.reaches(b.types[t.Name], name, seen)
	}
	return t.Elem != nil && b.reaches(*t.Elem, name, seen) ||
		slices.ContainsFunc(t.Parts, func(part Type) bool { return b.reaches(part, name, seen) }) ||
		slices.ContainsFunc(t.Fields, func(field Field) bool { return b.reaches(field.Type, name, seen) })
}

// constrain adds the enum and the limits of t to s, or to each of its alternatives.
func constrain(s *jsonschema.Schema, t Type) {
	for _, branch := range s.AnyOf {
		constrain(branch, t)
	}
	if t.Enum != nil && s.AnyOf == nil && s.Type != string(Null) {
		s.Enum = nil
		for _, value := range t.Enum {
			s.Enum = append(s.Enum, value)
		}
	}
	switch l := t.Limits; Kind(s.Type) {
	case Integer, Number:
		s.Minimum, s.Maximum = cmp.Or(l.Minimum, s.Minimum), cmp.Or(l.Maximum, s.Maximum)
		s.ExclusiveMinimum = cmp.Or(l.ExclusiveMinimum, s.ExclusiveMinimum)
		s.ExclusiveMaximum = cmp.Or(l.ExclusiveMaximum, s.ExclusiveMaximum)
		s.MultipleOf = cmp.Or(l.MultipleOf, s.MultipleOf)
	case String:
		s.MinLength, s.MaxLength = cmp.Or(l.MinLength, s.MinLength), cmp.Or(l.MaxLength, s.MaxLength)
		s.Pattern, s.Format = cmp.Or(l.Pattern, s.Pattern), cmp.Or(l.Format, s.Format)
	case Array:
		s.MinItems, s.MaxItems = cmp.Or(l.MinLength, s.MinItems), cmp.Or(l.MaxLength, s.MaxItems)
		s.UniqueItems = s.UniqueItems || l.Unique
	case Object:
		s.MinProperties, s.MaxProperties = cmp.Or(l.MinLength, s.MinProperties), cmp.Or(l.MaxLength, s.MaxProperties)
	}
}

// commonKind is the JSON type that all the values have, or "" if there is none.
func commonKind(values []json.RawMessage) Kind {
	var common Kind
	for _, value := range values {
		kind := kindOf(string(value))
		switch {
		case common == "" || common == kind:
			common = kind
		case common == Integer && kind == Number, common == Number && kind == Integer:
			common = Number
		default:
			return ""
		}
	}
	return common
}

func kindOf(value string) Kind {
	switch {
	case value == "null":
		return Null
	case value == "true" || value == "false":
		return Boolean
	case strings.HasPrefix(value, `"`):
		return String
	case strings.HasPrefix(value, "["):
		return Array
	case strings.HasPrefix(value, "{"):
		return Object
	case strings.ContainsAny(value, ".eE"):
		return Number
	}
	return Integer
}
