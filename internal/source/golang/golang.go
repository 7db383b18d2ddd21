// Package golang is Go as a language of tools: package gosource reads it, and
// package gointerp runs it.
package golang

import (
	"context"
	_ "embed"
	"regexp"
	"strings"

	"loupe/internal/runner"
	"loupe/internal/source"
	"loupe/internal/source/golang/gosource"
)

//go:embed starter.txt
var starter string

// FullRunner also has the SDKs, the time zones and [gosource.HeavyPackages]. In a browser it is a larger download.
var FullRunner = runner.Kind{Name: "go-full"}

var (
	// Language is typed-in Go. The runner that checks the source while it is typed is the next to be taken.
	Language = plain(runner.Kind{Name: "go"})
	heavy    = plain(FullRunner)
	forSDK   = executed()
)

func init() { Language.Variant = variant }

var needsFullRunner = regexp.MustCompile("[\"`](" + strings.Join(gosource.HeavyPackages, "|") + ")[\"`]|\\bLoadLocation\\b")

func variant(code string) *source.Language {
	switch _, usesSDK := gosource.SDKOf(code); {
	case usesSDK:
		return forSDK
	case needsFullRunner.MatchString(code):
		return heavy
	}
	return Language
}

// plain is Go whose exported functions are the tools.
func plain(kind runner.Kind) *source.Language {
	const describe = "Say in a comment beside it what it means, with its format or an example."
	language := &source.Language{
		Name: "go", Title: "Go", Extension: ".go", Starter: starter, ToolIs: "a function whose name starts with a capital",
		Wording: source.Wording{
			GoodName: "CancelOrder", DescribeTool: "Say in a comment above the function",
			DescribeParameter: describe, DescribeField: describe,
		},
		Runner: kind, Read: gosource.Read, Load: load,
	}
	var patterns []string
	for _, sdk := range gosource.SDKs {
		language.Frameworks = append(language.Frameworks, source.Framework{ID: sdk.ID, Title: sdk.Title, Imports: sdk.Imports})
		patterns = append(patterns, sdk.Imports.String())
	}
	language.ExecutedIf = strings.Join(patterns, "|")
	return language
}

// executed is Go that hands its tools to an SDK, and so must run for them to be known.
func executed() *source.Language {
	language := plain(FullRunner)
	language.Read, language.Load = nil, nil
	language.ExecutionsPerRunner = 30 // each leaves about 4 MB behind
	return language
}

// mayRunInBackground errs on the side of yes, which costs only a message a call.
var mayRunInBackground = regexp.MustCompile(`\b(go|Go|AfterFunc|SetFinalizer|AddCleanup)\b`)

func load(ctx context.Context, p *runner.Process, code string) error {
	if err := p.Compile(ctx, code, !mayRunInBackground.MatchString(code)); err != nil {
		return err
	}
	_, err := p.Execute(ctx, nil, nil)
	return err
}
