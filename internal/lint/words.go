package lint

import (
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

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }
