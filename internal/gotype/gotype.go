// Package gotype holds Go's rules for what a model sees of a function. Reflection
// and the source reader both describe one as a [Func].
package gotype

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loupe/core/schema"
)

// Func is a Go function as either reflection or a source reader finds it.
// Both go through [Func.Signature], so they cannot disagree about a type.
type Func struct {
	Name string
	Doc  string
	// Params are the parameters that the model fills, named as it sees them.
	Params   []Field
	Variadic bool
	Results  []*Type
	Line     int
}

// Type is a Go type. It may refer to itself.
type Type struct {
	Kind reflect.Kind
	// Name is qualified for a type of another package ("time.Time"), and empty
	// for a type literal or a predeclared type other than error.
	Name      string
	Doc       string
	Elem, Key *Type
	Len       int
	Fields    []Field
	// HasMethods marks an interface that not every value satisfies.
	HasMethods bool
	// DecodesJSON and DecodesText report UnmarshalJSON and UnmarshalText methods.
	DecodesJSON, DecodesText bool
	// Constants are the values of the type's named constants.
	Constants []json.RawMessage
}

// Field is a struct field or a parameter.
type Field struct {
	Name       string
	SourceName string
	Type       *Type
	Tag        reflect.StructTag
	Comment    string
	Embedded   bool
	Exported   bool
	Line       int
}

// libraryTypes are the standard types whose JSON form is not their Go shape.
var libraryTypes = map[string]schema.Type{
	"time.Time":       {Kind: schema.String, Limits: schema.Limits{Format: "date-time"}},
	"time.Duration":   {Kind: schema.Integer, Description: "A duration in nanoseconds."},
	"time.Month":      {Kind: schema.Integer, Limits: schema.Limits{Minimum: "1", Maximum: "12"}},
	"time.Weekday":    {Kind: schema.Integer, Description: "0 is Sunday.", Limits: schema.Limits{Minimum: "0", Maximum: "6"}},
	"json.RawMessage": {Kind: schema.Any},
	"json.Number":     {Kind: schema.Number},
	"big.Int":         {Kind: schema.Integer},
	"big.Float":       {Kind: schema.String},
	"big.Rat":         {Kind: schema.String},
	"net.IP":          {Kind: schema.String},
	"netip.Addr":      {Kind: schema.String},
	"netip.Prefix":    {Kind: schema.String},
}

var integerRanges = map[reflect.Kind]schema.Limits{
	reflect.Int:    {},
	reflect.Int8:   {Minimum: "-128", Maximum: "127"},
	reflect.Int16:  {Minimum: "-32768", Maximum: "32767"},
	reflect.Int32:  {Minimum: "-2147483648", Maximum: "2147483647"},
	reflect.Int64:  {},
	reflect.Uint:   {Minimum: "0"},
	reflect.Uint8:  {Minimum: "0", Maximum: "255"},
	reflect.Uint16: {Minimum: "0", Maximum: "65535"},
	reflect.Uint32: {Minimum: "0", Maximum: "4294967295"},
	reflect.Uint64: {Minimum: "0"},
}

// TakesStruct reports whether the arguments are the fields of the one parameter.
func (f Func) TakesStruct() bool {
	return len(f.Params) == 1 && !f.Variadic && f.Params[0].Type.deref().isPlainStruct()
}

// Signature applies Go's rules: encoding/json decides names and shapes, and
// jsonschema tags add to them. The error is a [schema.Problems].
func (f Func) Signature() (schema.Signature, error) {
	r := reader{function: f, types: map[string]schema.Type{}, names: map[*Type]string{}}
	signature := schema.Signature{Name: f.Name, Doc: f.Doc, Types: r.types, Line: f.Line}
	if f.TakesStruct() {
		signature.Params = r.fields(f.Params[0].Type.deref(), f.Params[0].Line)
	} else {
		signature.Params = slices.Grow(signature.Params, len(f.Params))
		for i, param := range f.Params {
			if param.Name == "" || param.Name == "_" {
				r.fail(param.Line, "parameter %d needs a name", i+1)
			}
			field := r.field(param, param.Name)
			field.Optional = field.Optional || f.Variadic && i == len(f.Params)-1
			signature.Params = append(signature.Params, field)
		}
	}
	r.checkResults()
	if len(r.problems) > 0 {
		return signature, r.problems
	}
	return signature, nil
}

