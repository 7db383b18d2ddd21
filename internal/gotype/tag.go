package gotype

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// keywordKinds says what each narrowing keyword can narrow.
var keywordKinds = map[string][]schema.Kind{
	"minimum": {schema.Number, schema.Integer}, "exclusiveMinimum": {schema.Number, schema.Integer}, "multipleOf": {schema.Number, schema.Integer},
	"maximum": {schema.Number, schema.Integer}, "exclusiveMaximum": {schema.Number, schema.Integer},
	"minLength": {schema.String}, "maxLength": {schema.String}, "pattern": {schema.String}, "format": {schema.String},
	"minItems": {schema.Array, schema.Object}, "maxItems": {schema.Array, schema.Object}, "uniqueItems": {schema.Array},
}

// applyTag reads a `jsonschema:"key=value,…"` tag, in the vocabulary of
// invopop/jsonschema. Where that library skips what it cannot read, this
// reports it: in a playground, a tag that does nothing is a wrong lesson.
// A tag in plain words is a description, as it is to google/jsonschema-go.
func (r *reader) applyTag(field *schema.Field, tag reflect.StructTag) (errs []error) {
	field.Description = cmp.Or(tag.Get("jsonschema_description"), field.Description)
	if text := tag.Get("jsonschema"); isProse(text) {
		field.Description = text
		return nil
	}
	value := r.valueType(&field.Type)
	item := value // on a list, what describes one value describes its items
	if value.Kind == schema.Array {
		item = r.valueType(value.Elem)
	}
	var enum, defaults []json.RawMessage
	literal := func(list *[]json.RawMessage, text string) error {
		parsed, err := tagLiteral(item.Kind, text)
		if err == nil {
			*list = append(*list, parsed)
		}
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
		key, text, _ := strings.Cut(part, "=")
		if kinds := keywordKinds[key]; kinds != nil && !slices.Contains(kinds, r.kindOf(*value)) && !slices.Contains(kinds, r.kindOf(*item)) {
			errs = append(errs, fmt.Errorf("%s applies to %ss only", key, kinds[0]))
			continue
		}
		switch key {
		case "description":
			field.Description = text
		case "title":
			field.Type.Limits.Title = text
		case "required":
			field.Optional = false
		case "nullable":
			if field.Type.Kind != schema.Union {
				err = errors.New("only a pointer can be null")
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
			*numbers[key], err = tagBound(key, text)
		case "minLength", "maxLength", "minItems", "maxItems":
			count, notCount := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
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
	case defaults != nil && value.Kind == schema.Array:
		field.Default = jsonutil.Array(defaults)
	case defaults != nil:
		field.Default = defaults[0]
	}
	return errs
}

func (r *reader) kindOf(t schema.Type) schema.Kind {
	if t.Kind == schema.Named {
		return r.types[t.Name].Kind
	}
	return t.Kind
}

var tagKeyword = regexp.MustCompile(`^ *(\w+=|(required|nullable|uniqueItems)$)`)

var (
	opensWithSetting = regexp.MustCompile(`^ *(\S*=|\w+ +=)`)
	opensWithWord    = regexp.MustCompile(`^ *\w*(,|$)`)
)

// isProse tells "The city, or its code" from "minimum=1" and from "required,minimum=1".
func isProse(tag string) bool {
	parts := splitTag(tag)
	hasKeywords := len(parts) == 0 || opensWithWord.MatchString(tag) && tagKeyword.MatchString(parts[len(parts)-1])
	return !hasKeywords && !opensWithSetting.MatchString(tag)
}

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

func tagLiteral(kind schema.Kind, text string) (json.RawMessage, error) {
	value := strings.TrimSpace(text)
	valid, parsed := json.Valid([]byte(value)), gjson.Parse(value)
	fits := map[schema.Kind]bool{
		schema.Number: parsed.Type == gjson.Number, schema.Integer: parsed.Type == gjson.Number && !strings.ContainsAny(value, ".eE"),
		schema.Boolean: parsed.IsBool(), schema.Array: parsed.IsArray(), schema.Object: parsed.IsObject(), schema.Any: true, schema.Named: true,
	}
	switch {
	case kind == schema.String, kind == schema.Any && !valid:
		return jsonutil.Must(text), nil
	case valid && fits[kind]:
		return json.RawMessage(value), nil
	}
	return nil, fmt.Errorf("%q is not a valid %s", text, kind)
}

func tagBound(key, text string) (json.Number, error) {
	literal, err := tagLiteral(schema.Number, text)
	if err != nil {
		return "", err
	}
	if bound, err := json.Number(literal).Float64(); err != nil || key == "multipleOf" && bound <= 0 {
		return "", fmt.Errorf("%s=%s is out of range", key, text)
	}
	return json.Number(literal), nil
}
