package lint

import (
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// resolves reports whether a reference leads to a part of the schema itself. One by an anchor or an id is taken to.
func resolves(reference string, parameters []byte) bool {
	pointer, isPointer := strings.CutPrefix(reference, "#/")
	if !isPointer {
		return reference[0] == '#' || strings.Contains(string(parameters), `"$id"`)
	}
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	at := gjson.ParseBytes(parameters)
	for key := range strings.SplitSeq(pointer, "/") {
		at = at.Get(gjson.Escape(strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")))
	}
	return at.Exists()
}

// recurs reports whether following a node's reference can lead back to it.
func (s *subject) recurs(n node) bool {
	seen := map[string]bool{}
	var leadsBack func(reference string) bool
	leadsBack = func(reference string) bool {
		pointer, isLocal := strings.CutPrefix(reference, "#")
		if !isLocal || seen[pointer] {
			return false
		}
		seen[pointer] = true
		for _, inner := range s.references {
			if rest, within := strings.CutPrefix(inner.pointer[len(rootPointer):], pointer); within && (rest == "" || rest[0] == '/') && (inner.pointer == n.pointer || leadsBack(inner.get("$ref").Str)) {
				return true
			}
		}
		return false
	}
	return leadsBack(n.get("$ref").Str)
}
