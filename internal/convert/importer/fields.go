package importer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// fields are the members of an object that no reader has taken yet. A name matches in
// snake case and in camel case, since SDKs log one and send the other.
type fields struct{ left []field }

type field struct {
	name  string
	value gjson.Result
}

// fieldsOf leaves out nulls, which SDKs print for whatever is unset.
func fieldsOf(object gjson.Result) *fields {
	f := &fields{}
	if object.IsObject() {
		for name, value := range object.ForEach {
			if value.Type != gjson.Null {
				f.left = append(f.left, field{name.Str, value})
			}
		}
	}
	return f
}

func sameName(a, b string) bool {
	for {
		if a, b = strings.TrimPrefix(a, "_"), strings.TrimPrefix(b, "_"); a == "" || b == "" {
			return a == b
		} else if a[0]|0x20 != b[0]|0x20 {
			return false
		}
		a, b = a[1:], b[1:]
	}
}

func (f *fields) index(names []string) int {
	for _, name := range names {
		if at := slices.IndexFunc(f.left, func(member field) bool { return sameName(member.name, name) }); at >= 0 {
			return at
		}
	}
	return -1
}

func (f *fields) has(names ...string) bool { return f.index(names) >= 0 }

// get returns the value under the first of the names that is there.
func (f *fields) get(names ...string) gjson.Result {
	if at := f.index(names); at >= 0 {
		return f.left[at].value
	}
	return gjson.Result{}
}

// take is get, and counts the field as read.
func (f *fields) take(names ...string) (value gjson.Result) {
	if at := f.index(names); at >= 0 {
		value = f.left[at].value
		f.left = slices.Delete(f.left, at, at+1)
	}
	return value
}

// skip counts fields as read that say nothing which the others do not.
func (f *fields) skip(names ...string) {
	for _, name := range names {
		f.take(name)
	}
}

// rest takes all that is left and not empty.
func (f *fields) rest() (object jsonutil.Object) {
	for _, member := range f.left {
		if !isEmpty(member.value) {
			object = append(object, jsonutil.Member{Key: member.name, Value: json.RawMessage(member.value.Raw)})
		}
	}
	f.left = nil
	return object
}

func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.Null || value.Type == gjson.JSON && strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == ""
}

// embedded returns the object or list that a string holds, and any other value as it is.
func embedded(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(value.Str); opensJSON(text) && isJSON(text) {
		return gjson.Parse(text)
	}
	return value
}

// object builds JSON from keys and values in turn, without those that are "".
func object(pairs ...any) (built jsonutil.Object) {
	for pair := range slices.Chunk(pairs, 2) {
		var encoded json.RawMessage
		switch value := pair[1].(type) {
		case jsonutil.Object:
			encoded = value.JSON()
		case gjson.Result:
			encoded = json.RawMessage(value.Raw)
		case string:
			if value != "" {
				encoded = gjson.AppendJSONString(nil, value)
			}
		default:
			encoded = jsonutil.Must(value)
		}
		if len(encoded) > 0 {
			built = append(built, jsonutil.Member{Key: pair[0].(string), Value: encoded})
		}
	}
	return built
}

// notes name what was skipped or changed, each thing once.
type notes []string

const maxNotes = 512

func (n *notes) add(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); len(*n) < maxNotes && !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}
