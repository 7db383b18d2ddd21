// Package typescript is TypeScript, and with it JavaScript, as a language of tools. Its runner is in web/typescript.
package typescript

import (
	_ "embed"
	"regexp"
	"strings"

	"loupe/internal/runner"
	"loupe/internal/source"
)

//go:embed starter.txt
var starter string

// Language is TypeScript.
var Language = &source.Language{
	Name: "typescript", Title: "TypeScript", Starter: starter, ToolIs: "an exported function",
	Extension: ".ts", OtherExtensions: []string{".mts", ".cts", ".js", ".mjs", ".cjs"},
	Wording: source.Wording{
		GoodName: "cancel_order", DescribeTool: "Say in a JSDoc comment above the function",
		DescribeParameter: `Add "@param {name} …" to the function's comment.`,
		DescribeField:     `Say in a comment above it what it means, with its format or an example.`,
	},
	Runner: runner.Kind{Name: "typescript", Preheat: true},
	Drives: drives, Imports: imports, Frameworks: frameworks,
}

// from matches what stands before the name of an imported module.
const from = `\b(?:from|import|(?:import|require)\()\s*["']`

// frameworks has the bare clients last, since a framework's script may import one too.
var frameworks = []source.Framework{
	framework("ai", "AI SDK", `ai|@ai-sdk`, true),
	framework("openai-agents", "OpenAI Agents SDK", `@openai/agents`, true),
	framework("langchain", "LangChain", `@?langchain`, true),
	framework("mcp", "MCP SDK", `@modelcontextprotocol`, true),
	framework("anthropic", "Anthropic", `@anthropic-ai`, false),
	framework("openai", "OpenAI", `openai`, false),
}

func framework(id, title, packages string, compared bool) source.Framework {
	return source.Framework{ID: id, Title: title, Imports: regexp.MustCompile(from + `(` + packages + `)["'/]`), Compared: compared}
}

var (
	// defines matches a line that is indented or empty, or begins or ends a mere definition.
	defines   = regexp.MustCompile(`^(\s|$|//|/\*|[)\]}]|(export +)?(default +)?((async +)?function\b|(interface|type|enum|class) |(const|let|var) [^(]*(\n|$|= *(async *)?\()))`)
	importing = regexp.MustCompile(from + `([^"'\n]+)`)
)

func imports(code string) (modules []string) {
	for _, match := range importing.FindAllStringSubmatch(code, -1) {
		modules = append(modules, match[1])
	}
	return modules
}

// drives errs on the side of yes: a script that does nothing behaves as a list of functions does.
func drives(code string) bool {
	for line := range strings.Lines(code) {
		if !defines.MatchString(line) {
			return true
		}
	}
	return importing.MatchString(code) // a package may ask a model, which works only in a script, even inside a function
}
