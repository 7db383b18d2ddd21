// Package gosource reads the tools of a Go file from its syntax alone. That is
// quick enough for every keystroke and needs no interpreter; what only a type
// checker can find is left to the runner.
package gosource

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/diag"
	"loupe/internal/gotype"
	"loupe/internal/runner/protocol"
)

// Read returns the tools of a source: its exported functions, and the exported
// methods of each variable marked //loupe:toolkit.
func Read(code string) protocol.Declaration {
	r := newReader(code)
	if r.file == nil || r.refuseOtherSDKs() {
		return r.Declaration
	}
	r.Tools = slices.Grow(r.Tools, len(r.functions))
	for _, decl := range r.file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil && decl.Name.IsExported() {
				r.readTool(decl, decl.Name.Name, "")
			}
		case *ast.GenDecl:
			r.readToolkit(decl)
		}
	}
	r.Agent = r.options(agentDirective, r.file.Comments...)
	r.refuseIdleDirectives()
	r.listTypes()
	return r.Declaration
}

type reader struct {
	protocol.Declaration
	files *token.FileSet
	file  *ast.File

	imports   map[string]string // local name → path
	typeSpecs map[string]*ast.TypeSpec
	methods   map[string][]*ast.FuncDecl
	functions map[string]*ast.FuncDecl
	constants *constants
	resolved  map[string]*gotype.Type
	depth     int
	tooDeep   bool
	// claimed holds the directives that have been read.
	claimed map[*ast.Comment]bool
}

// newReader leaves the file nil if the code does not parse.
func newReader(code string) *reader {
	r := &reader{
		files: token.NewFileSet(), imports: map[string]string{}, typeSpecs: map[string]*ast.TypeSpec{},
		methods: map[string][]*ast.FuncDecl{}, functions: map[string]*ast.FuncDecl{}, resolved: map[string]*gotype.Type{},
		claimed: map[*ast.Comment]bool{},
	}
	if r.file, r.Diagnostics = Parse(r.files, code); r.file != nil {
		r.index()
	}
	return r
}

func (r *reader) line(node ast.Node) int { return r.files.Position(node.Pos()).Line }

func (r *reader) fail(node ast.Node, format string, args ...any) {
	r.Diagnostics.Add(diag.Error, r.line(node), format, args...)
}

func (r *reader) index() {
	r.constants = indexConstants(r.file)
	for _, spec := range r.file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		r.imports[name] = importPath
	}
	for _, decl := range r.file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				r.functions[decl.Name.Name] = decl
			} else if len(decl.Recv.List) > 0 {
				receiver := baseName(decl.Recv.List[0].Type)
				r.methods[receiver] = append(r.methods[receiver], decl)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					if spec.Doc == nil && len(decl.Specs) == 1 {
						spec.Doc = decl.Doc
					}
					r.typeSpecs[spec.Name.Name] = spec
				}
			}
		}
	}
}

func (r *reader) readTool(decl *ast.FuncDecl, function, toolkit string) {
	faults := len(r.Diagnostics)
	declared := protocol.DeclaredTool{Function: function, Toolkit: toolkit, NameAt: r.rangeOf(decl.Name), DocAt: r.docRange(decl.Doc)}
	declared.Options = r.directive(toolDirective, decl.Doc)
	if decl.Type.TypeParams != nil {
		r.fail(decl, "%s is generic, so it cannot be a tool; start its name with a small letter", decl.Name.Name)
		return
	}
	goFunc := gotype.Func{Name: SnakeCase(decl.Name.Name), Doc: DocText(decl.Doc, decl.Name.Name), Line: r.line(decl)}
	r.readParams(decl.Type.Params, &goFunc, &declared)
	if decl.Type.Results != nil {
		for _, result := range decl.Type.Results.List {
			for range max(1, len(result.Names)) {
				goFunc.Results = append(goFunc.Results, r.resultType(result.Type))
			}
		}
	}
	var err error
	declared.Signature, err = goFunc.Signature()
	if r.Diagnostics.AddErr(diag.Error, 0, err); r.Diagnostics[faults:].Err() == nil && !r.tooDeep {
		r.Tools = append(r.Tools, declared)
	}
}

