package demo

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const placeholder = "EXAMPLE"

var (
	numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	// A number and a plural, with at most one word between them.
	countPattern = regexp.MustCompile(`(?i)\b(\d\d?|` + strings.Join(numberWords, "|") + `) (?:\pL+ )?\pL{2,}[^\PLsu]s\b`)
)

// counted answers a prompt that says how many things it means but not which, as
// "the weather of three towns" does. Knowing no towns, it numbers placeholders.
func (f *filler) counted() []call {
	match := countPattern.FindStringSubmatch(f.prompt)
	if match == nil || len(f.texts) > 0 || f.takesNumber(true) {
		return nil
	}
	if !asksOneByOne(f.prompt) && (!f.needsOneName() || f.takesNumber(false)) {
		return nil // the number is more likely an argument
	}
	count, err := strconv.Atoi(match[1])
	if err != nil {
		count = slices.Index(numberWords, strings.ToLower(match[1]))
	}
	var calls []call
	for i := range min(count, maxCalls) {
		f.numbers, f.texts = nil, []string{placeholder + strconv.Itoa(i+1)}
		calls = append(calls, f.call())
	}
	return calls
}

// needsOneName reports whether all that the tool requires is one string that is not a phrase.
func (f *filler) needsOneName() bool {
	required := f.tool.Get("parameters.required").Array()
	if len(required) != 1 || phraseName.MatchString(required[0].Str) {
		return false
	}
	return f.tool.Get("parameters.properties").Map()[required[0].Str].Get("type").Str == "string"
}

// takesNumber reports whether a required parameter, or else an optional one, is a number.
func (f *filler) takesNumber(required bool) bool {
	needed := map[string]bool{}
	for _, name := range f.tool.Get("parameters.required").Array() {
		needed[name.Str] = true
	}
	for name, property := range f.tool.Get("parameters.properties").ForEach {
		if kind := kindOf(property); needed[name.Str] == required && (kind == "integer" || kind == "number") {
			return true
		}
	}
	return false
}
