package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"loupe/core/internal/jsonutil"
)

// applyTag reads a `jsonschema:"key=value,…"` tag, in the vocabulary of
// invopop/jsonschema. Where that library skips what it cannot read, this
// reports it: in a playground, a tag that does nothing is a wrong lesson.
func (r *goReader) applyTag(field *Field, tag reflect.StructTag) (errs []error) {
	field.Description = cmp.Or(tag.Get("jsonschema_description"), field.Description)
	value := r.valueType(&field.Type)
	item := value // on a list, what describes one value describes its items
	if value.Kind == Array {
		item = value.Elem
	}
	var enum, defaults []json.RawMessage
	literal := func(list *[]json.RawMessage, text string) error {
		parsed, err := tagLiteral(item.Kind, text)
		*list = append(*list, parsed)
		return err
	}
	numbers := map[string]*json.Number{
		"minimum": &item.Limits.Minimum, "exclusiveMinimum": &item.Limits.ExclusiveMinimum,
		"maximum": &item.Limits.Maximum, "exclusiveMaximum": &item.Limits.ExclusiveMaximum,
		"multipleOf": &item.Limits.MultipleOf,
	}
	counts := map[string]**uint64{
		"minLength": &item.Limits.MinLength, "minItems": &value.Limits.MinLength,
		"maxLength": &item.Limits.MaxLength, "maxItems": &value.Limits.MaxLength,
	}

	for _, part := range splitTag(tag.Get("jsonschema")) {
		var err error
		switch key, text, _ := strings.Cut(part, "="); key {
		case "description":
			field.Description = text
		case "title":
			field.Type.Limits.Title = text
		case "required":
			field.Optional = false
		case "nullable":
			if field.Type.Kind != Union {
				err = fmt.Errorf("only a pointer can be null")
			}
		case "uniqueItems":
			value.Limits.Unique = text != "false"
		case "format":
			item.Limits.Format = text
		case "pattern":
			item.Limits.Pattern = text
			_, err = regexp.Compile(text)
		case "enum":
			err = literal(&enum, text)
		case "default":
			err = literal(&defaults, text)
		case "example":
			err = literal(&item.Limits.Examples, text)
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
			*numbers[key] = json.Number(text)
			_, err = tagLiteral(Number, text)
		case "minLength", "maxLength", "minItems", "maxItems":
			count, notCount := strconv.ParseUint(text, 10, 64)
			if *counts[key] = &count; notCount != nil {
				err = fmt.Errorf("%s=%s is not a count", key, text)
			}
		default:
			err = fmt.Errorf("%q is not a keyword; write a description as description=…", key)
		}
		if err != nil {
			errs = append(errs, err)
		}
	}

	if enum != nil {
		item.Enum = enum
	}
	switch {
	case defaults != nil && value.Kind == Array:
		field.Default = jsonutil.Array(defaults)
	case defaults != nil:
		field.Default = defaults[0]
	}
	return errs
}

var tagKeyword = regexp.MustCompile(`^ *(\w+=|(required|nullable|uniqueItems)$)`)

// splitTag splits at commas. A comma stays in its value if it is escaped or if
// no keyword follows it, as in a sentence or in the pattern \d{2,3}.
func splitTag(tag string) []string {
	var parts []string
	for piece := range strings.SplitSeq(tag, ",") {
		last := len(parts) - 1
		switch {
		case last >= 0 && strings.HasSuffix(parts[last], `\`):
			parts[last] = strings.TrimSuffix(parts[last], `\`) + "," + piece
		case piece == "":
		case last >= 0 && strings.Contains(parts[last], "=") && !tagKeyword.MatchString(piece):
			parts[last] += "," + piece
		default:
			parts = append(parts, strings.TrimLeft(piece, " "))
		}
	}
	return parts
}

func tagLiteral(kind Kind, text string) (json.RawMessage, error) {
	valid := json.Valid([]byte(text))
	switch got := kindOf(text); {
	case kind == String, kind == Any && !valid:
		return jsonutil.Must(text), nil
	case valid && (got == kind || got == Integer && kind == Number || kind == Any || kind == Named):
		return json.RawMessage(text), nil
	}
	return nil, fmt.Errorf("%q is not a valid %s", text, kind)
}
