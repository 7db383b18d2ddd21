package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// GoFunc is a Go function as either reflection or a source reader finds it.
// Both go through [GoFunc.Signature], so they cannot disagree about a type.
type GoFunc struct {
	Name string
	Doc  string
	// Params are the parameters that the model fills, named as it sees them.
	Params   []GoField
	Variadic bool
	Results  []*GoType
	Line     int
}

// GoType is a Go type. It may refer to itself.
type GoType struct {
	Kind reflect.Kind
	// Name is qualified for a type of another package ("time.Time"), and empty
	// for a type literal or a predeclared type other than error.
	Name      string
	Doc       string
	Elem, Key *GoType
	Len       int
	Fields    []GoField
	// HasMethods marks an interface that not every value satisfies.
	HasMethods bool
	// DecodesJSON and DecodesText report UnmarshalJSON and UnmarshalText methods.
	DecodesJSON, DecodesText bool
	// Constants are the values of the type's named constants.
	Constants []json.RawMessage
}

// GoField is a struct field or a parameter.
type GoField struct {
	Name       string
	SourceName string
	Type       *GoType
	Tag        reflect.StructTag
	Comment    string
	Embedded   bool
	Exported   bool
	Line       int
}

// libraryTypes are the standard types whose JSON form is not their Go shape.
var libraryTypes = map[string]Type{
	"time.Time":       {Kind: String, Limits: Limits{Format: "date-time"}},
	"time.Duration":   {Kind: Integer, Description: "A duration in nanoseconds."},
	"time.Month":      {Kind: Integer, Limits: Limits{Minimum: "1", Maximum: "12"}},
	"time.Weekday":    {Kind: Integer, Description: "0 is Sunday.", Limits: Limits{Minimum: "0", Maximum: "6"}},
	"json.RawMessage": {Kind: Any},
	"json.Number":     {Kind: Number},
	"big.Int":         {Kind: Integer},
	"big.Float":       {Kind: String},
	"big.Rat":         {Kind: String},
	"net.IP":          {Kind: String},
	"netip.Addr":      {Kind: String},
	"netip.Prefix":    {Kind: String},
}

