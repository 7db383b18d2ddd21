package lint

import (
	"slices"
	"strings"
	"unicode"
)

// wordsOf splits prose or a name in any style into lower-case words and numbers.
func wordsOf(text string) (words []string) {
	start, previous := -1, ' '
	for i, r := range text + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		turns := unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r)
		if start >= 0 && (!inWord || turns) {
			words, start = append(words, strings.ToLower(text[start:i])), -1
		}
		if previous = r; start < 0 && inWord {
			start = i
		}
	}
	return words
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	fillers = setOf("a an the of for to in on at by with from and or is are it its this that given use function tool")
	// gettingVerbs tell a model the same thing.
	gettingVerbs = setOf("get fetch find lookup look retrieve load obtain return")
)

// gist is the sorted set of a text's telling words, without their final s.
func gist(text string) (words []string) {
	for _, word := range wordsOf(text) {
		stem := strings.TrimSuffix(word, "s")
		switch {
		case fillers[word] || word == "up" && slices.Contains(words, "get"):
		case gettingVerbs[stem] || word == "fetches":
			words = append(words, "get")
		default:
			words = append(words, stem)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }
