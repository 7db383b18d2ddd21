// Package golang is Go as a language of tools: package gosource reads it, and
// package gointerp runs it.
package golang

import (
	"context"
	_ "embed"
	"regexp"

	"loupe/internal/runner"
	"loupe/internal/source"
	"loupe/internal/source/golang/gosource"
)

//go:embed starter.txt
var starter string

// Language is typed-in Go.
var Language = &source.Language{
	Name: "go", Title: "Go", Extension: ".go", Starter: starter, ToolIs: "a function whose name starts with a capital",
	Wording: source.Wording{
		GoodName: "CancelOrder", DescribeTool: "Say in a comment above the function",
		DescribeParameter: describe, DescribeField: describe,
	},
	Runner: runner.Kind{Name: "go"}, // the one that checks the source while it is typed is the next to be taken
	Read:   gosource.Read, Load: load,
}

const describe = "Say in a comment beside it what it means, with its format or an example."

// mayRunInBackground errs on the side of yes, which costs only a message a call.
var mayRunInBackground = regexp.MustCompile(`\b(go|Go|AfterFunc|SetFinalizer|AddCleanup)\b`)

func load(ctx context.Context, p *runner.Process, code string) error {
	if err := p.Compile(ctx, code, !mayRunInBackground.MatchString(code)); err != nil {
		return err
	}
	_, err := p.Execute(ctx, nil, nil)
	return err
}
