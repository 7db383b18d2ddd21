package gointerp

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/goplus/ixgo"

	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/golang/gosource"
)

const maxDiagnostics = 20

func newContext() *ixgo.Context {
	ctx := ixgo.NewContext(ixgo.SupportMultipleInterp | ixgo.OptionLoadAllImethod | ixgo.DisableCustomBuiltin | ixgo.DisableMemo)
	ctx.Lookup = func(string, string) (string, bool) { return "", false }
	ctx.BuildContext.GOROOT, ctx.BuildContext.GOPATH = "", ""
	ctx.BuildContext.IsDir = func(string) bool { return false } // only the packages compiled in
	// To ixgo, the iterators of compiled packages are not instances of iter.Seq, so that
	// slices.Collect would refuse them. As plain functions they are assignable to it.
	iter, _ := ctx.Importer.Import("iter")
	for _, item := range []types.Type{types.Typ[types.String], types.NewSlice(types.Typ[types.Uint8])} {
		yield := funcType(tuple(item), tuple(types.Typ[types.Bool]))
		iter.Scope().Insert(types.NewTypeName(token.NoPos, iter, "Seq["+item.String()+"]", funcType(tuple(yield), nil)))
	}
	return ctx
}

func funcType(params, results *types.Tuple) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, params, results, false)
}

func tuple(all ...types.Type) *types.Tuple {
	var vars []*types.Var
	for _, t := range all {
		vars = append(vars, types.NewParam(token.NoPos, nil, "", t))
	}
	return types.NewTuple(vars...)
}

// check type-checks the source itself, because the interpreter stops at the first error.
func (s *Server) check(source protocol.Source) (diag.List, error) {
	return s.parsed(source, func(file *ast.File) (diag.List, error) { return s.typeCheck(file), nil })
}

func (s *Server) compile(source protocol.Source) (diag.List, error) { return s.parsed(source, s.load) }

func (s *Server) parsed(source protocol.Source, use func(*ast.File) (diag.List, error)) (diag.List, error) {
	file, diagnostics := gosource.Parse(s.ixgo.FileSet, source.Code)
	if file == nil {
		return diagnostics, nil
	}
	return use(file)
}

func (s *Server) typeCheck(file *ast.File) (diagnostics diag.List) {
	config := types.Config{Importer: s.ixgo.Importer, Error: func(err error) {
		fault, _ := errors.AsType[types.Error](err)
		at := s.ixgo.FileSet.Position(fault.Pos)
		if len(diagnostics) < maxDiagnostics {
			diagnostics = append(diagnostics, diag.Diagnostic{Severity: diag.Error, Message: explain(fault.Msg), Line: at.Line, Column: at.Column})
		}
	}}
	_, _ = config.Check(file.Name.Name, s.ixgo.FileSet, []*ast.File{file}, nil) // each error has gone to config.Error
	return diagnostics
}

// explain adds the fix to the two errors that come from the sandbox's packages.
func explain(message string) string {
	available := slices.Compact(slices.Sorted(slices.Values(append(ixgo.PackageList(), gosource.HeavyPackages...))))
	available = slices.DeleteFunc(available, func(name string) bool { return strings.Contains(name, ".") })
	if missing, found := strings.CutPrefix(message, "could not import "); found {
		missing, _, _ = strings.Cut(missing, " ")
		return fmt.Sprintf("the package %s is not available here; these are: %s", missing, strings.Join(available, ", "))
	}
	if name, found := strings.CutPrefix(message, "undefined: "); found {
		if i := slices.IndexFunc(available, func(candidate string) bool { return path.Base(candidate) == name }); i >= 0 {
			return fmt.Sprintf("%s; add import %q", message, available[i])
		}
	}
	return message
}

// load makes the file the server's program.
func (s *Server) load(file *ast.File) (diagnostics diag.List, err error) {
	if diagnostics = s.typeCheck(file); diagnostics != nil {
		return diagnostics, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the interpreter cannot run this source: %v", cause)
		}
	}()
	s.redirect()
	s.ixgo.SetPanic(s.notePanic)
	exposeTypes(file)
	importPath := file.Name.Name
	if _, taken := ixgo.LookupPackage(importPath); taken { // package math may import "math"
		importPath = "tools/" + importPath
	}
	pkg, err := s.ixgo.LoadAstFile(importPath, file)
	if err != nil {
		return nil, err
	}
	if diagnostics = s.mend(pkg); diagnostics == nil {
		s.interp, err = s.ixgo.NewInterp(pkg)
	}
	return diagnostics, err
}
