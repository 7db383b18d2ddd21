package retrieval

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// words yields a text's words in lower case. Where spaces do not mark words, every pair
// of neighbouring characters stands in for them, as does each character that can be a word alone.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.Map(fold, text) + " "
		word, previous := -1, -1 // where the open word and the last unspaced character start
		for i, r := range text {
			han := isCommonHan(r)
			inWord := han || unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
			paired := han || inWord && isUnspaced(r)
			if word >= 0 && (paired || !inWord) {
				if !yield(text[word:i]) {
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

func isBeyondASCII(r rune) bool { return r >= utf8.RuneSelf }

// maxRemembered is more words than most books have.
const maxRemembered = 1 << 16

// stemmer remembers the stems that it has made, since a text repeats its words.
type stemmer map[string]string

// term returns what a word is matched by: its English stem, without accents. The
// stem of a word in another language need not be right, only the same in a query as in a text.
func (s stemmer) term(word string) string {
	// Numbers, codes and Chinese have no stems, and are too various to remember.
	if first, _ := utf8.DecodeRuneInString(word); isCommonHan(first) || strings.ContainsFunc(word, unicode.IsDigit) && !strings.ContainsFunc(word, isBeyondASCII) {
		return word
	}
	if stem, found := s[word]; found {
		return stem
	}
	stem := withoutAccents(word)
	if strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz") == "" {
		stem = english.Stem(stem, true)
	}
	if len(s) < maxRemembered {
		s[word] = stem
	}
	return stem
}
