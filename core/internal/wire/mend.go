package wire

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// mendArguments undoes what servers do to whole arguments, and says what that
// was. It never completes arguments that are cut off.
func mendArguments(written string) (arguments, repair string) {
	switch written = strings.TrimSpace(written); {
	case written == "" || written == "null" || written == `""`:
		return "{}", ""
	case IsJSON(written):
		if inner := gjson.Parse(written).Str; IsJSONObject(inner) {
			return strings.TrimSpace(inner), "were encoded twice"
		}
	case isShallow(written):
		if only, ok := soleObject(written); ok {
			return only, "were sent twice"
		}
	}
	return written, ""
}

// soleObject reads copies of one object, perhaps with empty ones as placeholders.
func soleObject(copies string) (only string, ok bool) {
	only = "{}"
	for decoder := json.NewDecoder(strings.NewReader(copies)); decoder.InputOffset() < int64(len(copies)); {
		var next json.RawMessage
		switch err := decoder.Decode(&next); {
		case err != nil || next[0] != '{':
			return "", false
		case string(next) == "{}":
		case only == "{}":
			only = string(next)
		case !SameJSON(only, string(next)):
			return "", false
		}
	}
	return only, true
}
