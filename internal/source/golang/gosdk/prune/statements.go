package prune

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// anyType stands for the type of a parameter that is no longer used, and of a result that cannot be made.
var anyType = &ast.InterfaceType{Methods: &ast.FieldList{}}

// function returns a function with only the statements that the tools need so far.
func (p *pruner) function(signature *ast.FuncType, body *ast.BlockStmt) *ast.FuncLit {
	pruned := &ast.FuncType{Func: signature.Func, TypeParams: signature.TypeParams, Params: &ast.FieldList{List: p.params(signature)}}
	results := oneEach(signature.Results)
	if results != nil {
		pruned.Results = &ast.FieldList{List: results}
	}
	for _, result := range results {
		if !p.canRun(result.Type) {
			result.Type = anyType
		}
	}
	statements := []ast.Stmt{p.block(body.List)}
	if !slices.ContainsFunc(results, func(result *ast.Field) bool { return result.Names[0].Name == sharedError }) {
		// The statement that declared it may be gone.
		name := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent(sharedError)}, Type: ast.NewIdent("error")}
		statements = []ast.Stmt{&ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{name}}}, mention(sharedError), statements[0]}
	}
	return &ast.FuncLit{Type: pruned, Body: &ast.BlockStmt{Lbrace: body.Lbrace, List: []ast.Stmt{&ast.BlockStmt{List: statements}, &ast.ReturnStmt{}}, Rbrace: body.Rbrace}}
}

func (p *pruner) params(signature *ast.FuncType) []*ast.Field {
	params := oneEach(signature.Params)
	for _, param := range params {
		if _, variadic := param.Type.(*ast.Ellipsis); !variadic && signature.TypeParams == nil && !p.needed[p.info.Defs[param.Names[0]]] {
			param.Type = anyType
		}
	}
	return params
}

// oneEach copies a list so that each field has one name, if only a blank one.
func oneEach(list *ast.FieldList) (fields []*ast.Field) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			fields = append(fields, &ast.Field{Names: []*ast.Ident{name}, Type: field.Type})
		}
		if field.Names == nil {
			fields = append(fields, &ast.Field{Names: []*ast.Ident{ast.NewIdent("_")}, Type: field.Type})
		}
	}
	return fields
}

// mention keeps a variable from being an error when its uses are gone.
func mention(name string) ast.Stmt {
	return &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent("_")}, Tok: token.ASSIGN, Rhs: []ast.Expr{ast.NewIdent(name)}}
}

// canRun takes it that a partial function can.
func (p *pruner) canRun(node ast.Node) bool {
	return !p.reaches(node, p.cannotRun, func(origin ast.Node) bool { return !p.isPartial(origin) })
}

// block ends where the program has added its tools and starts to serve them.
func (p *pruner) block(statements []ast.Stmt) *ast.BlockStmt {
	lastAdding := -1
	for i, statement := range statements {
		if p.holdsAdding(statement) {
			lastAdding = i
		}
	}
	block, followsKept := &ast.BlockStmt{}, false
	for i, statement := range statements {
		serves := p.reaches(statement, p.Serves, isFunction)
		switch followsKept = p.isKeptWhole(statement, serves, followsKept); {
		case followsKept:
			block.List = append(block.List, statement)
			for _, name := range declaredBy(statement) {
				if _, isVariable := p.info.ObjectOf(name).(*types.Var); isVariable && name.Name != "_" {
					block.List = append(block.List, mention(name.Name))
				}
			}
		case p.holdsAdding(statement):
			block.List = append(block.List, p.addingPart(statement))
		}
		if serves && i >= lastAdding {
			break
		}
	}
	return block
}

// isKeptWhole also keeps what cannot run if a tool would be wrong without it, so that it becomes an error.
func (p *pruner) isKeptWhole(statement ast.Stmt, serves, followsKept bool) bool {
	if slices.ContainsFunc(declaredBy(statement), func(name *ast.Ident) bool { return p.needed[p.info.Defs[name]] }) {
		return true
	}
	_, isCall := statement.(*ast.ExprStmt)
	switch statement := statement.(type) {
	case *ast.DeferStmt, *ast.GoStmt:
		if _, deferred := statement.(*ast.DeferStmt); deferred || p.holdsAdding(statement) {
			return false
		}
	case *ast.ReturnStmt:
		return p.canRun(statement)
	case *ast.IfStmt:
		if followsKept && checksError(statement) {
			return p.canRun(statement)
		}
	}
	switch {
	case p.holdsAdding(statement):
		return !isCall && p.canRun(statement) // not log.Fatal(run())
	case serves:
		return false
	case p.changes(statement, p.assigned):
		return true
	case !p.changes(statement, p.lent):
		return false
	case !p.canRun(statement):
		if isCall {
			p.Skipped = append(p.Skipped, statement)
		}
		return false
	}
	return true
}

func checksError(statement *ast.IfStmt) bool {
	condition, ok := statement.Cond.(*ast.BinaryExpr)
	return ok && statement.Init == nil && types.ExprString(condition.X) == sharedError
}

// changes reports whether a statement, or a function that it calls, may change a variable that is needed.
func (p *pruner) changes(statement ast.Stmt, variablesOf func(ast.Node) []types.Object) bool {
	return p.reaches(statement, func(node ast.Node) bool {
		return slices.ContainsFunc(variablesOf(node), func(variable types.Object) bool {
			inside := node.Pos() >= statement.Pos() && node.End() <= statement.End()
			return p.needed[variable] && (isGlobal(variable) && p.origins[variable] != nil || inside && variable.Pos() < statement.Pos())
		})
	}, isFunction)
}
