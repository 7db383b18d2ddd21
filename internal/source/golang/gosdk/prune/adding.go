package prune

import (
	"go/ast"
	"slices"
)

// addingPart returns the part of a statement that adds tools, under the same conditions and loops.
func (p *pruner) addingPart(statement ast.Stmt) ast.Stmt {
	if mode := p.servingMode(statement); mode != nil {
		return p.block(mode.List)
	}
	switch statement := statement.(type) {
	case *ast.BlockStmt:
		return p.block(statement.List)
	case *ast.IfStmt:
		if p.holdsAdding(statement.Body) || statement.Else != nil && p.holdsAdding(statement.Else) {
			pruned := *statement
			if pruned.Body = p.body(statement, statement.Body); statement.Else != nil {
				pruned.Else = p.block([]ast.Stmt{statement.Else})
			}
			return &pruned
		}
	case *ast.RangeStmt:
		if p.holdsAdding(statement.Body) {
			pruned := *statement
			pruned.Body = p.body(statement, statement.Body)
			return &pruned
		}
	case *ast.ForStmt:
		if p.holdsAdding(statement.Body) {
			pruned := *statement
			pruned.Body = p.body(statement, statement.Body)
			return &pruned
		}
	case *ast.SwitchStmt:
		pruned := *statement
		pruned.Body = &ast.BlockStmt{}
		for _, clause := range statement.Body.List {
			clause := *clause.(*ast.CaseClause)
			clause.Body = p.body(statement, &ast.BlockStmt{List: clause.Body}).List
			pruned.Body.List = append(pruned.Body.List, &clause)
		}
		return &pruned
	}
	return p.calls(statement)
}

// servingMode returns the one branch that adds tools, if it also serves them. Its condition, such
// as a subcommand, then chooses whether the program serves, and not which tools it has.
func (p *pruner) servingMode(statement ast.Stmt) *ast.BlockStmt {
	var branches []*ast.BlockStmt
	switch statement := statement.(type) {
	case *ast.IfStmt:
		if branches = append(branches, statement.Body); statement.Else != nil {
			branches = append(branches, &ast.BlockStmt{List: []ast.Stmt{statement.Else}})
		}
	case *ast.SwitchStmt:
		for _, clause := range statement.Body.List {
			branches = append(branches, &ast.BlockStmt{List: clause.(*ast.CaseClause).Body})
		}
	}
	branches = slices.DeleteFunc(branches, func(branch *ast.BlockStmt) bool { return !p.holdsAdding(branch) })
	if len(branches) != 1 || !p.reaches(branches[0], p.Serves, isFunction) {
		return nil
	}
	return branches[0]
}

// body prunes the block of a statement whose heading may declare variables.
func (p *pruner) body(owner ast.Stmt, body *ast.BlockStmt) *ast.BlockStmt {
	var mentions []ast.Stmt
	if scope := p.info.Scopes[owner]; scope != nil {
		for _, name := range scope.Names() {
			mentions = append(mentions, mention(name))
		}
	}
	return &ast.BlockStmt{List: append(mentions, p.block(body.List))}
}

// calls picks the calls that add tools out of a statement. A function literal that has some is called at once.
func (p *pruner) calls(statement ast.Stmt) ast.Stmt {
	block := &ast.BlockStmt{}
	p.walkSetup(statement, func(node ast.Node) bool {
		call, _ := node.(*ast.CallExpr)
		if literal, ok := node.(*ast.FuncLit); ok && p.holdsAdding(literal) {
			pruned := p.function(literal.Type, literal.Body)
			call = &ast.CallExpr{Fun: pruned}
			for range pruned.Type.Params.List {
				call.Args = append(call.Args, &ast.Ident{Name: "nil", NamePos: literal.Pos()})
			}
		} else if !p.adds(node) {
			return true
		}
		block.List = append(block.List, &ast.ExprStmt{X: call})
		return false
	})
	return block
}
