package goexport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"loupe/internal/project"
)

const commentWidth = 88

// block is code that indents itself by its braces.
type block struct {
	strings.Builder
	depth int
}

func (b *block) line(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(text, "}") {
		b.depth--
	}
	if text != "" {
		b.WriteString(strings.Repeat("\t", b.depth))
	}
	b.WriteString(text + "\n")
	if strings.HasSuffix(text, "{") && !strings.HasPrefix(text, "//") {
		b.depth++
	}
}

// end closes a function that returns result.
func (b *block) end(result string) {
	b.line("return %s", result)
	b.line("}")
}

func (b *block) comment(text string) { b.wrap("// ", "// ", text) }

// wrap writes text as lines that begin with first, and then with next.
func (b *block) wrap(first, next, text string) {
	line := first
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > commentWidth && len(line) > len(first) {
			b.line("%s", strings.TrimSpace(line))
			line = next
		}
		line += strings.Map(graphic, word) + " "
	}
	b.line("%s", strings.TrimSpace(line))
}

// graphic drops the characters that Go refuses even in a comment.
func graphic(r rune) rune {
	if !strconv.IsGraphic(r) {
		return -1
	}
	return r
}

// set assigns a value, unless it is the zero that the target has anyway.
func (b *block) set(target string, value any) {
	if !reflect.ValueOf(value).IsZero() {
		b.line("%s = %s", target, literal(value))
	}
}

// list assigns a slice with one element a line.
func (b *block) list(target, sliceType string, elements []string) {
	if len(elements) == 0 {
		return
	}
	b.line("%s = %s{", target, sliceType)
	for _, element := range elements {
		b.line("%s,", element)
	}
	b.line("}")
}

// rawMap assigns a map whose values stay JSON, so that their numbers stay exact.
func (b *block) rawMap(target, mapType string, values map[string]json.RawMessage) {
	if len(values) > 0 {
		b.line("%s = %s{}", target, mapType)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		b.line("%s[%q] = json.RawMessage(%s)", target, key, jsonLiteral(values[key], 0))
	}
}

// literal writes the kinds of value that settings have.
func literal(value any) string {
	switch value := value.(type) {
	case string:
		return quote(value)
	case *int:
		return fmt.Sprintf("new(%d)", *value)
	case *float64:
		return fmt.Sprintf("new(float64(%v))", *value)
	case time.Duration:
		if value%time.Second == 0 {
			return fmt.Sprintf("%d * time.Second", value/time.Second)
		}
		return fmt.Sprintf("%d * time.Millisecond", max(1, value/time.Millisecond))
	case project.Values:
		return literal(map[string]any(value))
	case map[string]any:
		var members []string
		for _, key := range slices.Sorted(maps.Keys(value)) {
			members = append(members, strconv.Quote(key)+": "+literal(value[key]))
		}
		return "map[string]any{" + strings.Join(members, ", ") + "}"
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, literal(item))
		}
		return "[]any{" + strings.Join(items, ", ") + "}"
	case float64, json.Number:
		return fmt.Sprintf("%T(%#[1]v)", value)
	case nil:
		return "nil"
	case []string:
		if value == nil {
			return "nil"
		}
	}
	return fmt.Sprintf("%#v", value)
}

// fields writes the fields of a struct that are set, as in a composite literal.
func fields(value any) string {
	var set []string
	for field, value := range reflect.ValueOf(value).Fields() {
		if !value.IsZero() {
			set = append(set, field.Name+": "+literal(value.Interface()))
		}
	}
	return strings.Join(set, ", ")
}

// quote prefers a raw string for text with quotes or several lines.
func quote(text string) string {
	if strings.ContainsAny(text, "\"\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// jsonLiteral writes JSON as a string: on one line at depth 0, and otherwise indented to that depth.
func jsonLiteral(value []byte, depth int) string {
	var text bytes.Buffer
	if depth == 0 {
		_ = json.Compact(&text, value) // it is valid JSON
		return quote(text.String())
	}
	_ = json.Indent(&text, value, strings.Repeat("\t", depth), "\t")
	// Only a backquote and a byte order mark can stand in JSON but not in a raw string.
	return "`" + strings.NewReplacer("`", "` + \"`\" + `", "\uFEFF", `\ufeff`).Replace(text.String()) + "`"
}
