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
	Drives: drives, Imports: imports,
}

var (
	// defines matches a line that is indented or empty, or begins or ends a mere definition.
	defines = regexp.MustCompile(`^(\s|$|[#@)\]}]|(async +)?def |class |(import|from) [^;]*$|\w+ *(:[^=(]*)?=[^(]*$)`)
	// needsScript matches what works only while a script drives the run, even inside a function.
	needsScript = regexp.MustCompile(`\b(input|stdin|getpass|\w*Agents?|Team)\b`)
	// importing matches an import statement, also in a source that does not parse.
	importing = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(import +[\w., ]+|from +[\w.]+ +import *(?:\([^)]*\)|[\w, *]+))`)
)

func imports(code string) (statements []string) {
	for _, match := range importing.FindAllStringSubmatch(code, -1) {
		statements = append(statements, match[1])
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
