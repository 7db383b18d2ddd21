//go:build !lean

package gointerp

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"reflect"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/golang/gosdk"
	"loupe/internal/source/golang/gosource"
)

// sdks is nil until a program is executed.
type sdks = *gosdk.Registry

// execute runs the part of a program for an SDK that makes its tools, and declares them.
// It takes the place of any program before it, as when the source is being typed.
func (t *task) execute() (*protocol.RunCall, error) {
	s := t.server
	file, faults := gosource.Parse(s.ixgo.FileSet, t.Execution.Code)
	if file == nil {
		return declaring(protocol.Declaration{Diagnostics: faults}), nil
	}
	s.unload()
	program := gosdk.Prepare(s.ixgo.FileSet, file, s.ixgo.Importer)
	faults, err := s.load(file)
	if err != nil {
		return nil, err
	}
	if program.AddFaults(faults); program.Diagnostics.Err() != nil {
		return declaring(protocol.Declaration{Diagnostics: program.Diagnostics}), nil
	}
	failure := t.addTools(program)
	tools, err := s.sdks.Tools(t.ctx)
	if err != nil {
		return nil, err
	}
	declaration := gosource.ReadDefined(*t.Execution, tools)
	if declaration.Diagnostics.Err() == nil { // or the failure is most likely the program's answer to that
		declaration.Diagnostics.AddErr(diag.Error, int(t.panicLine.Load()), failure)
	}
	if declaration.Diagnostics.Put(program.Diagnostics...); len(tools) == 0 && failure == nil {
		declaration.Diagnostics.Add(diag.Warning, 0, "The source imports an SDK, so its tools are those of mcp.AddTool and functiontool.New, and it has made none.")
	}
	if program.Instruction != "" && declaration.Agent["instructions"] == nil {
		if declaration.Agent == nil {
			declaration.Agent = map[string]json.RawMessage{}
		}
		declaration.Agent["instructions"] = jsonutil.Must(program.Instruction)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, defined := range tools {
		if _, taken := s.tools[defined.Name]; !taken {
			s.tools[defined.Name] = defined.Tool
		}
	}
	return declaring(declaration), nil
}

func declaring(declaration protocol.Declaration) *protocol.RunCall {
	return &protocol.RunCall{Declaration: declaration}
}

// unload makes the server ready for a program for an SDK.
func (s *Server) unload() {
	if s.sdks == nil {
		s.sdks = &gosdk.Registry{}
		s.sdks.Install(s.ixgo)
	}
	if s.interp != nil {
		s.interp.Abort()
		s.interp.UnsafeRelease() // there is room for only so many methods
	}
	s.sdks.Reset()
	s.interp, s.tools = nil, map[string]tool.Tool{}
	flag.CommandLine = flag.NewFlagSet("", flag.ContinueOnError) // which lets no flag be defined twice
}

func (t *task) addTools(program *gosdk.Program) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the code that makes the tools failed: %w", t.panicked(cause))
		}
	}()
	if err := t.initialise(); err != nil {
		return err
	}
	for _, decl := range program.Entries {
		if err := t.enter(decl); err != nil {
			return err
		}
	}
	for _, decl := range program.Handlers {
		name := decl.Name.Name
		handler, _ := t.server.interp.GetFunc(name)
		t.server.sdks.AddHandler(gosource.SnakeCase(name), gosource.DocText(decl.Doc, name), handler)
	}
	return nil
}

// enter calls a function that the program does not.
func (t *task) enter(decl *ast.FuncDecl) error {
	function, err := t.server.lookup(decl.Name.Name)
	if err != nil {
		return err
	}
	var arguments []reflect.Value
	for param := range function.Type().Ins() {
		argument, ok := t.server.sdks.Argument(t.ctx, param)
		if !ok {
			return fmt.Errorf("%s needs a %v to make its tools; call it from main", decl.Name.Name, param)
		}
		arguments = append(arguments, argument)
	}
	for _, result := range function.Call(arguments) {
		if err, _ := reflect.TypeAssert[error](result); err != nil {
			return fmt.Errorf("%s failed: %w", decl.Name.Name, err)
		}
	}
	return nil
}
