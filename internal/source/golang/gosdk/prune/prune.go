// Package prune cuts a program down to what makes its tools.
//
// A program for an SDK adds its tools in main, between statements that make a model,
// read keys and start to serve. Those must not run, and mostly could not. What stays is
// each call that adds a tool, the declarations that it uses, and the statements that set
// up the variables among them. The nodes that stay keep their positions.
package prune

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Rules are what an SDK's names mean.
type Rules struct {
	// AddsTool reports whether a call gives the SDK a tool, or something else that must not be left out.
	AddsTool func(*ast.CallExpr) bool
	// Serves reports whether a node names what starts a server or an agent.
	Serves func(ast.Node) bool
	// IsHandler reports whether a type, which may be nil, is that of a tool's function.
	IsHandler func(types.Type) bool
	// MayBeHook reports whether a function of the type is to stay although nothing in the file names it.
	MayBeHook func(types.Type) bool
}

// Result says how the pruned file gives its tools, once its variables are initialised.
type Result struct {
	// Entries are the functions to call: main, or else those that add tools and that nothing calls.
	// Each parameter that one does not use has the type any.
	Entries []*ast.FuncDecl
	// Handlers are set if the file adds no tool. They are the functions that could be tools.
	Handlers []*ast.FuncDecl
	// Skipped are calls that may change what a tool uses, but cannot run.
	Skipped []ast.Node
}

type pruner struct {
	*index
	Result
	// partial holds the functions of which only some statements run, each with those as far as they are known.
	partial map[*ast.FuncDecl]*ast.FuncLit
	needed  map[types.Object]bool
	kept    map[ast.Node]bool
}

// File prunes a file in place. Info has its Types, Defs, Uses, Implicits and Scopes.
func File(file *ast.File, info *types.Info, rules Rules) Result {
	p := &pruner{index: newIndex(file, info, rules), partial: map[*ast.FuncDecl]*ast.FuncLit{}, needed: map[types.Object]bool{}, kept: map[ast.Node]bool{}}
	p.keepAddingVariables(file)
	var functions []*ast.FuncDecl
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
			functions = append(functions, decl)
		}
	}
	p.keepEntries(functions)
	for known := -1; known < len(p.needed)+len(p.kept); { // a statement that is kept may need more variables
		known, p.Skipped = len(p.needed)+len(p.kept), nil
		for _, decl := range functions {
			if _, partial := p.partial[decl]; partial && p.kept[decl] {
				p.partial[decl] = p.function(decl.Type, decl.Body)
				p.need(p.partial[decl])
			}
		}
	}
	for _, decl := range functions {
		if decl.Recv == nil && !p.isPartial(decl) && p.MayBeHook(p.info.TypeOf(decl.Name)) {
			p.keepIfHarmless(decl)
		}
	}
	p.rewrite(file)
	return p.Result
}

// keepAddingVariables moves the tools of a package variable that cannot be made into an init function.
func (p *pruner) keepAddingVariables(file *ast.File) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if p.holdsAdding(spec) {
				body := &ast.BlockStmt{List: []ast.Stmt{&ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}}}}
				if p.reaches(spec, p.cannotRun, anyOrigin) {
					file.Decls = append(file.Decls, &ast.FuncDecl{Name: ast.NewIdent("init"), Type: &ast.FuncType{Params: &ast.FieldList{}}, Body: body})
				} else {
					p.keep(spec)
				}
			}
		}
	}
}

