// Package python is Python as a language of tools. Its runner is in web/python.
package python

import (
	_ "embed"
	"regexp"
	"strings"

	"loupe/internal/runner"
	"loupe/internal/source"
)

//go:embed starter.txt
var starter string

// Language is Python.
var Language = &source.Language{
	Name: "python", Title: "Python", Extension: ".py", Starter: starter, ToolIs: "a function",
	Wording: source.Wording{
		GoodName: "cancel_order", DescribeTool: "Say in a docstring",
		DescribeParameter: `Add "{name}: …" under "Args:" in the docstring.`,
		DescribeField:     `Annotate it, as in Annotated[str, "…"], or give it Field(description="…").`,
	},
	Runner: runner.Kind{Name: "python", Preheat: true},
	Drives: drives, Imports: imports, Frameworks: frameworks,
}

// frameworks has the bare clients last, since a framework's script may import one too.
var frameworks = []source.Framework{
	framework("agno", "Agno", `agno|kern`, true),
	framework("praisonai", "PraisonAI", `praisonai\w*`, false),
	framework("langchain", "LangChain", `langchain\w*|langgraph`, true),
	framework("openai-agents", "OpenAI Agents SDK", `agents`, true),
	framework("pydantic-ai", "Pydantic AI", `pydantic_ai`, true),
	framework("smolagents", "smolagents", `smolagents`, true),
	framework("fastmcp", "FastMCP", `fastmcp`, true),
	framework("mcp", "MCP SDK", `mcp`, true),
	framework("anthropic", "Anthropic", `anthropic`, false),
	framework("openai", "OpenAI", `openai`, false),
}

func framework(id, title, packages string, compared bool) source.Framework {
	return source.Framework{ID: id, Title: title, Imports: regexp.MustCompile(`(?m)^\s*(from|import( +[\w.]+,)*) +(` + packages + `)\b`), Compared: compared}
}

var (
	// defines matches a line that is indented or empty, or begins or ends a mere definition.
	defines = regexp.MustCompile(`^(\s|$|[#@)\]}]|(async +)?def |class |(import|from) [^;]*$|\w+ *(:[^=(]*)?=[^(]*$)`)
	// needsScript matches what works only while a script drives the run, even inside a function.
	needsScript = regexp.MustCompile(`\b(input|stdin|getpass|\w*[Aa]gents?|Team|openai|anthropic|langchain\w*)\b`)
	// importing matches an import statement, also in a source that does not parse.
	importing = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(import +[\w., ]+|from +[\w.]+ +import *(?:\([^)]*\)|[\w, *]+))`)
	// namesModel matches what has LangChain make its own client.
	namesModel = regexp.MustCompile(`\b(create_agent|create_react_agent|init_chat_model)\(\s*(model=)?["']`)
)

// imports also lists what a framework will import once it is given a model's name.
func imports(code string) (statements []string) {
	for _, match := range importing.FindAllStringSubmatch(code, -1) {
		statements = append(statements, match[1])
	}
	if namesModel.MatchString(code) {
		statements = append(statements, "import langchain_openai")
	}
	if strings.Contains(code, "pydantic_ai") {
		statements = append(statements, "import pydantic_ai.models.openai")
	}
	return statements
}

// drives errs on the side of yes: a script that does nothing behaves as a list of functions does.
func drives(code string) bool {
	for line := range strings.Lines(code) {
		if !defines.MatchString(line) || needsScript.MatchString(line) {
			return true
		}
	}
	return false
}
