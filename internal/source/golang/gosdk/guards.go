package gosdk

import (
	"go/ast"
	"go/constant"
	"path"
	"regexp"

	"loupe/internal/diag"
	"loupe/internal/source/golang/gosource"
)

const (
	useConfirmation = "Set RequireConfirmation in the tool's functiontool.Config instead."
	useHooks        = "Take it out, or use a hook of Loupe's."
	useToolOptions  = "Take it out, and set requires_confirmation or requires_user_input in the project's tool_options."
)

// guards are the SDKs' means of holding a call back or changing its outcome that would
// not take effect here, by the name of their field or function, each with what to do instead.
var guards = map[string]string{
	"BeforeAgentCallbacks": useHooks, "BeforeModelCallbacks": useHooks, "BeforeToolCallbacks": useHooks,
	"AfterAgentCallbacks": useHooks, "AfterModelCallbacks": useHooks, "AfterToolCallbacks": useHooks, "PluginConfig": useHooks,
	"WithConfirmation": useConfirmation, "RequestConfirmation": useConfirmation,
	"FilterToolset": "Take it out, and set the project's include_tools.",
	"Elicit":        useToolOptions, "InputRequests": useToolOptions,
}

func (p *Program) refuseGuards(file *ast.File) {
	for node := range ast.Preorder(file) {
		var name *ast.Ident
		switch node := node.(type) {
		case *ast.SelectorExpr:
			name = node.Sel
		case *ast.KeyValueExpr:
			name, _ = node.Key.(*ast.Ident)
		}
		if name == nil || guards[name.Name] == "" {
			continue
		}
		if object := p.info.Uses[name]; object == nil || object.Pkg() != nil && isOfSDK(object.Pkg().Path()) {
			p.report(diag.Error, name, "Loupe cannot apply %s, which may guard a tool, so nothing runs. %s", name.Name, guards[name.Name])
		}
	}
}

var (
	builtInTool = regexp.MustCompile(`/tool/\w+tool(set)?$`)
	placeholder = regexp.MustCompile(`\{[\w:.]+\??\}`)
)

// readAgents takes the instruction of an ADK agent, and says what else of the agents is not carried over.
func (p *Program) readAgents(file *ast.File) {
	var agents []*ast.CompositeLit
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.CompositeLit); ok && p.sdkName(literal.Type) == "llmagent.Config" {
			agents = append(agents, literal)
		}
	}
	for _, spec := range file.Imports {
		if name := importPathOf(spec); isOfSDK(name) && builtInTool.MatchString(name) && path.Base(name) != "functiontool" {
			p.report(diag.Warning, spec, "The tools of %s are not offered. Loupe runs those of functiontool.New.", path.Base(name))
		}
	}
	if len(agents) > 1 {
		p.report(diag.Warning, agents[1], "The source has %d agents. Loupe offers all their tools to one, without their instructions.", len(agents))
	}
	if len(agents) != 1 {
		return
	}
	for _, field := range []string{"InstructionProvider", "GlobalInstruction", "GlobalInstructionProvider", "OutputSchema", "GenerateContentConfig"} {
		if value := gosource.FieldOf(agents[0], field); value != nil {
			p.report(diag.Warning, value, "The agent's %s has no effect here. Use the project's settings.", field)
		}
	}
	instruction := gosource.FieldOf(agents[0], "Instruction")
	switch value := p.info.Types[instruction].Value; {
	case instruction == nil:
	case value == nil || value.Kind() != constant.String:
		p.report(diag.Warning, instruction, "The agent's Instruction is not sent, since it is not a constant. Put it in the project's instructions.")
	default:
		p.Instruction = constant.StringVal(value)
		if found := placeholder.FindString(p.Instruction); found != "" {
			p.report(diag.Warning, instruction, "The instruction is sent as it is written, with nothing filled in for %s.", found)
		}
	}
}
