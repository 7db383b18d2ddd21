package gosource

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/gotype"
)

// maxResolveDepth is above the schema's own limit on nesting, whose message is
// the better one. It ends types that expand for ever.
const maxResolveDepth = 150

var predeclared = map[string]reflect.Kind{
	"bool": reflect.Bool, "string": reflect.String, "any": reflect.Interface,
	"int": reflect.Int, "int8": reflect.Int8, "int16": reflect.Int16, "int32": reflect.Int32, "int64": reflect.Int64,
	"uint": reflect.Uint, "uint8": reflect.Uint8, "uint16": reflect.Uint16, "uint32": reflect.Uint32, "uint64": reflect.Uint64,
	"byte": reflect.Uint8, "rune": reflect.Int32, "uintptr": reflect.Uintptr,
	"float32": reflect.Float32, "float64": reflect.Float64, "complex64": reflect.Complex64, "complex128": reflect.Complex128,
}

// typeArgs are the type arguments in force inside a generic type.
type typeArgs map[string]*gotype.Type

func (r *reader) typeOf(expr ast.Expr, args typeArgs) *gotype.Type {
	if r.depth > maxResolveDepth && !r.tooDeep {
		r.fail(expr, "types are nested deeper than the limit of 32")
		r.tooDeep = true
	}
	if r.tooDeep { // for good, since a type that expands on two sides would take for ever
		return &gotype.Type{Kind: reflect.Interface}
	}
	r.depth++
	defer func() { r.depth-- }()
	switch expr := expr.(type) {
	case *ast.Ident:
		return r.named(expr, nil, args)
	case *ast.IndexExpr:
		return r.named(expr.X, []ast.Expr{expr.Index}, args)
	case *ast.IndexListExpr:
		return r.named(expr.X, expr.Indices, args)
	case *ast.SelectorExpr:
		return r.foreign(expr)
	case *ast.ParenExpr:
		return r.typeOf(expr.X, args)
	case *ast.StarExpr:
		return &gotype.Type{Kind: reflect.Pointer, Elem: r.typeOf(expr.X, args)}
	case *ast.Ellipsis:
		return &gotype.Type{Kind: reflect.Slice, Elem: r.typeOf(expr.Elt, args)}
	case *ast.ArrayType:
		t := &gotype.Type{Kind: reflect.Slice, Elem: r.typeOf(expr.Elt, args)}
		if expr.Len != nil {
			length, known := constant.Int64Val(constant.ToInt(r.constants.value(expr.Len, 0)))
			if t.Kind, t.Len = reflect.Array, int(length); !known {
				r.fail(expr, "the length of this array is not a constant of this file")
			}
		}
		return t
	case *ast.MapType:
		return &gotype.Type{Kind: reflect.Map, Key: r.typeOf(expr.Key, args), Elem: r.typeOf(expr.Value, args)}
	case *ast.StructType:
		return r.structOf(expr, args)
	case *ast.InterfaceType:
		return &gotype.Type{Kind: reflect.Interface, HasMethods: len(expr.Methods.List) > 0}
	case *ast.ChanType:
		return &gotype.Type{Kind: reflect.Chan}
	}
	return &gotype.Type{Kind: reflect.Func}
}

// resultType is typeOf for a result, whose faults are the runner's to find: no
// schema is made of it, and it may be of any package.
func (r *reader) resultType(expr ast.Expr) *gotype.Type {
	switch expr := expr.(type) {
	case *ast.ChanType, *ast.FuncType:
		return r.typeOf(expr, nil)
	case *ast.Ident:
		if r.typeSpecs[expr.Name] == nil {
			return r.typeOf(expr, nil)
		}
	}
	return &gotype.Type{Kind: reflect.Interface}
}

func (r *reader) structOf(expr *ast.StructType, args typeArgs) *gotype.Type {
	t := &gotype.Type{Kind: reflect.Struct}
	for _, field := range expr.Fields.List {
		var tag string
		if field.Tag != nil {
			tag, _ = strconv.Unquote(field.Tag.Value) // the parser has checked it
			r.checkTag(field.Tag, tag)
		}
		names := field.Names
		if names == nil {
			names = []*ast.Ident{{Name: baseName(field.Type), NamePos: field.Pos()}}
		}
		fieldType := r.typeOf(field.Type, args)
		for _, name := range names {
			t.Fields = append(t.Fields, gotype.Field{
				Name: name.Name, Type: fieldType, Tag: reflect.StructTag(tag), Comment: cmp.Or(oneLine(field.Doc), oneLine(field.Comment)),
				Embedded: field.Names == nil, Exported: name.IsExported(), Line: r.line(name),
			})
			r.addSite(field, name, cmp.Or(field.Doc, field.Comment))
		}
		if field.Names == nil { // an embedded type's methods are the struct's
			t.DecodesJSON, t.DecodesText = t.DecodesJSON || fieldType.DecodesJSON, t.DecodesText || fieldType.DecodesText
		}
	}
	return t
}

