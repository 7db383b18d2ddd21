package retrieval

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// terms yields what a text is matched by: its words, in lower case and without
// a plural ending. Where spaces do not mark words, every pair of neighbouring
// characters stands in for them, as does each character that can be a word alone.
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.Map(fold, text) + " "
		word, previous := -1, -1 // where the open word and the last unspaced character start
		for i, r := range text {
			han := isCommonHan(r)
			inWord := han || unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
			paired := han || inWord && isUnspaced(r)
			if word >= 0 && (paired || !inWord) {
				if !yield(singular(text[word:i])) {
					return
				}
				word = -1
			}
			if !paired {
				if previous = -1; inWord && word < 0 {
					word = i
				}
				continue
			}
			end := i + utf8.RuneLen(r)
			if previous >= 0 && !yield(text[previous:end]) || (han || unicode.In(r, unicode.Han, unicode.Hangul)) && !yield(text[i:end]) {
				return
			}
			previous = i
		}
	}
}

// isCommonHan spares most of a Chinese text the search of Unicode's tables.
func isCommonHan(r rune) bool { return r >= 0x4E00 && r <= 0x9FFF }

// isUnspaced includes Korean, which joins particles to its words.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// fold lowers the case, and narrows the full-width letters and digits of East Asian text.
func fold(r rune) rune {
	switch {
	case isCommonHan(r):
		return r
	case r >= '！' && r <= '～':
		r -= '！' - '!'
	}
	return unicode.ToLower(r)
}

// singular drops an English plural ending. It need not be right, only the same
// for a query as for a text.
func singular(word string) string {
	switch {
	case len(word) <= 3 || strings.HasSuffix(word, "ss"):
		return word
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	}
	return strings.TrimSuffix(word, "s")
}
