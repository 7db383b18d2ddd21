package arguments

import (
	"fmt"
	"regexp"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// patternTimeout holds in WebAssembly only with the release of regexp2 that go.mod pins.
const patternTimeout = 250 * time.Millisecond

// compilePattern prefers RE2, whose time is linear. What that cannot read, such
// as a lookahead, goes to a backtracking ECMAScript engine.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode|regexp2.RE2)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = patternTimeout
	return backtracking{compiled}, nil
}

type backtracking struct{ *regexp2.Regexp }

// slowPattern ends a whole check as a panic. The validator takes only yes or no
// from a pattern, and under "not" or "if" a no could let the value pass.
type slowPattern string

func (p backtracking) MatchString(text string) bool {
	matches, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(slowPattern(p.String()))
	}
	return matches
}

// catchSlowPattern, when deferred, turns a [slowPattern] into an error.
func catchSlowPattern(err *error) {
	switch cause := recover().(type) {
	case nil:
	case slowPattern:
		*err = fmt.Errorf("the pattern %.100q could not be checked within %v", string(cause), patternTimeout)
	default:
		panic(cause)
	}
}
