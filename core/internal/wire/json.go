package wire

import (
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// maxJSONDepth keeps readers that recurse within a browser's small stack.
const maxJSONDepth = 200

func isShallow(text string) bool {
	return len(text) <= maxJSONDepth || jsonutil.Depth(text) <= maxJSONDepth
}

// IsJSON says whether text is JSON that is safe to read.
func IsJSON(text string) bool { return isShallow(text) && gjson.Valid(text) }

// IsJSONObject is IsJSON for an object.
func IsJSONObject(text string) bool { return IsJSON(text) && gjson.Parse(text).IsObject() }

// SameJSON compares two texts apart from spacing and the order of keys.
func SameJSON(a, b string) bool {
	if !IsJSON(a) || !IsJSON(b) {
		return false
	}
	valueA, errA := jsonutil.Decode([]byte(a))
	valueB, errB := jsonutil.Decode([]byte(b))
	return errA == nil && errB == nil && reflect.DeepEqual(valueA, valueB)
}

// Count reads a number of tokens, or 0.
func Count(usage gjson.Result, path string) int { return int(max(0, usage.Get(path).Int())) }

// IsBlank recognises the many ways in which servers write "nothing here".
func IsBlank(value gjson.Result) bool {
	switch value.Raw {
	case "", "null", "false", "0", `""`, "{}", "[]":
		return true
	}
	return false
}

// Unquoter decodes JSON strings that are pieces of one text. Servers whose
// strings are UTF-16 may end a piece in the middle of a surrogate pair.
type Unquoter struct{ held string }

// Unquote returns the text of the next piece, but for half a pair at its end.
func (u *Unquoter) Unquote(value gjson.Result) string {
	if value.Type != gjson.String || u.held == "" && !strings.HasSuffix(value.Str, "\uFFFD") {
		return value.Str
	}
	body := u.held + value.Raw[1:len(value.Raw)-1]
	u.held = ""
	if at := len(body) - len(`\ud800`); at >= 0 && isHighSurrogate(body[at:]) && (at-len(strings.TrimRight(body[:at], `\`)))%2 == 0 {
		body, u.held = body[:at], body[at:]
	}
	return gjson.Parse(`"` + body + `"`).Str
}

func isHighSurrogate(escape string) bool {
	escape = strings.ToLower(escape)
	return escape >= `\ud800` && escape <= `\udbff`
}
