package demo

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const maxFillDepth = 6

var (
	quotedPattern     = regexp.MustCompile("\"([^\"]+)\"|“([^”]+)”|`([^`]+)`|\\B'([^']+)'\\B")
	expressionPattern = regexp.MustCompile(`[(\d][\d\s.()]*(?:[-+*/^%]+[\d\s.()]*[\d)])+`)
	// An address, a path, a date, a code such as ORD-123, a number, or words with capitals.
	valuePattern = regexp.MustCompile(`https?://[^\s,]*[^\s,.?!)]|[\w.+-]+@[\w.-]*\w|[\w./-]*\w\.[a-zA-Z]{2,4}\b|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]*[\dZ])?|` +
		`\pL[\pL_-]*\d[\w-]*|(?:\B-)?\d+(?:,\d{3}\b)*(?:\.\d+)?|\p{Lu}[\pL]*(?: \p{Lu}\p{Ll}+)*`)
	// Parameters that take a phrase rather than a name.
	phraseName = regexp.MustCompile(`query|text|task|question|message|prompt|content|note|topic|body|sentence|passage|fact|memory`)
	datePrefix = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// filler hands out the values that a prompt holds, each once.
type filler struct {
	prompt  string
	tool    gjson.Result
	numbers []string
	texts   []string
	// passage, if set, is what a parameter that takes a phrase gets.
	passage string
}

// fill returns calls of the tool. One that needs a single value is called for
// each value of that kind in the prompt. A prompt that names nothing is about
// what came earlier, as the end of "Oslo's weather and population" is.
func fill(tool gjson.Result, prompt, earlier string) []call {
	f := newFiller(tool, prompt)
	if calls := f.counted(); calls != nil {
		return calls
	}
	listed := prompt
	if len(f.texts)+len(f.numbers) == 0 && f.needsOneName() {
		f.texts, listed = newFiller(tool, earlier).texts, earlier
	}
	parameters := tool.Get("parameters")
	var calls []call
	for {
		before := len(f.numbers) + len(f.texts)
		numbers := len(f.numbers)
		calls = append(calls, f.call())
		left := f.texts
		if len(f.numbers) < numbers {
			left = f.numbers
		}
		tookOne := before-len(f.numbers)-len(f.texts) == 1 && len(parameters.Get("required").Array()) == 1
		if !tookOne || len(left) == 0 || len(calls) == maxCalls || !strings.Contains(listed, " and ") && !strings.Contains(listed, ", ") {
			return calls
		}
	}
}

func newFiller(tool gjson.Result, prompt string) *filler {
	f := &filler{prompt: strings.TrimSpace(prompt), tool: tool}
	for _, match := range quotedPattern.FindAllStringSubmatch(prompt, -1) {
		f.texts = append(f.texts, cmp.Or(match[1:]...))
	}
	plain := strings.TrimSpace(unquoted(prompt))
	for _, at := range valuePattern.FindAllStringIndex(plain, -1) {
		value := plain[at[0]:at[1]]
		opensSentence := at[0] == 0 || strings.ContainsAny(plain[max(0, at[0]-2):at[0]], ".?!")
		if first, rest, _ := strings.Cut(value, " "); opensSentence && wordPattern.FindString(first) == first && first[1:] == strings.ToLower(first[1:]) && !strings.ContainsAny(first, "0123456789") {
			value = rest // its capital means nothing
		}
		if number := strings.ReplaceAll(value, ",", ""); number != "" && gjson.Valid(number) && gjson.Parse(number).Type == gjson.Number {
			f.numbers = append(f.numbers, number)
		} else if value != "" && value != "I" {
			f.texts = append(f.texts, value)
		}
	}
	return f
}

func (f *filler) call() call {
	return call{f.tool.Get("name").Str, f.value("", f.tool.Get("parameters"), 0)}
}

// value returns JSON that fits the schema.
func (f *filler) value(name string, node gjson.Result, depth int) string {
	if branch := node.Get("anyOf.0"); branch.Exists() {
		node = branch
	}
	if ref := node.Get(`\$ref`).Str; ref != "" {
		node = f.tool.Get("parameters").Get(strings.ReplaceAll(strings.TrimPrefix(ref, "#/"), "/", "."))
	}
	if node.Get("enum").Exists() {
		return cmp.Or(f.mentioned(node), node.Get("enum.0").Raw)
	}
	switch kind := cmp.Or(node.Get("type.0").Str, node.Get("type").Str); {
	case depth > maxFillDepth:
		return "null"
	case kind == "object":
		return f.object(node, depth)
	case kind == "array":
		return f.array(name, node, depth)
	case kind == "integer" || kind == "number":
		return f.number(name, node, kind == "integer")
	case kind == "boolean":
		return strconv.FormatBool(f.names(name))
	}
	return quote(f.text(name, node))
}

func (f *filler) object(node gjson.Result, depth int) string {
	required := node.Get("required").Array()
	values := map[string]string{}
	// What the model must give has first pick of the prompt's values.
	for _, needed := range []bool{true, false} {
		for key, property := range node.Get("properties").ForEach {
			isRequired := slices.ContainsFunc(required, func(name gjson.Result) bool { return name.Str == key.Str })
			if isRequired == needed && (needed || f.wants(key.Str, property)) {
				values[key.Str] = f.value(key.Str, property, depth+1)
			}
		}
	}
	var members []string
	for key := range node.Get("properties").ForEach {
		if value, filled := values[key.Str]; filled {
			members = append(members, key.Raw+":"+value)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func kindOf(node gjson.Result) string {
	return cmp.Or(node.Get("anyOf.0.type").Str, node.Get("type").Str)
}

// wants reports whether the prompt has something for an optional parameter.
func (f *filler) wants(name string, node gjson.Result) bool {
	switch kind := kindOf(node); {
	case f.mentioned(node) != "" || f.mentioned(node.Get("anyOf.0")) != "":
		return true
	case kind == "integer" || kind == "number":
		return len(f.numbers) > 0
	case kind == "boolean":
		return f.names(name)
	case kind == "array":
		return len(f.numbers)+len(f.texts) > 0
	}
	return f.names(name) && len(f.texts) > 0
}

// names reports whether the prompt uses a word of the parameter's name.
func (f *filler) names(name string) bool {
	asked := stems(f.prompt)
	for word := range stems(name) {
		if asked[word] {
			return true
		}
	}
	return false
}

// mentioned returns the value of an enum that the prompt mentions last, or "".
func (f *filler) mentioned(node gjson.Result) string {
	var best string
	bestAt := -1
	words := wordPattern.FindAllString(strings.ToLower(f.prompt), -1)
	for _, option := range node.Get("enum").Array() {
		for _, part := range wordPattern.FindAllString(strings.ToLower(option.String()), -1) {
			at := slices.IndexFunc(words, func(word string) bool { return stem(word) == stem(part) })
			if at > bestAt {
				best, bestAt = option.Raw, at
			}
		}
	}
	f.texts = slices.DeleteFunc(f.texts, func(text string) bool { return strings.EqualFold(quote(text), best) })
	return best
}

func (f *filler) array(name string, node gjson.Result, depth int) string {
	if depth > 1 && node.Get("items").Get(`\$ref`).Exists() {
		return "[]" // a type that contains itself has to end somewhere
	}
	var items []string
	for _, position := range node.Get("prefixItems").Array() {
		items = append(items, f.value(name, position, depth+1))
	}
	for most := cmp.Or(int(node.Get("maxItems").Int()), maxCalls); len(items) < min(most, maxCalls); {
		left := len(f.numbers) + len(f.texts)
		item := f.value("", node.Get("items"), depth+1)
		if len(f.numbers)+len(f.texts) == left && len(items) >= max(1, int(node.Get("minItems").Int())) {
			break
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (f *filler) number(name string, node gjson.Result, whole bool) string {
	fits := func(number string) bool { return !whole || !strings.Contains(number, ".") }
	beside := f.besideName(name)
	return cmp.Or(
		take(&f.numbers, func(number string) bool { return number == beside && fits(number) }),
		take(&f.numbers, fits), node.Get("default").Raw, node.Get("minimum").Raw, "1")
}

// besideName finds the word that the prompt sets a parameter to, as in "limit=5" or "city: Oslo".
func (f *filler) besideName(name string) string {
	spelled := strings.ReplaceAll(regexp.QuoteMeta(name), "_", "[_ ]")
	if match := regexp.MustCompile(`(?i)\b` + spelled + `\s*[=:]\s*([^\s,;]*[^\s,;.?!])`).FindStringSubmatch(f.prompt); match != nil && name != "" {
		return match[1]
	}
	return ""
}

func (f *filler) text(name string, node gjson.Result) string {
	anything := func(string) bool { return true }
	switch format, beside := node.Get("format").Str, f.besideName(name); {
	case format == "date" || format == "date-time":
		date := cmp.Or(take(&f.texts, datePrefix.MatchString), "2000-01-01")
		if format == "date-time" && !strings.Contains(date, "T") {
			date += "T00:00:00Z"
		}
		return date
	case strings.Contains(name, "expr") && expressionPattern.MatchString(f.prompt):
		return expressionPattern.FindString(f.prompt)
	case strings.Contains(name, "url"):
		return cmp.Or(take(&f.texts, func(text string) bool { return strings.Contains(text, "://") }), f.leftover())
	case phraseName.MatchString(name) && f.passage != "":
		return f.passage
	case phraseName.MatchString(name):
		if quotedPattern.MatchString(f.prompt) && len(f.texts) > 0 && name != "task" {
			return take(&f.texts, anything)
		}
		if _, after, found := strings.Cut(f.prompt, ": "); found && name != "task" {
			return after
		}
		return f.prompt
	case beside != "" && !strings.ContainsAny(beside, `"'“`):
		take(&f.texts, func(text string) bool { return text == beside })
		return beside
	case len(f.texts) == 0 && len(f.numbers) > 0 && name != "":
		return take(&f.numbers, anything)
	}
	return cmp.Or(take(&f.texts, anything), node.Get("default").Str, f.leftover())
}

// leftover is the last word of the prompt that the tool's own words do not explain.
func (f *filler) leftover() string {
	own := stems(f.tool.Get("name").Str + " " + f.tool.Get("description").Str)
	for _, word := range slices.Backward(wordPattern.FindAllString(f.prompt, -1)) {
		if lower := strings.ToLower(word); !slices.Contains(stopWords, lower) && !own[stem(lower)] {
			return word
		}
	}
	return f.prompt
}

func take(values *[]string, fits func(string) bool) string {
	i := slices.IndexFunc(*values, fits)
	if i < 0 {
		return ""
	}
	value := (*values)[i]
	*values = slices.Delete(*values, i, i+1)
	return value
}