// injected are the parameter types that the run fills in, as tool.New knows them.
var injected = map[string]bool{
	"context.Context": true, "*tool.RunContext": true, "*tool.Agent": true, "*tool.Team": true,
	"tool.Images": true, "tool.Videos": true, "tool.Audios": true, "tool.Files": true,
}

func (r *reader) readParams(list *ast.FieldList, goFunc *gotype.Func, declared *protocol.DeclaredTool) {
	comments := r.paramComments(list)
	goFunc.Params = make([]gotype.Field, 0, list.NumFields())
	for _, param := range list.List {
		names := param.Names
		if names == nil {
			names = []*ast.Ident{{NamePos: param.Pos()}}
		}
		for _, name := range names {
			if library := r.libraryName(param.Type); injected[library] {
				if library != "context.Context" {
					declared.Hidden = append(declared.Hidden, strings.TrimSpace(name.Name+" "+library))
				}
				continue
			}
			_, goFunc.Variadic = param.Type.(*ast.Ellipsis)
			field := gotype.Field{Name: SnakeCase(name.Name), SourceName: name.Name, Type: r.typeOf(param.Type, nil), Comment: oneLine(comments[param]...), Line: r.line(name)}
			goFunc.Params, declared.Params = append(goFunc.Params, field), append(declared.Params, field.Name)
			r.addSite(param, name, comments[param]...)
			if declared.StructAt = (protocol.Range{}); goFunc.TakesStruct() {
				declared.StructAt = r.rangeOf(param)
			}
		}
	}
}

// paramComments gives each comment in a parameter list to the parameter that
// ends before it on its line, or else to the one that follows it.
func (r *reader) paramComments(list *ast.FieldList) map[*ast.Field][]*ast.CommentGroup {
	comments := map[*ast.Field][]*ast.CommentGroup{}
	groups := r.file.Comments
	first, _ := slices.BinarySearchFunc(groups, list.Opening, func(group *ast.CommentGroup, at token.Pos) int { return int(group.Pos() - at) })
	for _, group := range groups[first:] {
		if group.Pos() > list.Closing {
			break
		}
		next, _ := slices.BinarySearchFunc(list.List, group.Pos(), func(param *ast.Field, at token.Pos) int { return int(param.Pos() - at) })
		if next > 0 && (r.files.Position(list.List[next-1].End()).Line == r.line(group) || next == len(list.List)) {
			next--
		}
		if next < len(list.List) {
			comments[list.List[next]] = append(comments[list.List[next]], group)
		}
	}
	return comments
}

func (r *reader) readToolkit(decl *ast.GenDecl) {
	if decl.Tok != token.VAR || len(decl.Specs) != 1 {
		return
	}
	options := r.directive(toolkitDirective, decl.Doc)
	spec, _ := decl.Specs[0].(*ast.ValueSpec)
	if options == nil {
		return
	}
	name, typeName := spec.Names[0].Name, baseName(spec.Type)
	if spec.Type == nil && len(spec.Values) > 0 {
		typeName = baseName(spec.Values[0])
	}
	found := false
	for _, method := range r.methods[typeName] {
		if method.Name.IsExported() {
			found = true
			r.readTool(method, name+"."+method.Name.Name, name)
		}
	}
	if !found {
		r.fail(decl, "the toolkit %s needs a type of this file that has exported methods; write it out, as in: var %s *Cart = …", name, name)
	}
	r.Toolkits = append(r.Toolkits, protocol.DeclaredToolkit{Name: name, Options: options})
}

// baseName finds T in *T, T[X], &T{…} and new(T).
func baseName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return baseName(expr.X)
	case *ast.UnaryExpr:
		return baseName(expr.X)
	case *ast.IndexExpr:
		return baseName(expr.X)
	case *ast.IndexListExpr:
		return baseName(expr.X)
	case *ast.CompositeLit:
		return baseName(expr.Type)
	case *ast.CallExpr:
		if baseName(expr.Fun) == "new" && len(expr.Args) == 1 {
			return baseName(expr.Args[0])
		}
	}
	return ""
}
