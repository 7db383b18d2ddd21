package gosource

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/constant"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/gotype"
	"loupe/internal/runner/protocol"
)

// Defined is a tool that the program gave to an SDK as it ran.
type Defined struct {
	tool.Tool
	// Written is its name in the source, if models cannot be sent that.
	Written string
	// Input is the name of its arguments' type, if that has one.
	Input string
	// Remarks have no lines. An error among them says why the SDK refused the tool.
	Remarks diag.List
}

// ReadDefined is [Read] for a source whose tools an SDK has defined. It adds what only
// the text can tell: where each is written, and so their order, and the directives.
func ReadDefined(execution protocol.Execution, tools []Defined) protocol.Declaration {
	r := newReader(execution.Code)
	r.listTypes()
	places := r.indexDefinitions()
	for _, defined := range tools {
		at := places[cmp.Or(defined.Written, defined.Name)]
		for _, remark := range defined.Remarks {
			r.Diagnostics.Add(remark.Severity, at.name.Line, "%s", remark.Message)
		}
		if defined.Remarks.Err() != nil {
			continue
		}
		declared := protocol.DeclaredTool{
			Function: defined.Name, NameAt: at.name, DocAt: at.description, Signature: r.fieldsOf(defined.Input),
			Definition: &schema.Function{Name: defined.Name, Description: defined.Description, Parameters: defined.Parameters},
		}
		declared.Signature.Name, declared.Signature.Line = defined.Name, at.name.Line
		if defined.RequiresConfirmation {
			declared.Options = json.RawMessage(`{"requires_confirmation":true}`)
		}
		r.Tools = append(r.Tools, declared)
	}
	slices.SortStableFunc(r.Tools, func(a, b protocol.DeclaredTool) int { return a.Signature.Line - b.Signature.Line })
	r.Agent = r.options(agentDirective, r.file.Comments...)
	r.refuseToolDirectives()
	r.refuseIdleDirectives()
	for _, name := range append(execution.OutputTypes, gjson.ParseBytes(r.Agent["output_schema"]).Str) {
		if _, declared := r.Types[name]; declared {
			r.defineType(name)
		}
	}
	return r.Declaration
}

// defineType describes a type now, since the engine cannot ask a runner for it later.
func (r *reader) defineType(name string) {
	before := r.Diagnostics
	signature, err := r.readType(name)
	if r.Diagnostics = before; err == nil {
		r.Types[name] = &protocol.DeclaredTool{Signature: schema.Signature{Name: name, Line: signature.Line}, Definition: &schema.Function{Name: name}}
		r.Types[name].Definition.Parameters, err = signature.BuildAnswer()
	}
	r.Diagnostics.AddErr(diag.Error, 0, err)
}

// place is where a tool's name and description are written.
type place struct{ name, description protocol.Range }

// indexDefinitions finds, for each name that a tool may have, the literal that defines it, or
// else a string or a function of that name. It also lets the types inside functions be resolved.
func (r *reader) indexDefinitions() map[string]place {
	places, defined := map[string]place{}, map[string]place{}
	for name, decl := range r.functions {
		places[SnakeCase(name)] = place{r.rangeOf(decl.Name), r.docRange(decl.Doc)}
	}
	for node := range ast.Preorder(r.file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			r.typeSpecs[node.Name.Name] = cmp.Or(r.typeSpecs[node.Name.Name], node)
		case *ast.BasicLit:
			places[r.textOf(node)] = place{name: r.rangeOf(node)}
		case *ast.CompositeLit:
			if name := FieldOf(node, "Name"); name != nil && slices.Contains([]string{"mcp.Tool", "functiontool.Config"}, r.libraryName(node.Type)) {
				at := place{name: r.rangeOf(name)}
				if description := FieldOf(node, "Description"); description != nil {
					at.description = r.rangeOf(description)
				}
				defined[r.textOf(name)] = at
			}
		}
	}
	maps.Copy(places, defined)
	return places
}

// textOf is empty unless the expression is a constant string.
func (r *reader) textOf(expr ast.Expr) string {
	if value := r.constants.value(expr, 0); value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// FieldOf returns the value that a struct literal gives a field, or nil.
func FieldOf(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok && baseName(field.Key) == name {
			return field.Value
		}
	}
	return nil
}

// fieldsOf serves only to link a schema to its source, so a fault by Loupe's own rules does not count.
func (r *reader) fieldsOf(typeName string) schema.Signature {
	spec, before := r.typeSpecs[typeName], r.Diagnostics
	if spec == nil {
		return schema.Signature{}
	}
	signature, _ := gotype.Func{Params: []gotype.Field{{Type: r.typeOf(spec.Name, nil)}}}.Signature()
	r.Diagnostics = before
	return signature
}

func (r *reader) refuseToolDirectives() {
	for _, group := range r.file.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, toolDirective) {
				r.claimed[comment] = true
				r.fail(comment, "This directive does nothing for a tool that an SDK defines. Set its options in the project's tool_options.")
			}
		}
	}
}
