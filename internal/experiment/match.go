package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// matchKey is the one key of an object that stands for a matcher. Operators of
// their own, such as $regex, would be taken for those in a tool's database query.
const matchKey = "$match"

// test says whether a value is right. It is given missing{} for one that the call lacks.
type test func(given any) bool

type missing struct{}

// fields are the tests of an object's members.
type fields map[string]test

func fieldsOf(wanted map[string]any) (_ fields, err error) {
	tests := fields{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if tests[name], err = testOf(wanted[name]); err != nil {
			return nil, err
		}
	}
	return tests, nil
}

func (f fields) pass(given map[string]any) bool {
	for name, passes := range f {
		value, ok := given[name]
		if !ok {
			value = missing{}
		}
		if !passes(value) {
			return false
		}
	}
	return true
}

// testOf takes a JSON value as itself, numbers by their exact value, but for the matchers in it.
func testOf(wanted any) (test, error) {
	switch wanted := wanted.(type) {
	case map[string]any:
		if rules, ok := wanted[matchKey]; ok && len(wanted) == 1 {
			return matcherOf(rules)
		}
		members, err := fieldsOf(wanted)
		return func(given any) bool {
			object, ok := given.(map[string]any)
			for name := range object {
				ok = ok && members[name] != nil
			}
			return ok && members.pass(object)
		}, err
	case []any:
		items, err := testsOf(wanted)
		return func(given any) bool {
			list, ok := given.([]any)
			return ok && slices.EqualFunc(items, list, func(passes test, item any) bool { return passes(item) })
		}, err
	case json.Number:
		return compared(wanted, 0), nil
	}
	return func(given any) bool { return given == wanted }, nil
}

func testsOf(wanted []any) (tests []test, err error) {
	tests = make([]test, len(wanted))
	for i := 0; i < len(wanted) && err == nil; i++ {
		tests[i], err = testOf(wanted[i])
	}
	return tests, err
}

// compared passes a number that is equal to another or, unless side is 0, on that side of it.
func compared(with json.Number, side int) test {
	bound, _ := new(big.Rat).SetString(string(with))
	return func(given any) bool {
		number, _ := given.(json.Number)
		value, ok := new(big.Rat).SetString(string(number))
		return ok && (value.Cmp(bound) == 0 || value.Cmp(bound) == side)
	}
}

// matcherOf passes a value that keeps every rule.
func matcherOf(given any) (test, error) {
	rules, ok := given.(map[string]any)
	if !ok {
		return nil, errors.New("it must be an object of rules")
	}
	var tests []test
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		rule, err := ruleOf(name, rules[name])
		if tests = append(tests, rule); err != nil {
			return nil, err
		}
	}
	return func(given any) bool {
		if given == (missing{}) {
			return rules["optional"] == true || rules["absent"] == true
		}
		return !slices.ContainsFunc(tests, func(passes test) bool { return !passes(given) })
	}, nil
}

func ruleOf(name string, setting any) (test, error) {
	onText := func(passes func(string) bool) test {
		return func(given any) bool {
			text, ok := given.(string)
			return ok && passes(text)
		}
	}
	switch setting := setting.(type) {
	case bool:
		if name == "optional" || name == "absent" {
			return func(any) bool { return name == "optional" || !setting }, nil
		}
	case json.Number:
		if side := map[string]int{"min": 1, "max": -1}[name]; side != 0 {
			return compared(setting, side), nil
		}
	case []any:
		if options, err := testsOf(setting); name == "one_of" {
			return func(given any) bool {
				return slices.ContainsFunc(options, func(passes test) bool { return passes(given) })
			}, err
		}
	case string:
		switch name {
		case "like":
			return onText(func(text string) bool { return loosely(text) == loosely(setting) }), nil
		case "contains":
			return onText(func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(setting)) }), nil
		case "regex":
			pattern, err := regexp.Compile(setting)
			return onText(pattern.MatchString), err
		}
	}
	return nil, fmt.Errorf("“%s” is no rule, or has the wrong type; like, contains and regex take text, min and max a number, one_of a list, and optional and absent true", name)
}

// loosely leaves out of a text what BFCL does when it compares two.
func loosely(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(" ,./-_*^", r):
			return -1
		case r == '\'':
			return '"'
		}
		return unicode.ToLower(r)
	}, text)
}
