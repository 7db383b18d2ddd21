package gointerp

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// exposeTypes adds `var _ = []any{F, &v, …}` to the file. ixgo compiles the methods
// of a type only if it is exported or put in an interface, but the runner reaches
// those of every parameter, result and toolkit through reflection.
func exposeTypes(file *ast.File) {
	all := &ast.CompositeLit{Type: &ast.ArrayType{Elt: &ast.InterfaceType{Methods: &ast.FieldList{}}}}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if name := decl.Name.Name; decl.Recv == nil && decl.Type.TypeParams == nil && name != "init" && name != "_" {
				all.Elts = append(all.Elts, ast.NewIdent(name))
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR && spec.Names[0].Name != "_" {
					all.Elts = append(all.Elts, &ast.UnaryExpr{Op: token.AND, X: ast.NewIdent(spec.Names[0].Name)})
				}
			}
		}
	}
	blank := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("_")}, Values: []ast.Expr{all}}
	file.Decls = append(file.Decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{blank}})
}

// reachable lists the functions that ixgo will compile. Unlike ssautil.AllFunctions,
// it enters no generic function, only instances, so every type in them is concrete.
func reachable(program *ssa.Program) (functions []*ssa.Function) {
	seen := map[*ssa.Function]bool{}
	var visit func(*ssa.Function)
	visit = func(function *ssa.Function) {
		if seen[function] || function.Blocks == nil || function.TypeParams().Len() > len(function.TypeArgs()) {
			return
		}
		seen[function], functions = true, append(functions, function)
		for _, value := range valuesOf(function) {
			if callee, ok := value.(*ssa.Function); ok {
				visit(callee)
			}
		}
	}
	interpreted := map[*types.Package]bool{}
	methods := func(t types.Type) {
		for method := range program.MethodSets.MethodSet(t).Methods() {
			if interpreted[method.Obj().Pkg()] {
				if function := program.MethodValue(method); function != nil {
					visit(function)
				}
			}
		}
	}
	for _, pkg := range program.AllPackages() {
		interpreted[pkg.Pkg] = pkg.Func("init").Blocks != nil
		for _, member := range pkg.Members {
			switch member := member.(type) {
			case *ssa.Function:
				visit(member)
			case *ssa.Type:
				methods(types.NewPointer(member.Type()))
			}
		}
	}
	for found := -1; found < len(functions); { // a method may put further types in interfaces
		found = len(functions)
		for _, t := range program.RuntimeTypes() {
			methods(t)
		}
	}
	return functions
}

// valuesOf lists what a function's instructions use and make, with repeats.
func valuesOf(function *ssa.Function) (values []ssa.Value) {
	for _, block := range function.Blocks {
		for _, instr := range block.Instrs {
			for _, operand := range instr.Operands(nil) {
				if *operand != nil {
					values = append(values, *operand)
				}
			}
			if value, ok := instr.(ssa.Value); ok {
				values = append(values, value)
			}
		}
	}
	return values
}

// preloadTypes has ixgo make all types before it compiles any function. One that it
// first meets inside a generic function gets that function's type arguments added to
// its name. Then even error is another type, and errors.AsType finds no Unwrap method.
func preloadTypes(pkg *ssa.Package, functions []*ssa.Function) {
	var all []types.Type
	seen := map[types.Type]bool{}
	for _, function := range functions {
		for _, value := range append(valuesOf(function), function) {
			t := value.Type()
			if assert, ok := value.(*ssa.TypeAssert); ok {
				t = assert.AssertedType
			}
			if _, builtin := value.(*ssa.Builtin); !builtin && !seen[t] && isGoType(t) {
				seen[t], all = true, append(all, t)
			}
		}
	}
	pkg.Members["·types"] = preloaded{all: tuple(all...)}
}

// isGoType is false for tuples, and for the types of package ssa's own iterators and defer stacks.
func isGoType(t types.Type) bool {
	switch t := t.(type) {
	case *types.Pointer:
		return isGoType(t.Elem())
	case *types.Named, *types.Alias, *types.Array, *types.Slice, *types.Map, *types.Chan, *types.Struct, *types.Signature, *types.Interface:
		return true
	}
	return false
}

// preloaded is a member of a package that has only a type, which ixgo makes first as it does every member's.
type preloaded struct {
	ssa.Member
	all *types.Tuple
}

func (p preloaded) Type() types.Type { return p.all }
