package gointerp

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"slices"

	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/ssa"

	"loupe/internal/diag"
)

// mender rewrites a program's instructions where ixgo would not do what compiled
// Go does. The programs in testdata have a case of each such difference.
type mender struct {
	server *Server
	pkg    *ssa.Package
	// instrs is the block under way, as far as it has been rewritten.
	instrs      []ssa.Instruction
	natives     int
	diagnostics diag.List
}

// mend returns an error for each construct that cannot be made to work.
func (s *Server) mend(pkg *ssa.Package) diag.List {
	m := mender{server: s, pkg: pkg}
	functions := reachable(pkg.Prog)
	preloadTypes(pkg, functions)
	for _, function := range functions {
		for _, block := range function.Blocks {
			m.instrs = nil
			for _, instr := range block.Instrs {
				m.rewrite(instr)
			}
			block.Instrs = m.instrs
		}
		recoverFirst(function)
	}
	return m.diagnostics
}

func (m *mender) rewrite(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.TypeAssert:
		m.assertion(instr)
	case ssa.CallInstruction:
		m.builtin(instr)
	case *ssa.BinOp:
		// ixgo works these out beforehand, and so would panic before the program runs.
		if _, constant := instr.X.(*ssa.Const); constant && slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, instr.Op) {
			instr.X = m.call(instr.X.Type(), func(args []any) any { return args[0] }, instr.X)
		}
	case *ssa.MakeInterface:
		m.standIn(instr)
	case *ssa.MakeClosure:
		// ixgo's recover does not see past the wrapper that binds the receiver.
		wrapper := instr.Fn.(*ssa.Function)
		if method, ok := wrapper.Object().(*types.Func); ok && recovers(m.pkg.Prog.FuncValue(method.Origin())) {
			m.diagnostics.Add(diag.Error, m.pkg.Prog.Fset.Position(instr.Pos()).Line,
				"%s calls recover, which does not work here through a method value; write defer x.%[1]s()", method.Name())
		}
	}
	m.instrs = append(m.instrs, instr)
}

// assertion makes up for ixgo taking any type that is assignable to the asserted
// one, such as map[string]any for a type defined as that.
func (m *mender) assertion(assert *ssa.TypeAssert) {
	switch assert.AssertedType.Underlying().(type) {
	case *types.Basic:
	case *types.Interface:
		// Its iter.Pull boxes each value and asserts it back, which fails for a nil one.
		if function := assert.Parent(); function.Origin() != nil && function.Origin().Pkg.Pkg.Name() == "iter" {
			unboxed := m.call(assert.AssertedType, func(args []any) any { return args[0] }, assert.X)
			for _, user := range *assert.Referrers() {
				for _, operand := range user.Operands(nil) {
					if *operand == assert {
						*operand = unboxed
					}
				}
			}
			assert.CommaOk = true // now unused, so it must not panic
		}
	default:
		assert.X = m.call(assert.X.Type(), func(args []any) any {
			switch got, want := reflect.TypeOf(args[0]), reflect.TypeOf(args[1]); {
			case got == nil || got == want || !got.AssignableTo(want):
				return args[0]
			case !assert.CommaOk:
				panic(fmt.Errorf("interface conversion: interface {} is %v, not %v", got, want))
			}
			return nil
		}, assert.X, ssa.NewConst(nil, assert.AssertedType))
	}
}

func (m *mender) builtin(instr ssa.CallInstruction) {
	common := instr.Common()
	builtin, ok := common.Value.(*ssa.Builtin)
	if !ok {
		return
	}
	switch name := builtin.Name(); name {
	case "min", "max":
		if basic := common.Args[0].Type().Underlying().(*types.Basic); basic.Info()&types.IsFloat != 0 {
			common.Value = m.native(len(common.Args), func(args []any) any { return extreme(name, args) })
		}
	case "print", "println":
		common.Value = m.native(len(common.Args), func(args []any) any { m.server.Print(printed(name, args)); return nil })
	case "recover":
		if call := instr.Value(); call != nil {
			recovered := new(*call)
			m.instrs = append(m.instrs, recovered)
			common.Value, common.Args = m.native(1, func(args []any) any { return asCompiled(args[0]) }), []ssa.Value{recovered}
		}
	}
}

// extreme is min or max of floats. Those of ixgo pass over NaN and the sign of zero.
func extreme(name string, args []any) any {
	var values []float64
	for _, arg := range args {
		values = append(values, reflect.ValueOf(arg).Float())
	}
	found := slices.Max(values)
	if name == "min" {
		found = slices.Min(values)
	}
	return reflect.ValueOf(found).Convert(reflect.TypeOf(args[0])).Interface()
}

// standIn hands the libraries the broker in place of a transport that would dial,
// and the call's output in place of the process's own.
func (m *mender) standIn(boxed *ssa.MakeInterface) {
	switch from := boxed.X.Type(); {
	case from.String() == "*net/http.Transport" && boxed.Type().String() == "net/http.RoundTripper":
		boxed.X = m.call(from, func([]any) any { return m.server }, boxed.X)
	case from.String() == "*os.File" && !boxed.Type().Underlying().(*types.Interface).Empty():
		boxed.X = m.call(from, func(args []any) any { return stream{args[0].(*os.File), m.server} }, boxed.X)
	}
}

// call inserts a call of do, whose result takes the place of a value of the given type.
func (m *mender) call(result types.Type, do func(args []any) any, args ...ssa.Value) ssa.Value {
	call := &ssa.Call{Call: ssa.CallCommon{Value: m.native(len(args), do), Args: args}}
	reflectx.FieldByName(reflect.ValueOf(call).Elem(), "typ").Set(reflect.ValueOf(result)) // package ssa has no way to set it
	m.instrs = append(m.instrs, call)
	return call
}

// native declares do to the program. All its types are any, as ixgo boxes every value.
func (m *mender) native(arity int, do func(args []any) any) *ssa.Function {
	m.natives++
	name, anyType := fmt.Sprint("native·", m.natives), reflect.TypeFor[any]()
	signature := reflect.FuncOf(slices.Repeat([]reflect.Type{anyType}, arity), []reflect.Type{anyType}, false)
	m.server.ixgo.RegisterExternal(name, reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		args := make([]any, arity)
		for i := range args {
			args[i] = in[i].Interface()
		}
		return []reflect.Value{reflect.ValueOf(new(do(args))).Elem()}
	}).Interface())
	boxed := []types.Type{types.Universe.Lookup("any").Type()}
	return m.pkg.Prog.NewFunction(name, funcType(tuple(slices.Repeat(boxed, arity)...), tuple(boxed...)), "native")
}

func recovers(function *ssa.Function) bool {
	return function != nil && slices.ContainsFunc(function.Blocks, func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool {
			call, ok := instr.(*ssa.Call)
			return ok && call.Call.Value.String() == "builtin recover"
		})
	})
}

// recoverFirst puts the block that ends a recovery ahead of every call. Until ixgo
// has met that block it takes the function to have no defers, so a panic would skip
// those of a function that is called from one which it calls.
func recoverFirst(function *ssa.Function) {
	if function.Recover == nil {
		return
	}
	entry := &ssa.BasicBlock{Instrs: []ssa.Instruction{&ssa.Jump{}}, Succs: []*ssa.BasicBlock{function.Blocks[0]}}
	others := slices.DeleteFunc(function.Blocks, func(block *ssa.BasicBlock) bool { return block == function.Recover })
	function.Blocks = append([]*ssa.BasicBlock{entry, function.Recover}, others...)
	for i, block := range function.Blocks {
		block.Index = i
	}
}
