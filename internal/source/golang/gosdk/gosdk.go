// Package gosdk lets the interpreter run tools that are written for the MCP Go SDK or
// for Google's ADK. [Prepare] cuts such a program down to what makes its tools, and a
// [Registry] gathers them as it runs. The MCP SDK is the real one, and so is the library
// with which both make and check schemas.
package gosdk

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/diag"
	"loupe/internal/source/golang/gosdk/adk"
	"loupe/internal/source/golang/gosdk/prune"
	"loupe/internal/source/golang/gosource"
)

// Program is what [Prepare] has found.
type Program struct {
	prune.Result
	// Instruction is that of the file's agent, if it has just one.
	Instruction string
	// Diagnostics tell what is left out. Where that is a guard, it is an error.
	Diagnostics diag.List

	files *token.FileSet
	info  *types.Info
}

// Prepare prunes a file in place. Any type errors in what stays are for the caller to find.
func Prepare(files *token.FileSet, file *ast.File, importer types.Importer) *Program {
	p := &Program{files: files, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	for _, spec := range file.Imports {
		if spec.Name == nil {
			spec.Name = &ast.Ident{Name: assumedName(importPathOf(spec)), NamePos: spec.Pos()}
		} else if spec.Name.Name == "." && isOfSDK(importPathOf(spec)) {
			p.report(diag.Error, spec, "Loupe finds an SDK's calls by the name of its package, so import it without the dot.")
		}
	}
	config := types.Config{Importer: importer, Error: func(error) {}}
	_, _ = config.Check(file.Name.Name, files, []*ast.File{file}, p.info)

	p.refuseGuards(file)
	p.readAgents(file)
	defines := p.definesTools(file)
	p.Result = prune.File(file, p.info, prune.Rules{AddsTool: p.addsTool, Serves: p.serves, IsHandler: isHandler, MayBeHook: mayBeHook})
	if defines {
		p.Handlers = nil // offered alone, one would lack the settings that the file has for it
	}
	for _, statement := range p.Skipped {
		p.report(diag.Warning, statement, "This call is left out, since it uses what Loupe cannot run. A tool may miss what it would have done.")
	}
	return p
}

func (p *Program) report(severity diag.Severity, at ast.Node, format string, args ...any) {
	p.Diagnostics.Add(severity, p.files.Position(at.Pos()).Line, format, args...)
}

func importPathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return importPath
}

var usualName = regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*?(?:/v\d+)?$`)

// assumedName is the usual name of a package, for one that is not here to say it: redis for …/go-redis/v9.
func assumedName(importPath string) string {
	if match := usualName.FindStringSubmatch(importPath); match != nil {
		return match[1]
	}
	return "_"
}

// sdkName spells a name of either SDK as package.Name. It is empty for any other expression.
func (p *Program) sdkName(expr ast.Expr) string {
	selector, ok := expr.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	qualifier, _ := selector.X.(*ast.Ident)
	if imported, ok := p.info.Uses[qualifier].(*types.PkgName); ok && isOfSDK(imported.Imported().Path()) {
		return path.Base(imported.Imported().Path()) + "." + selector.Sel.Name
	}
	return ""
}

func isOfSDK(importPath string) bool {
	return strings.HasPrefix(importPath, gosource.MCPModule+"/") || strings.HasPrefix(importPath, gosource.ADKModule+"/")
}

// definesTools reports whether the file has the settings of any tool.
func (p *Program) definesTools(file *ast.File) bool {
	for node := range ast.Preorder(file) {
		if expr, ok := node.(ast.Expr); ok && slices.Contains([]string{"mcp.Tool", "functiontool.Config"}, p.sdkName(expr)) {
			return true
		}
	}
	return false
}

// selects reports whether a node is x.Name, for one of the names and one of the packages.
// What the type checker could not resolve may be of any package.
func (p *Program) selects(node ast.Node, names, packages []string) bool {
	selector, ok := node.(*ast.SelectorExpr)
	if !ok || !slices.Contains(names, selector.Sel.Name) {
		return false
	}
	selected := p.info.Uses[selector.Sel]
	return selected == nil || selected.Pkg() != nil && slices.Contains(packages, selected.Pkg().Path())
}

// addsTool counts middleware and removals too, since either may guard a tool.
func (p *Program) addsTool(call *ast.CallExpr) bool {
	name := p.sdkName(prune.Callee(call))
	return name == "mcp.AddTool" || strings.HasPrefix(name, "functiontool.New") ||
		p.selects(call.Fun, []string{"AddTool", "RemoveTools", "AddReceivingMiddleware"}, []string{mcpPackage})
}

func (p *Program) serves(node ast.Node) bool {
	return p.selects(node, []string{"Run", "Connect", "Execute", "Serve", "ListenAndServe", "ListenAndServeTLS", "Handle", "HandleFunc"}, []string{mcpPackage, "net/http"})
}

var adkContext = reflect.TypeFor[adk.Context]().PkgPath() + ".Context"

func isHandler(t types.Type) bool {
	signature, ok := t.(*types.Signature)
	if !ok {
		return false
	}
	param := func(i int) string { return types.Unalias(signature.Params().At(i).Type()).String() }
	switch [2]int{signature.Params().Len(), signature.Results().Len()} {
	case [2]int{3, 3}:
		return param(0) == "context.Context" && strings.Contains(param(1), mcpPackage)
	case [2]int{2, 2}:
		_, isPlain := signature.Params().At(1).Type().Underlying().(*types.Basic)
		return param(0) == adkContext && !isPlain
	}
	return false
}

// mayBeHook is true of a signature that names no package but context and Loupe's own.
func mayBeHook(t types.Type) (may bool) {
	may = t != nil
	types.TypeString(t, func(pkg *types.Package) string {
		may = may && (pkg.Path() == "context" || strings.HasPrefix(pkg.Path(), "loupe/core/"))
		return ""
	})
	return may
}

var (
	missingPackage = regexp.MustCompile(`^the package (\S+) is not available`)
	missingMember  = regexp.MustCompile(`^undefined: (mcp|functiontool|tool|agent|session)\.| undefined \(type \*?(adk|tool|agent)\.`)
)

// AddFaults adds the compiler's errors, and explains those that come from a part of an SDK which is not here.
func (p *Program) AddFaults(faults diag.List) {
	const limit = "; Loupe has only the part of the SDK that makes and calls a tool"
	for _, fault := range faults {
		if match := missingPackage.FindStringSubmatch(fault.Message); match != nil && isOfSDK(match[1]) {
			fault.Message = "a tool uses the package " + match[1] + limit
		} else if missingMember.MatchString(fault.Message) {
			fault.Message += limit
		}
		p.Diagnostics.Put(fault)
	}
}