type reader struct {
	function Func
	types    map[string]schema.Type
	names    map[*Type]string
	problems schema.Problems
}

func (r *reader) fail(line int, format string, args ...any) {
	r.problems = append(r.problems, schema.Problem{Line: cmp.Or(line, r.function.Line), Message: r.function.Name + ": " + fmt.Sprintf(format, args...)})
}

func (r *reader) checkResults() {
	results := r.function.Results
	if last := len(results) - 1; last >= 0 && results[last].Name == "error" {
		results = results[:last]
	}
	switch {
	case len(results) > 1:
		r.fail(0, "a tool returns T, (T, error), error or nothing; put several results in a struct")
	case len(results) == 1:
		if kind := results[0].deref().Kind; slices.Contains([]reflect.Kind{reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128}, kind) {
			r.fail(0, "JSON cannot carry a result of type %s", kind)
		}
	}
}

// deref follows pointers, giving up on a type such as `type P *P`.
func (t *Type) deref() *Type {
	for range 32 {
		if t.Kind != reflect.Pointer {
			break
		}
		t = t.Elem
	}
	return t
}

func (t *Type) isPlainStruct() bool {
	return t.Kind == reflect.Struct && !t.DecodesJSON && !t.DecodesText
}

// isQuotable reports whether the json tag's string option applies to the type.
func (t *Type) isQuotable() bool {
	_, isInteger := integerRanges[t.Kind]
	return isInteger || slices.Contains([]reflect.Kind{reflect.Bool, reflect.Float32, reflect.Float64, reflect.String}, t.Kind)
}

func (r *reader) typeOf(t *Type, line int) schema.Type {
	if known, ok := libraryTypes[t.Name]; ok {
		return known
	}
	switch {
	case t.DecodesJSON:
		return schema.Type{Kind: schema.Any, Description: t.Doc}
	case t.DecodesText:
		return schema.Type{Kind: schema.String, Description: t.Doc}
	case t.Name == "" || t.Elem == nil && t.Kind != reflect.Struct:
		return r.shapeOf(t, line)
	}
	if r.names[t] == "" {
		name := t.Name[strings.LastIndexByte(strings.Split(t.Name, "[")[0], '.')+1:]
		if _, taken := r.types[name]; taken {
			name += strconv.Itoa(len(r.types))
		}
		r.names[t], r.types[name] = name, schema.Type{}
		r.types[name] = r.shapeOf(t, line)
	}
	return schema.Type{Kind: schema.Named, Name: r.names[t]}
}

func (r *reader) shapeOf(t *Type, line int) schema.Type {
	shape := schema.Type{Description: t.Doc, Enum: t.Constants}
	elem := func() *schema.Type { return new(r.typeOf(t.Elem, line)) }
	limits, isInteger := integerRanges[t.Kind]
	switch {
	case isInteger:
		shape.Kind, shape.Limits = schema.Integer, limits
	case t.Kind == reflect.String:
		shape.Kind = schema.String
	case t.Kind == reflect.Bool:
		shape.Kind = schema.Boolean
	case t.Kind == reflect.Float32 || t.Kind == reflect.Float64:
		shape.Kind = schema.Number
	case t.Kind == reflect.Interface && !t.HasMethods:
		shape.Kind = schema.Any
	case t.Kind == reflect.Pointer && t.deref().Kind != reflect.Pointer:
		shape.Kind, shape.Parts = schema.Union, []schema.Type{r.typeOf(t.deref(), line), {Kind: schema.Null}}
	case t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8 && t.Elem.Name == "":
		shape.Kind, shape.Description = schema.String, cmp.Or(t.Doc, "Bytes in base64.")
	case t.Kind == reflect.Slice:
		shape.Kind, shape.Elem = schema.Array, elem()
	case t.Kind == reflect.Array:
		shape.Kind, shape.Elem = schema.Array, elem()
		shape.Limits = schema.Limits{MinLength: new(uint64(t.Len)), MaxLength: new(uint64(t.Len))}
	case t.Kind == reflect.Map:
		shape.Kind, shape.Elem, shape.Key = schema.Object, elem(), new(r.typeOf(t.Key, line))
		if kind := shape.Key.Kind; kind != schema.String && kind != schema.Integer {
			return schema.Type{Kind: schema.Unsupported, Name: "a map with keys of type " + cmp.Or(t.Key.Name, t.Key.Kind.String())}
		}
	case t.Kind == reflect.Struct:
		shape.Kind, shape.Fields = schema.Object, r.fields(t, line)
	default:
		return schema.Type{Kind: schema.Unsupported, Name: "the type " + cmp.Or(t.Name, t.Kind.String())}
	}
	return shape
}

