package goexport

import (
	"embed"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
)

// parts holds the code that is the same in every program, one declaration a file.
//
//go:embed parts
var parts embed.FS

// helpers are the parts that a program gets only if it uses them. One may use a later one.
var helpers = []string{"configured", "named", "mcpCatalog", "withJSON", "must"}

// packages are those that main.go may import, in the order and groups of its import block.
var packages = [][]string{
	{"bufio", "context", "encoding/json", "errors", "flag", "fmt", "os", "strings", "time"},
	append([]string{
		"loupe/core/agent", "loupe/core/anthropic", "loupe/core/chat", "loupe/core/gemini", "loupe/core/knowledge",
		"loupe/core/openai", "loupe/core/schema", "loupe/core/tool",
	}, toolkitPackages...),
}

// sourceMark is a letter that marks a name as the source's until the file is finished.
const sourceMark = "ǂ"

func part(name string) string {
	text, _ := parts.ReadFile("parts/" + name + ".txt") // it is embedded
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func (e *exporter) mainFile() string {
	declarations := []string{part("main")}
	for _, function := range e.functions {
		declarations = append(declarations, function.String())
	}
	body, used := e.resolve(strings.Join(append(declarations, part("ask")), "\n"))
	for _, helper := range helpers {
		if used[helper] {
			text, alsoUsed := e.resolve(part(helper))
			body += "\n" + text
			for name := range alsoUsed {
				used[name] = true
			}
		}
	}

	var head block
	head.WriteString(part("doc"))
	if len(e.notes) > 0 {
		head.WriteString("//\n// What differs from the playground:\n//\n")
	}
	for _, note := range e.notes {
		head.wrap("//   - ", "//     ", note)
	}
	head.WriteString("package main\n\nimport (")
	for _, group := range packages {
		head.WriteString("\n")
		for _, importPath := range group {
			switch name := path.Base(importPath); {
			case !used[name+"."]:
			case e.source.names[name]:
				head.line("\t%s %q", e.source.free(name), importPath)
			default:
				head.line("\t%q", importPath)
			}
		}
	}
	return head.String() + ")\n\n" + body
}

// predeclared are the names of the language that main.go uses and that a source might redeclare.
var predeclared = []string{"new", "len", "append", "any", "error", "string", "panic"}

// resolve renames whatever the code calls by a name that the source has declared,
// since they share a package. It returns the names used, a package's with its dot.
func (e *exporter) resolve(code string) (string, map[string]bool) {
	var out strings.Builder
	used := map[string]bool{}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, 0)
	for written, previous := 0, token.ILLEGAL; ; {
		position, kind, name := s.Scan()
		if kind == token.EOF {
			return out.String() + code[written:], used
		}
		isMember := previous == token.PERIOD || previous == token.RPAREN && name == "Provide"
		if previous = kind; kind != token.IDENT || isMember {
			continue
		}
		start := file.Offset(position)
		out.WriteString(code[written:start])
		written = start + len(name)
		switch own, marked := strings.CutPrefix(name, sourceMark); {
		case marked:
			out.WriteString(own)
		case strings.HasPrefix(code[written:], ":"): // a field's name in a literal
			out.WriteString(name)
		default:
			if e.source.names[name] && slices.Contains(predeclared, name) {
				e.fail("it declares %s, which the program needs as Go defines it", name)
			}
			used[name], used[name+"."] = true, used[name+"."] || strings.HasPrefix(code[written:], ".")
			out.WriteString(e.source.free(name))
		}
	}
}
