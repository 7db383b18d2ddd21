package gosource

import (
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/token"
	"strconv"

	"loupe/internal/jsonutil"
)

// constants evaluates a file's constants, to make enums of the typed ones.
type constants struct {
	ordered []*constantDecl
	byName  map[string]*constantDecl
	depth   int
}

type constantDecl struct {
	name     string
	typeExpr ast.Expr
	expr     ast.Expr
	iota     int
	value    constant.Value
}

func indexConstants(file *ast.File) *constants {
	c := &constants{byName: map[string]*constantDecl{}}
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		var given ast.ValueSpec // a spec without values repeats the last one with
		for position, spec := range group.Specs {
			spec, _ := spec.(*ast.ValueSpec)
			if spec.Values != nil {
				given = *spec
			}
			for i, name := range spec.Names[:min(len(spec.Names), len(given.Values))] {
				if name.Name != "_" {
					c.byName[name.Name] = &constantDecl{name: name.Name, typeExpr: given.Type, expr: given.Values[i], iota: position}
					c.ordered = append(c.ordered, c.byName[name.Name])
				}
			}
		}
	}
	return c
}

// of returns the distinct values of the constants of a type, or nil if one
// cannot be worked out: an enum must not refuse what the function accepts.
func (c *constants) of(typeName string) []json.RawMessage {
	var values []json.RawMessage
	seen := map[string]bool{}
	for _, decl := range c.ordered {
		if c.typeName(decl) != typeName {
			continue
		}
		encoded := encodeConstant(c.valueOf(decl))
		if encoded == nil {
			return nil
		}
		if !seen[string(encoded)] {
			seen[string(encoded)] = true
			values = append(values, encoded)
		}
	}
	return values
}

func (c *constants) typeName(decl *constantDecl) string {
	if conversion, ok := decl.expr.(*ast.CallExpr); ok && decl.typeExpr == nil {
		return baseName(conversion.Fun)
	}
	if _, foreign := decl.typeExpr.(*ast.SelectorExpr); foreign {
		return ""
	}
	return baseName(decl.typeExpr)
}

func encodeConstant(value constant.Value) json.RawMessage {
	switch value.Kind() {
	case constant.String:
		return jsonutil.Must(constant.StringVal(value))
	case constant.Int, constant.Bool:
		return json.RawMessage(value.ExactString())
	case constant.Float:
		number, _ := constant.Float64Val(value)
		if encoded := strconv.AppendFloat(nil, number, 'g', -1, 64); json.Valid(encoded) {
			return encoded
		}
	}
	return nil
}

func (c *constants) valueOf(decl *constantDecl) constant.Value {
	if decl.value == nil {
		decl.value = constant.MakeUnknown() // what a constant that refers to itself finds
		decl.value = c.value(decl.expr, decl.iota)
	}
	return decl.value
}

// value is unknown for an expression that is wrong, too deep, or reaches outside the file.
func (c *constants) value(expr ast.Expr, position int) (result constant.Value) {
	if c.depth > maxNesting {
		return constant.MakeUnknown()
	}
	c.depth++
	defer func() {
		if c.depth--; recover() != nil { // go/constant panics on what a type checker would refuse
			result = constant.MakeUnknown()
		}
	}()
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(expr.Value, expr.Kind, 0)
	case *ast.Ident:
		switch {
		case c.byName[expr.Name] != nil:
			return c.valueOf(c.byName[expr.Name])
		case expr.Name == "iota":
			return constant.MakeInt64(int64(position))
		case expr.Name == "true", expr.Name == "false":
			return constant.MakeBool(expr.Name == "true")
		}
	case *ast.ParenExpr:
		return c.value(expr.X, position)
	case *ast.CallExpr:
		if name := baseName(expr.Fun); len(expr.Args) == 1 && name != "len" && name != "Sizeof" { // a conversion
			return c.value(expr.Args[0], position)
		}
	case *ast.UnaryExpr:
		return constant.UnaryOp(expr.Op, c.value(expr.X, position), 0)
	case *ast.BinaryExpr:
		return binary(c.value(expr.X, position), expr.Op, c.value(expr.Y, position))
	}
	return constant.MakeUnknown()
}

func binary(x constant.Value, op token.Token, y constant.Value) constant.Value {
	const tooLong = 4096 // constants that double themselves grow exponentially
	switch {
	case len(x.ExactString())+len(y.ExactString()) > tooLong:
		return constant.MakeUnknown()
	case op == token.SHL || op == token.SHR:
		if shift, ok := constant.Uint64Val(y); ok && shift < 512 {
			return constant.Shift(x, op, uint(shift))
		}
		return constant.MakeUnknown()
	case op == token.QUO && x.Kind() == constant.Int && y.Kind() == constant.Int:
		op = token.QUO_ASSIGN // go/constant's spelling of integer division
	}
	return constant.BinaryOp(x, op, y)
}
