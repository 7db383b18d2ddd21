package arguments

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"loupe/internal/jsonutil"
)

// mender changes values that a schema refuses into ones that say the same and
// that it accepts. It never changes its input.
type mender struct {
	open    bool
	changes []string
	// unknown tells of each argument that the function does not take.
	unknown []string
	// hints tell of each refused value that stands in for none, and how to give none.
	hints []string
}

func (m *mender) note(format string, args ...any) {
	m.changes = append(m.changes, fmt.Sprintf(format, args...))
}

// lacks reports whether a function's schema leaves no room for a member of this name.
func (m *mender) lacks(s *jsonschema.Schema, name string) bool {
	composed := s.AnyOf != nil || s.OneOf != nil || s.AllOf != nil || s.PatternProperties != nil
	closed := s.AdditionalProperties == false || s.AdditionalProperties == nil && s.Properties != nil
	return !m.open && !composed && closed && s.Properties[name] == nil
}

// mend follows the schema into the value. Within holds the unions that already
// enclose this same value, since one may have itself as an alternative.
func (m *mender) mend(s *jsonschema.Schema, value any, path string, within ...*jsonschema.Schema) any {
	for hops := 0; s != nil && s.Ref != nil && hops < maxNesting; hops++ {
		s = s.Ref
	}
	if s == nil || slices.Contains(within, s) {
		return value
	}
	if branches := slices.Concat(s.AnyOf, s.OneOf); len(branches) > 0 && s.Types == nil {
		return m.mendAlternatives(branches, value, path, append(within, s))
	}
	if len(s.AllOf) == 1 && s.Types == nil && s.Properties == nil { // how older drafts describe a reference
		return m.mend(s.AllOf[0], value, path, append(within, s)...)
	}
	if !hasType(s, value) || value == "null" && s.Validate(value) != nil {
		if other, ok := reread(value); ok && hasType(s, other) {
			m.note("read %s as %.60s instead of %.60s", cmp.Or(path, "it"), jsonutil.Must(other), jsonutil.Must(value))
			value = other
		}
	}
	switch value := value.(type) {
	case map[string]any:
		return m.mendObject(s, value, path)
	case []any:
		items := make([]any, len(value))
		olderDraft, _ := s.Items.(*jsonschema.Schema)
		for i, item := range value {
			itemSchema := cmp.Or(s.Items2020, olderDraft)
			if i < len(s.PrefixItems) {
				itemSchema = s.PrefixItems[i]
			}
			items[i] = m.mend(itemSchema, item, strings.TrimPrefix(path+"."+strconv.Itoa(i), "."))
		}
		return items
	case json.Number:
		// 5.0 is an integer to JSON Schema, but not to Go's decoder.
		if whole, ok := wholeNumber(value); ok && s.Types != nil && slices.Contains(s.Types.ToStrings(), "integer") {
			return whole
		}
	}
	return value
}

// mendAlternatives prefers an alternative that has every member of the value,
// and among those one that takes the value as it is.
func (m *mender) mendAlternatives(branches []*jsonschema.Schema, value any, path string, within []*jsonschema.Schema) any {
	best, taken := mender{}, false
	result := value
	var hints []string
	for _, branch := range branches {
		trial := mender{open: m.open}
		mended := trial.mend(branch, value, path, within...)
		if branch.Validate(mended) != nil {
			hints = append(hints, trial.hints...)
			continue
		}
		if !taken || cmp.Or(len(trial.unknown)-len(best.unknown), len(trial.changes)-len(best.changes)) < 0 {
			best, taken, result = trial, true, mended
		}
		if best.unknown == nil && best.changes == nil {
			break
		}
	}
	if !taken {
		m.hints = slices.Compact(append(m.hints, hints...))
	}
	m.changes, m.unknown = append(m.changes, best.changes...), append(m.unknown, best.unknown...)
	return result
}

func (m *mender) mendObject(s *jsonschema.Schema, object map[string]any, path string) map[string]any {
	mended := make(map[string]any, len(object))
	for _, name := range slices.Sorted(maps.Keys(object)) {
		at := strings.TrimPrefix(path+"."+name, ".")
		property, optional := s.Properties[name], !slices.Contains(s.Required, name)
		refuses := func(value any) bool { return property != nil && property.Validate(value) != nil }
		switch lacked := m.lacks(s, name); {
		case lacked && (object[name] == nil || path == "" && len(s.Properties) == 0):
			m.note("ignored %s, which is not a parameter", at)
		case lacked:
			known := strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")
			m.unknown = append(m.unknown, fmt.Sprintf("%.100s is not a parameter (there are: %s)", at, cmp.Or(known, "none")))
		case optional && (object[name] == nil || object[name] == "null" && refuses("null")) && refuses(nil):
			m.note("read null for %s as leaving it out", at)
		default:
			additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
			mended[name] = m.mend(cmp.Or(property, additional), object[name], at)
			switch {
			case !standsForNone(mended[name]) || !refuses(mended[name]):
			case optional:
				m.hints = append(m.hints, at+" is optional, so leave it out if you have no value for it")
			case !refuses(nil): // as strict form has an optional one
				m.hints = append(m.hints, at+" is optional, so give null if you have no value for it")
			}
		}
	}
	return mended
}

// standsForNone recognises what models write for an argument that they have no value for.
func standsForNone(value any) bool {
	switch value := value.(type) {
	case string:
		return slices.Contains([]string{"", "none", "null", "nil", "undefined", "n/a"}, strings.ToLower(strings.TrimSpace(value)))
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == json.Number("0")
}

// reread gives the one other reading of a value that loses nothing: the JSON
// inside a string, or a number or boolean as text.
func reread(value any) (any, bool) {
	switch value := value.(type) {
	case string:
		if value == "True" || value == "False" { // as servers pass on a model's Python
			value = strings.ToLower(value)
		}
		inner, err := decode(value, "it is")
		return inner, err == nil
	case json.Number:
		return string(value), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return nil, false
}

func hasType(s *jsonschema.Schema, value any) bool {
	if s.Types == nil {
		return s.Enum == nil || s.Validate(value) == nil
	}
	allows := func(name string) bool { return slices.Contains(s.Types.ToStrings(), name) }
	switch value := value.(type) {
	case json.Number:
		_, whole := wholeNumber(value)
		return allows("number") || whole && allows("integer")
	case string:
		return allows("string")
	case bool:
		return allows("boolean")
	case []any:
		return allows("array")
	case map[string]any:
		return allows("object")
	}
	return allows("null")
}

func wholeNumber(number json.Number) (json.Number, bool) {
	if !strings.ContainsAny(string(number), ".eE") && number != "-0" {
		return number, true
	}
	exact, ok := new(big.Rat).SetString(string(number))
	if !ok || !exact.IsInt() {
		return number, false
	}
	return json.Number(exact.Num().String()), true
}