// promoted is a struct field with what encoding/json ranks it by.
type promoted struct {
	Field
	name   string
	depth  int
	tagged bool
}

// fields lists the JSON fields of a struct. Of several with one name, the
// shallowest wins, then the tagged one, as in encoding/json. A tie, where
// encoding/json would silently drop both, is a problem.
func (r *reader) fields(t *Type, line int) []schema.Field {
	if len(t.Fields) > 0 && !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Exported || f.Embedded }) {
		r.fail(line, "no field of %s is exported, so JSON cannot fill it; start their names with a capital", cmp.Or(t.Name, "the struct"))
	}
	all := flatten(t, 0, map[*Type]int{})
	rank := func(f promoted) int {
		if f.tagged {
			return 2 * f.depth
		}
		return 2*f.depth + 1
	}
	best := map[string]int{}
	for _, f := range all {
		if lowest, seen := best[f.name]; !seen || rank(f) < lowest {
			best[f.name] = rank(f)
		}
	}
	fields := slices.Grow([]schema.Field(nil), len(best))
	for _, f := range all {
		if rank(f) == best[f.name] {
			f.SourceName = f.Name
			fields = append(fields, r.field(f.Field, f.name))
		}
	}
	return fields
}

// flatten lists a struct's fields with those of the structs it embeds, each of
// which it enters again only at a smaller depth.
func flatten(t *Type, depth int, entered map[*Type]int) []promoted {
	if before, seen := entered[t]; seen && before <= depth {
		return nil
	}
	entered[t] = depth
	var all []promoted
	for _, f := range t.Fields {
		tag := f.Tag.Get("json")
		name, _, _ := strings.Cut(tag, ",")
		switch {
		case tag == "-" || f.Tag.Get("jsonschema") == "-":
		case f.Embedded && name == "" && f.Type.deref().isPlainStruct():
			all = append(all, flatten(f.Type.deref(), depth+1, entered)...)
		case f.Exported:
			all = append(all, promoted{f, cmp.Or(name, f.Name), depth, name != ""})
		}
	}
	return all
}

// jsonName matches the names in a tag that encoding/json heeds.
var jsonName = regexp.MustCompile(`^[\pL\p{Nd} !#$%&()*+\-./:;<=>?@\[\]^_{|}~]*$`)

func (r *reader) field(f Field, name string) schema.Field {
	field := schema.Field{Name: name, SourceName: f.SourceName, Description: f.Comment, Type: r.typeOf(f.Type, f.Line), Line: f.Line}
	if field.Optional = f.Type.Kind == reflect.Pointer; f.Tag == "" {
		return field
	}
	options := strings.Split(f.Tag.Get("json"), ",")
	if !jsonName.MatchString(options[0]) {
		r.fail(f.Line, "Go would pass over the JSON name %q and leave %s empty; use letters, digits and plain punctuation", options[0], f.Name)
	}
	options = options[1:]
	field.Optional = field.Optional || slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
	if kind := r.valueType(&field.Type).Kind; slices.Contains(options, "string") && f.Type.deref().isQuotable() {
		field.Type = schema.Type{Kind: schema.String, Description: fmt.Sprintf("A JSON %s, written as a string.", kind)}
	}
	for _, err := range r.applyTag(&field, f.Tag) {
		r.fail(f.Line, "the jsonschema tag of %s: %v", f.Name, err)
	}
	return field
}

// valueType looks through a pointer to the type that limits and defaults are about.
func (r *reader) valueType(t *schema.Type) *schema.Type {
	if t.Kind == schema.Union {
		t.Parts = slices.Clone(t.Parts)
		t = &t.Parts[0]
	}
	if named := r.types[t.Name]; t.Kind == schema.Named && named.Kind == schema.Array {
		*t = named // inlined here, so that a tag narrows this use alone
	}
	if t.Kind == schema.Array {
		t.Elem = new(*t.Elem)
	}
	return t
}
