// Package secret recognises keys, to keep them out of events and exports. The
// page applies the same patterns.json to what it stores and shares.
package secret

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

//go:embed patterns.json
var patternsJSON []byte

type patterns struct {
	// Keys each have the key as their one group.
	Keys []struct {
		Pattern *regexp.Regexp `json:"pattern"`
		// Marks are texts, one of which any match has in some case. They are far quicker to look for.
		Marks      []string `json:"marks"`
		NeedsDigit bool     `json:"needs_digit"`
	} `json:"keys"`
	PublicHeader *regexp.Regexp `json:"public_header"`
	// Ordinary matches what is too like a word to be masked, such as a local server's "none".
	Ordinary *regexp.Regexp `json:"ordinary"`
	Mask     string         `json:"mask"`
}

var known = sync.OnceValue(func() (p patterns) {
	if err := json.Unmarshal(patternsJSON, &p); err != nil {
		panic(err)
	}
	return p
})

// Keys are secrets as they were written.
type Keys []string

// In returns what looks like a key among the strings of a JSON value.
func In(value gjson.Result) (keys Keys) {
	if !value.IsObject() && !value.IsArray() {
		return inText(value.Str)
	}
	for name, item := range value.ForEach {
		if name.Str == "cookie" || name.Str == "cookies" {
			for part, text := range item.ForEach {
				if !slices.Contains([]string{"name", "domain", "path"}, part.Str) {
					keys = append(keys, text.Str)
				}
			}
		}
		if keys = append(keys, In(item)...); item.Type == gjson.String && strings.HasSuffix(strings.ToLower(name.Str), "key") {
			keys = append(keys, inText(name.Str+"="+item.Raw)...) // as it would be written in code
		}
	}
	return keys
}

func inText(text string) (keys Keys) {
	for line := range strings.Lines(text) {
		if !mayHoldKey(line) {
			continue
		}
		marked := markedForms(line)
		for i, form := range known().Keys {
			if marked&(1<<i) == 0 {
				continue
			}
			for _, match := range form.Pattern.FindAllStringSubmatch(line, -1) {
				if !form.NeedsDigit || strings.ContainsAny(match[1], "0123456789") {
					keys = append(keys, match[1])
				}
			}
		}
	}
	return keys
}

// mark is one of the marks of the form at that position.
type mark struct {
	text string
	form int
}

var marksByLastByte = sync.OnceValue(func() (marks *[256][]mark) {
	marks = new([256][]mark)
	for i, form := range known().Keys {
		for _, text := range form.Marks {
			last := text[len(text)-1] | lowerCase
			marks[last] = append(marks[last], mark{text, i})
		}
	}
	return marks
})

// lowerCase is the bit by which ASCII's small letters differ from its capitals.
const lowerCase = 0x20

// markedForms has a bit set for each form of which the line has a mark. It passes over the line only once.
func markedForms(line string) (marked uint) {
	marks := marksByLastByte()
	for i := range len(line) {
		for _, m := range marks[line[i]|lowerCase] {
			if start := i + 1 - len(m.text); start >= 0 && strings.EqualFold(line[start:i+1], m.text) {
				marked |= 1 << m.form
			}
		}
	}
	return marked
}

// mayHoldKey is far quicker than the patterns, and rules out most lines of code.
func mayHoldKey(line string) bool {
	run := 0
	for _, c := range []byte(line) {
		if run++; c <= ' ' || strings.IndexByte(`"'(),;[]{}`, c) >= 0 {
			run = 0
		} else if run >= 12 {
			return true
		}
	}
	return false
}

var headerLine = regexp.MustCompile(`(?m)^\s*([\w-]+)\s*:\s+(.*?)\s*$`)

// Entered returns the keys among what a user has entered: the model's key and
// headers, and the services' keys, each of which may be lines of headers.
func Entered(apiKey string, headers, services map[string]string) Keys {
	keys := append(Keys{apiKey}, slices.Collect(maps.Values(services))...)
	addHeader := func(name, value string) {
		if words := strings.Fields(value); len(words) > 0 && !known().PublicHeader.MatchString(strings.ToLower(name)) {
			keys = append(keys, words[len(words)-1]) // without a scheme such as Bearer
		}
	}
	for name, value := range headers {
		addHeader(name, value)
	}
	for _, text := range services {
		for _, match := range headerLine.FindAllStringSubmatch(text, -1) {
			addHeader(match[1], match[2])
		}
	}
	return keys
}

// Distinctive returns the keys that can be told from ordinary text, longest first.
func (k Keys) Distinctive() (keys Keys) {
	for _, key := range k {
		if key = strings.TrimSpace(key); key != "" && !known().Ordinary.MatchString(key) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return len(b) - len(a) })
	return keys
}

// AnyIn reports whether the text holds one of the keys, or what looks like another.
func (k Keys) AnyIn(text string) bool {
	return inText(text) != nil || slices.ContainsFunc(k, func(key string) bool { return strings.Contains(text, key) })
}

// Mask replaces the keys in the strings of valid JSON.
func (k Keys) Mask(data []byte) []byte {
	for _, key := range k {
		quoted := jsonutil.Must(key)
		masked := bytes.ReplaceAll(data, quoted[1:len(quoted)-1], []byte(known().Mask))
		if len(masked) != len(data) && json.Valid(masked) { // a key of digits alone may be part of a number
			data = masked
		}
	}
	return data
}
