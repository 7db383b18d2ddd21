package golang

import (
	"regexp"
	"testing"
)

func TestCodeGetsTheRunnerThatItNeeds(t *testing.T) {
	for code, want := range map[string]struct{ full, executes bool }{
		starter:                              {},
		`import "net/url"`:                   {},
		`// See "google.golang.org/adk/".`:   {},
		`import web "net/http"`:              {full: true},
		`var zone, _ = time.LoadLocation(z)`: {full: true},

		`import "google.golang.org/adk/v2/tool"`:                                 {true, true},
		"import (\r\n\tsdk `github.com/modelcontextprotocol/go-sdk/mcp`\r\n)":    {true, true},
		`package a; import ("fmt"; . "google.golang.org/adk/tool/functiontool")`: {true, true},
	} {
		got := Language.For(code)
		if (got.Runner == FullRunner) != want.full || got.Executes() != want.executes {
			t.Errorf("%q gets the runner %s, and is executed: %v", code, got.Runner.Name, got.Executes())
		}
		if regexp.MustCompile(Language.ExecutedIf).MatchString(code) != want.executes {
			t.Errorf("the page would not know whether %q is executed", code)
		}
	}
}
