package goexport

import (
	"go/ast"
	"go/token"
	"path"
	"strconv"
	"strings"

	"loupe/internal/source/golang/gosource"
)

// source is the user's file, as a file of package main.
type source struct {
	text string
	// names are those that it declares, which main.go cannot use for anything else.
	names     map[string]bool
	imports   map[string]string // local name → path
	functions map[string]*ast.FuncType
	// literals are its strings, among which are the toolkits that a factory may choose.
	literals    map[string]bool
	renamedMain string
}

func readSource(code string) (*source, error) {
	code = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n")) + "\n"
	files := token.NewFileSet()
	file, diagnostics := gosource.Parse(files, code)
	if file == nil {
		return nil, diagnostics.Err()
	}
	if files.File(file.Pos()).Size() > len(code) { // the parser was given a package clause
		return readSource("package main\n\n" + code)
	}
	s := &source{names: map[string]bool{}, imports: map[string]string{}, functions: map[string]*ast.FuncType{}, literals: map[string]bool{}}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				s.names[decl.Name.Name], s.functions[decl.Name.Name] = true, decl.Type
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				s.declare(spec)
			}
		}
	}
	for node := range ast.Preorder(file) {
		if text, ok := node.(*ast.BasicLit); ok && text.Kind == token.STRING {
			s.literals[strings.Trim(text.Value, "\"`")] = true
		}
	}

	clause := files.Position(file.Name.Pos()).Offset
	rest := code[clause+len(file.Name.Name):]
	if s.functions["main"] != nil {
		s.renamedMain = s.free("sourceMain")
		at := files.Position(s.functions["main"].Params.Pos()).Offset - (len(code) - len(rest))
		at = strings.LastIndex(rest[:at], "main")
		rest = rest[:at] + s.renamedMain + rest[at+len("main"):]
		delete(s.names, "main")
	}
	s.text = code[:clause] + "main" + rest
	return s, nil
}

func (s *source) declare(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		s.imports[name] = importPath
	case *ast.TypeSpec:
		s.names[spec.Name.Name] = true
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			s.names[name.Name] = name.Name != "_"
		}
	}
}

// free returns the name, changed if the source has declared it.
func (s *source) free(name string) string {
	for s.names[name] {
		name += "_"
	}
	return name
}

// spell writes the types that hooks take and return under their packages' own names.
func (s *source) spell(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.StarExpr:
		return "*" + s.spell(expr.X)
	case *ast.SelectorExpr:
		return path.Base(s.imports[s.spell(expr.X)]) + "." + expr.Sel.Name
	case *ast.ArrayType:
		return "[]" + s.spell(expr.Elt)
	case *ast.FuncType:
		return "tool.Next"
	}
	return "value of that type"
}

func (s *source) typesOf(list *ast.FieldList) (types []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		for range max(1, len(field.Names)) {
			types = append(types, s.spell(field.Type))
		}
	}
	return types
}
