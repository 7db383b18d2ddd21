package gosource

import (
	"go/ast"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SnakeCase spells a Go name as models expect it: GetHTTPStatus is
// get_http_status, and roomIDs is room_ids.
func SnakeCase(name string) string {
	runes := []rune(name)
	lower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	var out strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' {
			// The last capital of a run starts a word, unless what follows only
			// inflects the run, as in IDs and IPv4.
			inflected := lower(i+1) && !lower(i+2) && (runes[i+1] == 's' || runes[i+1] == 'v')
			if !unicode.IsUpper(runes[i-1]) || lower(i+1) && !inflected {
				out.WriteByte('_')
			}
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// DocText is a doc comment without its directives, and without the name with
// which Go's convention starts it.
func DocText(doc *ast.CommentGroup, name string) string {
	text := strings.TrimSpace(doc.Text())
	rest, found := strings.CutPrefix(text, name)
	if next, _ := utf8.DecodeRuneInString(rest); !found || rest != "" && !unicode.IsSpace(next) && next != ':' {
		return text
	}
	rest = strings.TrimLeft(rest, " \t:-–—")
	first, size := utf8.DecodeRuneInString(rest)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + rest[size:]
}

func oneLine(comments ...*ast.CommentGroup) string {
	var words []string
	for _, comment := range comments {
		words = append(words, strings.Fields(comment.Text())...)
	}
	return strings.Join(words, " ")
}
