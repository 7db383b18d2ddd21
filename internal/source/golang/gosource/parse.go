package gosource

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"loupe/internal/diag"
)

// FileName is what the source is called in positions.
const FileName = "tools.go"

// Parse parses a source whose package clause may be left out. Positions are
// those of the text as given. The file is nil if there are diagnostics.
func Parse(files *token.FileSet, code string) (*ast.File, diag.List) {
	code = strings.TrimPrefix(code, "\uFEFF")
	first, tooDeepAt := survey(code)
	if tooDeepAt > 0 {
		return nil, diag.List{{Severity: diag.Error, Message: "the source is nested deeper than can be read", Line: tooDeepAt}}
	}
	if first != token.PACKAGE {
		code = "package tools\n\n//line " + FileName + ":1:1\n" + code
	}
	file, err := parser.ParseFile(files, FileName, code, parser.ParseComments|parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		// Later errors mostly follow from the first.
		at, message := faults[0].Pos, faults[0].Msg
		if strings.Contains(message, "U+00A0") {
			message += ": a no-break space, as web pages use; replace it with an ordinary one"
		}
		return nil, diag.List{{Severity: diag.Error, Message: message, Line: at.Line, Column: at.Column}}
	}
	return file, nil
}

// maxNesting keeps the parser, which recurses, inside the small stack that a
// browser gives WebAssembly.
const maxNesting = 250

// maxChain is the most tokens with no comma or semicolon among them. A sum, a
// chain of selectors and a run of labels nest as deep as they are long.
const maxChain = 2000

// survey returns the first token, and the line, if any, where brackets, a run of
// prefixes such as *** and [][][], else-ifs or a chain nest too deep.
func survey(code string) (first token.Token, tooDeepAt int) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, 0)
	depth, operators, chain := 0, 0, 0
	// elsesAt counts the elses of the statement under way at each depth, and elses all of them.
	elsesAt, elses, previous := map[int]int{}, 0, token.ILLEGAL
	for {
		at, next, _ := s.Scan()
		first = cmp.Or(first, next)
		if previous == token.RBRACE && (next == token.SEMICOLON || next == token.RBRACE) {
			elses, elsesAt[depth] = elses-elsesAt[depth], 0
		}
		switch previous = next; next {
		case token.EOF:
			return first, 0
		case token.ELSE:
			elses, elsesAt[depth] = elses+1, elsesAt[depth]+1
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		}
		switch operators, chain = operators+1, chain+1; {
		case next == token.COMMA || next == token.SEMICOLON:
			operators, chain = 0, 0
		case next.IsLiteral():
			operators = 0
		}
		if depth > maxNesting || max(operators, elses) > 2*maxNesting || chain > maxChain {
			return first, file.Line(at)
		}
	}
}