func (p *pruner) keepEntries(functions []*ast.FuncDecl) {
	var inits, adders []*ast.FuncDecl
	called := map[ast.Node]bool{}
	for _, decl := range functions {
		isInit, adds := decl.Recv == nil && decl.Name.Name == "init", p.holdsAdding(decl)
		if (isInit || adds) && p.reaches(decl, p.cannotRun, anyOrigin) {
			p.partial[decl] = nil
		}
		switch {
		case isInit:
			inits = append(inits, decl)
		case decl.Recv != nil:
		case adds:
			adders = append(adders, decl)
		case decl.Type.TypeParams == nil && p.IsHandler(p.info.TypeOf(decl.Name)):
			p.Handlers = append(p.Handlers, decl)
		}
		for node := range ast.Preorder(decl) {
			if call, ok := node.(*ast.CallExpr); ok {
				called[p.called(call)] = true
			}
		}
	}
	addsAtStart := len(p.kept) > 0 || slices.ContainsFunc(inits, func(decl *ast.FuncDecl) bool { return p.holdsAdding(decl) })
	main := slices.IndexFunc(functions, func(decl *ast.FuncDecl) bool { return decl.Recv == nil && decl.Name.Name == "main" })
	if main >= 0 {
		p.Entries = []*ast.FuncDecl{functions[main]} // if it adds no tool, it may still set their variables
	}
	if !addsAtStart && (main < 0 || !p.holdsAdding(functions[main])) {
		p.Entries = append(p.Entries, slices.DeleteFunc(adders, func(decl *ast.FuncDecl) bool { return called[decl] })...)
	}
	if addsAtStart || len(adders) > 0 {
		p.Handlers = nil
	}
	for _, decl := range p.Entries {
		p.partial[decl] = nil
	}
	for _, decl := range slices.Concat(inits, p.Entries, p.Handlers) {
		p.keep(decl)
	}
}

// keep keeps a declaration of the file, with all that it needs.
func (p *pruner) keep(decl ast.Node) {
	if p.kept[decl] {
		return
	}
	p.kept[decl] = true
	if function, _ := decl.(*ast.FuncDecl); !p.isPartial(decl) {
		p.need(decl)
	} else if function.Recv != nil {
		p.need(function.Recv)
	}
}

func (p *pruner) keepIfHarmless(decl *ast.FuncDecl) {
	if !p.kept[decl] && !p.holdsAdding(decl) && !p.reaches(decl, p.cannotRun, anyOrigin) {
		p.keep(decl)
	}
}

func (p *pruner) isPartial(origin ast.Node) bool {
	decl, _ := origin.(*ast.FuncDecl)
	_, partial := p.partial[decl]
	return partial
}

// need notes all that a node uses. A local variable's statements are kept in the next round.
func (p *pruner) need(node ast.Node) {
	ast.Inspect(node, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && p.isPartial(p.called(call)) {
			p.need(call.Fun)
			for _, argument := range p.arguments(call) {
				p.need(argument)
			}
			return false
		}
		object := p.used(node)
		if object == nil || p.needed[object] {
			return true
		}
		p.needed[object] = true
		if origin := p.origins[object]; origin != nil && (isGlobal(object) || isFunction(origin)) {
			p.keep(origin)
		}
		for _, method := range p.methods[object] { // an interface may call one that nothing names
			p.keepIfHarmless(method)
		}
		return true
	})
}

// arguments has nil for each parameter of a partial function that it no longer uses.
func (p *pruner) arguments(call *ast.CallExpr) []ast.Expr {
	arguments := slices.Clone(call.Args)
	params := p.params(p.called(call).(*ast.FuncDecl).Type)
	for i, param := range params[:min(len(params), len(arguments))] {
		if param.Type == ast.Expr(anyType) && len(arguments) >= len(params)-1 {
			arguments[i] = ast.NewIdent("nil")
		}
	}
	return arguments
}

func (p *pruner) rewrite(file *ast.File) {
	var calls []*ast.CallExpr
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok && p.isPartial(p.called(call)) {
			calls = append(calls, call)
		}
	}
	for _, call := range calls {
		call.Args = p.arguments(call)
	}
	for decl, pruned := range p.partial {
		if pruned != nil {
			decl.Type, decl.Body = pruned.Type, pruned.Body
		}
	}
	file.Imports = slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		// Without package embed, a variable would be empty in silence.
		p.kept[spec] = p.needed[p.info.PkgNameOf(spec)] || spec.Name.String() == "." || spec.Path.Value == `"embed"`
		return !p.kept[spec]
	})
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok != token.CONST {
			group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !p.kept[spec] })
			return len(group.Specs) == 0
		}
		return !p.kept[decl]
	})
}