var integerRanges = map[reflect.Kind]Limits{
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
func (f GoFunc) TakesStruct() bool {
	return len(f.Params) == 1 && !f.Variadic && f.Params[0].Type.deref().isPlainStruct()
}

// Signature applies Go's rules: encoding/json decides names and shapes, and
// jsonschema tags add to them. The error is a [Problems].
func (f GoFunc) Signature() (Signature, error) {
	r := goReader{function: f, types: map[string]Type{}, names: map[*GoType]string{}}
	signature := Signature{Name: f.Name, Doc: f.Doc, Types: r.types, Line: f.Line}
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

type goReader struct {
	function GoFunc
	types    map[string]Type
	names    map[*GoType]string
	problems Problems
}

func (r *goReader) fail(line int, format string, args ...any) {
	r.problems = append(r.problems, Problem{cmp.Or(line, r.function.Line), r.function.Name + ": " + fmt.Sprintf(format, args...)})
}

func (r *goReader) checkResults() {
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
func (t *GoType) deref() *GoType {
	for range maxDepth {
		if t.Kind != reflect.Pointer {
			break
		}
		t = t.Elem
	}
	return t
}

func (t *GoType) isPlainStruct() bool {
	return t.Kind == reflect.Struct && !t.DecodesJSON && !t.DecodesText
}

// isQuotable reports whether the json tag's string option applies to the type.
func (t *GoType) isQuotable() bool {
	_, isInteger := integerRanges[t.Kind]
	return isInteger || slices.Contains([]reflect.Kind{reflect.Bool, reflect.Float32, reflect.Float64, reflect.String}, t.Kind)
}

func (r *goReader) typeOf(t *GoType, line int) Type {
	if known, ok := libraryTypes[t.Name]; ok {
		return known
	}
	switch {
	case t.DecodesJSON:
		return Type{Kind: Any, Description: t.Doc}
	case t.DecodesText:
		return Type{Kind: String, Description: t.Doc}
	case t.Name == "" || t.Elem == nil && t.Kind != reflect.Struct:
		return r.shapeOf(t, line)
	}
	if r.names[t] == "" {
		name := t.Name[strings.LastIndexByte(strings.Split(t.Name, "[")[0], '.')+1:]
		if _, taken := r.types[name]; taken {
			name += strconv.Itoa(len(r.types))
		}
		r.names[t], r.types[name] = name, Type{}
		r.types[name] = r.shapeOf(t, line)
	}
	return Type{Kind: Named, Name: r.names[t]}
}

func (r *goReader) shapeOf(t *GoType, line int) Type {
	shape := Type{Description: t.Doc, Enum: t.Constants}
	elem := func() *Type { return new(r.typeOf(t.Elem, line)) }
	limits, isInteger := integerRanges[t.Kind]
	switch {
	case isInteger:
		shape.Kind, shape.Limits = Integer, limits
	case t.Kind == reflect.String:
		shape.Kind = String
	case t.Kind == reflect.Bool:
		shape.Kind = Boolean
	case t.Kind == reflect.Float32 || t.Kind == reflect.Float64:
		shape.Kind = Number
	case t.Kind == reflect.Interface && !t.HasMethods:
		shape.Kind = Any
	case t.Kind == reflect.Pointer && t.deref().Kind != reflect.Pointer:
		shape.Kind, shape.Parts = Union, []Type{r.typeOf(t.deref(), line), {Kind: Null}}
	case t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8 && t.Elem.Name == "":
		shape.Kind, shape.Description = String, cmp.Or(t.Doc, "Bytes in base64.")
	case t.Kind == reflect.Slice:
		shape.Kind, shape.Elem = Array, elem()
	case t.Kind == reflect.Array:
		shape.Kind, shape.Elem = Array, elem()
		shape.Limits = Limits{MinLength: new(uint64(t.Len)), MaxLength: new(uint64(t.Len))}
	case t.Kind == reflect.Map:
		shape.Kind, shape.Elem, shape.Key = Object, elem(), new(r.typeOf(t.Key, line))
		if kind := shape.Key.Kind; kind != String && kind != Integer {
			return Type{Kind: Unsupported, Name: "a map with keys of type " + cmp.Or(t.Key.Name, t.Key.Kind.String())}
		}
	case t.Kind == reflect.Struct:
		shape.Kind, shape.Fields = Object, r.fields(t, line)
	default:
		return Type{Kind: Unsupported, Name: "the type " + cmp.Or(t.Name, t.Kind.String())}
	}
	return shape
}

// promoted is a struct field with what encoding/json ranks it by.
type promoted struct {
	GoField
	name   string
	depth  int
	tagged bool
}

// fields lists the JSON fields of a struct. Of several with one name, the
// shallowest wins, then the tagged one, as in encoding/json. A tie, where
// encoding/json would silently drop both, is a problem.
func (r *goReader) fields(t *GoType, line int) []Field {
	if len(t.Fields) > 0 && !slices.ContainsFunc(t.Fields, func(f GoField) bool { return f.Exported || f.Embedded }) {
		r.fail(line, "no field of %s is exported, so JSON cannot fill it; start their names with a capital", cmp.Or(t.Name, "the struct"))
	}
	all := flatten(t, 0, map[*GoType]int{})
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
	fields := slices.Grow([]Field(nil), len(best))
	for _, f := range all {
		if rank(f) == best[f.name] {
			f.SourceName = f.Name
			fields = append(fields, r.field(f.GoField, f.name))
		}
	}
	return fields
}

// flatten lists a struct's fields with those of the structs it embeds, each of
// which it enters again only at a smaller depth.
func flatten(t *GoType, depth int, entered map[*GoType]int) []promoted {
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

func (r *goReader) field(f GoField, name string) Field {
	field := Field{Name: name, SourceName: f.SourceName, Description: f.Comment, Type: r.typeOf(f.Type, f.Line), Line: f.Line}
	if field.Optional = f.Type.Kind == reflect.Pointer; f.Tag == "" {
		return field
	}
	options := strings.Split(f.Tag.Get("json"), ",")[1:]
	field.Optional = field.Optional || slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
	if kind := r.valueType(&field.Type).Kind; slices.Contains(options, "string") && f.Type.deref().isQuotable() {
		field.Type = Type{Kind: String, Description: fmt.Sprintf("A JSON %s, written as a string.", kind)}
	}
	for _, err := range r.applyTag(&field, f.Tag) {
		r.fail(f.Line, "the jsonschema tag of %s: %v", f.Name, err)
	}
	return field
}

// valueType looks through a pointer to the type that limits and defaults are about.
func (r *goReader) valueType(t *Type) *Type {
	if t.Kind == Union {
		t.Parts = slices.Clone(t.Parts)
		t = &t.Parts[0]
	}
	if named := r.types[t.Name]; t.Kind == Named && named.Kind == Array {
		*t = named // inlined here, so that a tag narrows this use alone
	}
	if t.Kind == Array {
		t.Elem = new(*t.Elem)
	}
	return t
}
