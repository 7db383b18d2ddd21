package prune

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// index answers questions about a file. It needs no more of the type checker than
// what each name refers to, so the file may import packages that are not to be had.
type index struct {
	Rules
	info *types.Info
	// origins gives the declaration or statement that makes each object. A parameter has none.
	origins map[types.Object]ast.Node
	methods map[types.Object][]*ast.FuncDecl
	// adding remembers, of the origins that have been looked at, whether they add tools.
	adding map[ast.Node]bool
}

func newIndex(file *ast.File, info *types.Info, rules Rules) *index {
	x := &index{rules, info, map[types.Object]ast.Node{}, map[types.Object][]*ast.FuncDecl{}, map[ast.Node]bool{}}
	for node := range ast.Preorder(file) {
		for _, name := range declaredBy(node) {
			if object := info.Defs[name]; object != nil && x.origins[object] == nil {
				x.origins[object] = node
			}
		}
		if decl, ok := node.(*ast.FuncDecl); ok && decl.Recv.NumFields() > 0 {
			receiver := x.rootOf(decl.Recv.List[0].Type)
			x.methods[receiver] = append(x.methods[receiver], decl)
		}
	}
	return x
}

// declaredBy counts constants as their group's, since one may repeat the one before.
func declaredBy(node ast.Node) (names []*ast.Ident) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{node.Name}
	case *ast.TypeSpec:
		return []*ast.Ident{node.Name}
	case *ast.ValueSpec:
		return node.Names
	case *ast.DeclStmt:
		for _, spec := range node.Decl.(*ast.GenDecl).Specs {
			names = append(names, declaredBy(spec)...)
		}
	case *ast.GenDecl:
		if node.Tok == token.CONST {
			return declaredBy(&ast.DeclStmt{Decl: node})
		}
	case *ast.AssignStmt:
		for _, target := range node.Lhs {
			if name, ok := target.(*ast.Ident); ok && node.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	}
	return names
}

// sharedError is the variable that unrelated statements take turns to set, and that so ties none to another.
const sharedError = "err"

// used returns what a name refers to, or nil.
func (x *index) used(node ast.Node) types.Object {
	name, _ := node.(*ast.Ident)
	switch object := x.info.Uses[name].(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		if object.Name() == sharedError && !isGlobal(object) {
			return nil
		}
	}
	return x.info.Uses[name]
}

func isGlobal(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// rootOf returns the v of v.f[i], &v and the like, or nil.
func (x *index) rootOf(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.SelectorExpr:
		return x.rootOf(expr.X)
	case *ast.IndexExpr:
		return x.rootOf(expr.X)
	case *ast.IndexListExpr:
		return x.rootOf(expr.X)
	case *ast.StarExpr:
		return x.rootOf(expr.X)
	case *ast.UnaryExpr:
		return x.rootOf(expr.X)
	default:
		return x.used(expr)
	}
}

// Callee is the function of a call, without any type arguments.
func Callee(call *ast.CallExpr) ast.Expr {
	switch function := ast.Unparen(call.Fun).(type) {
	case *ast.IndexExpr:
		return function.X
	case *ast.IndexListExpr:
		return function.X
	default:
		return function
	}
}

// called returns the origin of what is called, if that is in the file.
func (x *index) called(call *ast.CallExpr) ast.Node {
	if selector, ok := Callee(call).(*ast.SelectorExpr); ok {
		return x.origins[x.used(selector.Sel)]
	}
	return x.origins[x.used(Callee(call))]
}

// walkSetup visits what is below a node, but for the handlers there.
func (x *index) walkSetup(node ast.Node, visit func(ast.Node) bool) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch function := node.(type) {
		case *ast.FuncLit:
			return !x.IsHandler(x.info.TypeOf(function)) && visit(node)
		case *ast.FuncDecl:
			return !x.IsHandler(x.info.TypeOf(function.Name)) && visit(node)
		}
		return visit(node)
	})
}

// adds reports whether a node is a call that adds a tool, itself or through functions of the file.
func (x *index) adds(node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	if !ok || x.AddsTool(call) {
		return ok
	}
	origin := x.called(call)
	if _, known := x.adding[origin]; !known && origin != nil {
		x.adding[origin] = false // what a function that calls itself finds
		x.adding[origin] = x.holdsAdding(origin)
	}
	return x.adding[origin]
}

func (x *index) holdsAdding(node ast.Node) (found bool) {
	x.walkSetup(node, func(node ast.Node) bool {
		found = found || x.adds(node)
		return !found
	})
	return found
}

// reaches looks for a node below start, and below the origins of the names there that may be entered.
func (x *index) reaches(start ast.Node, wanted, mayEnter func(ast.Node) bool) bool {
	seen := map[ast.Node]bool{nil: true, start: true}
	for queue := []ast.Node{start}; len(queue) > 0; queue = queue[1:] {
		for node := range ast.Preorder(queue[0]) {
			if wanted(node) {
				return true
			}
			if origin := x.origins[x.used(node)]; !seen[origin] && mayEnter(origin) {
				seen[origin], queue = true, append(queue, origin)
			}
		}
	}
	return false
}

func isFunction(origin ast.Node) bool {
	_, ok := origin.(*ast.FuncDecl)
	return ok
}

func anyOrigin(ast.Node) bool { return true }

// cannotRun reports whether a node starts to serve, or names what its package lacks here.
func (x *index) cannotRun(node ast.Node) bool {
	selector, ok := node.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	imported, ok := x.used(selector.X).(*types.PkgName)
	return x.Serves(node) || ok && imported.Imported().Scope().Lookup(selector.Sel.Name) == nil
}

// assigned lists the variables that a node sets, wholly or in part.
func (x *index) assigned(node ast.Node) (variables []types.Object) {
	switch node := node.(type) {
	case *ast.IncDecStmt:
		variables = append(variables, x.rootOf(node.X))
	case *ast.AssignStmt:
		for _, target := range node.Lhs {
			variables = append(variables, x.rootOf(target))
		}
	}
	return variables
}

// lent lists the variables that a node is a call on, or with, and that the call could change.
func (x *index) lent(node ast.Node) (variables []types.Object) {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	if imported, ok := x.rootOf(call.Fun).(*types.PkgName); ok && slices.Contains([]string{"fmt", "log", "log/slog"}, imported.Imported().Path()) {
		return nil
	}
	for _, given := range append([]ast.Expr{call.Fun}, call.Args...) {
		if variable, ok := x.rootOf(given).(*types.Var); ok && variable.Type().String() != "context.Context" {
			if _, plain := x.info.TypeOf(given).(*types.Basic); !plain || given == call.Fun {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}
