package openai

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

func isJSON(text string) bool { return isShallow(text) && gjson.Valid(text) }

func isJSONObject(text string) bool { return isJSON(text) && gjson.Parse(text).IsObject() }

// sameJSON compares two texts apart from spacing and the order of keys.
func sameJSON(a, b string) bool {
	if !isJSON(a) || !isJSON(b) {
		return false
	}
	valueA, errA := jsonutil.Decode([]byte(a))
	valueB, errB := jsonutil.Decode([]byte(b))
	return errA == nil && errB == nil && reflect.DeepEqual(valueA, valueB)
}

// isBlank recognises the many ways in which servers write "nothing here".
func isBlank(value gjson.Result) bool {
	switch value.Raw {
	case "", "null", "false", "0", `""`, "{}", "[]":
		return true
	}
	return false
}

// nesting follows the brackets of JSON that arrives in pieces.
type nesting struct {
	depth                   int
	opened, quoted, escaped bool
}

func (n *nesting) scan(piece string) {
	for i := range len(piece) {
		switch c := piece[i]; {
		case n.escaped:
			n.escaped = false
		case c == '"':
			n.quoted = !n.quoted
		case n.quoted:
			n.escaped = c == '\\'
		case c == '{' || c == '[':
			n.depth, n.opened = n.depth+1, true
		case c == '}' || c == ']':
			n.depth--
		}
	}
}

func (n *nesting) closed() bool { return n.opened && n.depth == 0 }

// unquoter decodes JSON strings that are pieces of one text. Servers whose
// strings are UTF-16 may end a piece in the middle of a surrogate pair.
type unquoter struct{ held string }

func (u *unquoter) unquote(value gjson.Result) string {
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