// checkTag finds the slips that make Go ignore a tag without a word.
func (r *reader) checkTag(at ast.Node, tag string) {
	for _, key := range []string{"json", "jsonschema"} {
		if _, readable := reflect.StructTag(tag).Lookup(key); !readable && strings.Contains(tag, key+":") {
			r.fail(at, `Go cannot read this tag: write %s:"…", with no space after the colon, and double any backslash`, key)
		}
	}
}

// named resolves a type's name, with any type arguments.
func (r *reader) named(expr ast.Expr, given []ast.Expr, outer typeArgs) *gotype.Type {
	name := baseName(expr)
	spec := r.typeSpecs[name]
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return r.foreign(selector)
	}
	switch {
	case outer[name] != nil:
		return outer[name]
	case spec != nil:
	case name == "error":
		return &gotype.Type{Kind: reflect.Interface, Name: name, HasMethods: true}
	case predeclared[name] != reflect.Invalid:
		return &gotype.Type{Kind: predeclared[name]}
	default:
		r.fail(expr, "undefined: %s", name)
		return &gotype.Type{Kind: reflect.Interface}
	}

	args, key := typeArgs{}, name
	if spec.TypeParams != nil {
		for _, param := range spec.TypeParams.List {
			for _, paramName := range param.Names {
				if len(args) < len(given) {
					arg := r.typeOf(given[len(args)], outer)
					args[paramName.Name], key = arg, key+"_"+identity(arg)
				}
			}
		}
	}
	if spec.Assign.IsValid() {
		return r.typeOf(spec.Type, args)
	}
	if r.resolved[key] == nil {
		r.resolved[key] = &gotype.Type{Kind: reflect.Struct, Name: key} // in place before its fields can refer to it
		r.define(r.resolved[key], spec, args)
	}
	return r.resolved[key]
}

func (r *reader) define(t *gotype.Type, spec *ast.TypeSpec, args typeArgs) {
	has := func(method string) bool {
		return slices.ContainsFunc(r.methods[spec.Name.Name], func(decl *ast.FuncDecl) bool { return decl.Name.Name == method })
	}
	name := t.Name
	*t = *r.typeOf(spec.Type, args)
	if _, literal := spec.Type.(*ast.StructType); !literal { // a defined type does not inherit methods
		t.DecodesJSON, t.DecodesText = false, false
	}
	t.Name, t.Doc = name, strings.Join(strings.Fields(spec.Doc.Text()), " ")
	t.DecodesJSON, t.DecodesText = t.DecodesJSON || has("UnmarshalJSON"), t.DecodesText || has("UnmarshalText")
	t.Constants = r.constants.of(spec.Name.Name)
}

// identity tells type arguments apart, so that each instance is resolved once.
func identity(t *gotype.Type) string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Kind == reflect.Struct:
		return fmt.Sprintf("%p", t)
	case t.Key != nil:
		return "map_" + identity(t.Key) + "_" + identity(t.Elem)
	case t.Elem != nil:
		return fmt.Sprintf("%s%d_%s", t.Kind, t.Len, identity(t.Elem))
	}
	return t.Kind.String()
}

// foreign is a type of another package. The schema builder knows a few by name,
// and refuses the rest for having no kind.
func (r *reader) foreign(expr *ast.SelectorExpr) *gotype.Type {
	name := r.libraryName(expr)
	switch {
	case name == "":
		r.fail(expr, "undefined: %s; import it", baseName(expr.X))
		return &gotype.Type{Kind: reflect.Interface}
	case injected["*"+name]:
		r.fail(expr, "only a parameter of type *%s is filled in by the run", name)
	case name == "url.Values":
		text := &gotype.Type{Kind: reflect.String}
		return &gotype.Type{Kind: reflect.Map, Key: text, Elem: &gotype.Type{Kind: reflect.Slice, Elem: text}}
	case name == "time.Duration":
		return &gotype.Type{Kind: reflect.Int64, Name: name}
	}
	return &gotype.Type{Name: name, DecodesJSON: name == "time.Time"}
}

// libraryName spells pkg.T or *pkg.T with the package's own name, whatever it
// is imported as. It is empty for any other type.
func (r *reader) libraryName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		if name := r.libraryName(expr.X); name != "" {
			return "*" + name
		}
	case *ast.SelectorExpr:
		if importPath := r.imports[baseName(expr.X)]; importPath != "" {
			return path.Base(importPath) + "." + expr.Sel.Name
		}
	}
	return ""
}
