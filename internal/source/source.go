// Package source is the seam between the service and the languages in which tools
// are typed. A language's own package fills in a [Language], and package languages
// lists them. Nothing else knows one by name.
package source

import (
	"context"
	"regexp"
	"sync/atomic"

	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

// Language gives tools and settings from code, and executes calls. The page gets
// the fields that have a JSON name.
type Language struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Extension is that of its files, with the dot.
	Extension string `json:"extension"`
	// OtherExtensions are read as the language too.
	OtherExtensions []string `json:"-"`
	// Starter is a first example, and ToolIs completes "Write …" for an empty source.
	Starter string  `json:"starter"`
	ToolIs  string  `json:"tool_is"`
	Wording Wording `json:"-"`

	Runner runner.Kind `json:"-"`
	// Read and Load are set for a language whose declarations can be read without
	// running it. Otherwise the runner executes the code, and tells what it declares.
	Read func(code string) protocol.Declaration                          `json:"-"`
	Load func(ctx context.Context, p *runner.Process, code string) error `json:"-"`
	// Variant, unless nil, returns the form of the language that code needs, such as one with
	// another runner. If that executes the code although the language has Read, the code matches
	// ExecutedIf, a regular expression that the page reads too.
	Variant    func(code string) *Language `json:"-"`
	ExecutedIf string                      `json:"executed_if"`
	// ExecutionsPerRunner, unless 0, is how many versions of the code one runner executes
	// before it is replaced. It suits an interpreter that cannot free what it has loaded.
	ExecutionsPerRunner int `json:"-"`
	// Drives, unless nil, reports whether code may be a script: one that starts runs,
	// asks for input or has effects of its own. Other code is a list of functions.
	Drives func(code string) bool `json:"-"`
	// Imports, if set, finds the import statements for which a runner is to be prepared.
	Imports func(code string) []string `json:"-"`
	// Frameworks are in the order in which they are detected and compared.
	Frameworks []Framework `json:"frameworks"`

	// newest is the code that was last to be declared.
	newest atomic.Pointer[string]
}

// Framework is one whose code a language's runner understands.
type Framework struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Imports matches code that uses it.
	Imports *regexp.Regexp `json:"-"`
	// Compared says that the runner can have it make tools of plain functions.
	Compared bool `json:"compared"`
}

// Wording is how advice tells an author to mend a tool in the language.
type Wording struct {
	// GoodName is an example of a tool's name.
	GoodName string
	// DescribeTool is completed by "what it does and when to use it".
	DescribeTool string
	// DescribeParameter and DescribeField are sentences, in which {name} stands for the name.
	DescribeParameter, DescribeField string
}

// For returns the language as it treats the code.
func (l *Language) For(code string) *Language {
	if l.Variant == nil {
		return l
	}
	return l.Variant(code)
}

// Executes reports whether code must run for its tools to be known.
func (l *Language) Executes() bool { return l.Read == nil }
