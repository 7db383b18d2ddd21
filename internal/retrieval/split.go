package retrieval

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A passage is long enough to answer from and short enough for any embedding model.
const (
	minPassageBytes = 200
	maxPassageBytes = 1200
)

// split cuts a passage into ones that together hold all of it but white space.
// One with a place, such as a row of a table, stays whole if it fits.
func split(whole Passage) []Passage {
	var passages []Passage
	for text, line := whole.Text, whole.Line; ; {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		if rest == "" {
			return passages
		}
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		end := len(rest)
		if whole.Place == "" || len(whole.Text) > maxPassageBytes {
			end = passageEnd(rest)
		}
		piece := whole
		piece.Text = strings.TrimRightFunc(rest[:end], unicode.IsSpace)
		if whole.Line > 0 {
			piece.Line = line
		}
		passages = append(passages, piece)
		line += strings.Count(piece.Text, "\n")
		text = rest[len(piece.Text):]
	}
}

// passageEnd is the end of the first paragraph that makes a long enough passage.
// Failing that, it is the last end of a line, sentence or word that fits.
func passageEnd(text string) int {
	if len(text) <= minPassageBytes {
		return len(text)
	}
	window := text[minPassageBytes:min(len(text), maxPassageBytes)]
	for _, blankLine := range []string{"\n\n", "\n\r\n"} {
		if i := strings.Index(window, blankLine); i >= 0 {
			return minPassageBytes + i
		}
	}
	if len(text) <= maxPassageBytes {
		return len(text)
	}
	for _, boundary := range []string{"\n", ". ", "。", " ", "，"} {
		if i := strings.LastIndex(window, boundary); i >= 0 {
			return minPassageBytes + i + len(boundary)
		}
	}
	end := maxPassageBytes
	for end > maxPassageBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
