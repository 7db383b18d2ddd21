package retrieval

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// BM25's usual constants: how soon repeating a term stops helping, and how much
// a long passage is marked down.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

const (
	// A stop word counts for this share of its score: enough to tell "opt in" from "opt out".
	stopWordWeight = 0.05
	// A term that is in commonShare of at least manyPassages, as a column's name is, singles out none of them.
	commonShare  = 0.9
	manyPassages = 10
)

// queryTerm is one of the distinct terms of a query.
type queryTerm struct {
	text     string
	hash     uint32
	stopWord bool
	// holders counts the passages that have it.
	holders float64
}

// queryTerms takes a word in capitals, such as IT, for no stop word, unless all are in capitals.
func queryTerms(query string, stems stemmer) (terms []queryTerm) {
	written := strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) })
	hasSmallLetters := query != strings.ToUpper(query)
	for word := range words(query) {
		text := stems.term(word)
		stopWord := english.IsStopWord(word) && (len(word) == 1 || !hasSmallLetters || !slices.Contains(written, strings.ToUpper(word)))
		if at := slices.IndexFunc(terms, func(t queryTerm) bool { return t.text == text }); at >= 0 {
			terms[at].stopWord = terms[at].stopWord && stopWord
		} else {
			terms = append(terms, queryTerm{text: text, hash: hash(text), stopWord: stopWord})
		}
	}
	return terms
}

// keyTerms returns the terms of which a passage needs one to match. The others only add to its score.
func keyTerms(terms []queryTerm, passages float64) []queryTerm {
	for _, saysLittle := range []func(queryTerm) bool{
		func(t queryTerm) bool { return t.stopWord },
		func(t queryTerm) bool {
			return t.holders == 0 || passages >= manyPassages && t.holders >= commonShare*passages
		},
	} {
		if rest := slices.DeleteFunc(slices.Clone(terms), saysLittle); len(rest) > 0 {
			terms = rest
		}
	}
	return terms
}

// scoreByWords scores the passages that match by BM25. It goes by hashes, so it
// also returns a slower test that tells whether a passage really matches.
func scoreByWords(documents []*document, query string) (hits []hit, matches func(Passage) bool) {
	stems := stemmer{}
	terms := queryTerms(query, stems)
	var passages, length float64
	for _, d := range documents {
		for _, hashes := range d.hashes {
			passages, length = passages+1, length+float64(len(hashes))
			for i := range terms {
				terms[i].holders += float64(min(occurrences(hashes, terms[i].hash), 1))
			}
		}
	}

	keys := keyTerms(terms, passages)
	for _, d := range documents {
		for at, hashes := range d.hashes {
			if slices.ContainsFunc(keys, func(t queryTerm) bool { return occurrences(hashes, t.hash) > 0 }) {
				hits = append(hits, hit{&d.passages[at], bm25(terms, hashes, passages, length/passages)})
			}
		}
	}
	return hits, func(p Passage) bool { return holdsAny(p.Text, keys, stems) }
}

func bm25(terms []queryTerm, hashes []uint32, passages, meanLength float64) (score float64) {
	relativeLength := float64(len(hashes)) / meanLength
	for _, t := range terms {
		count := float64(occurrences(hashes, t.hash))
		weight := math.Log(1 + (passages-t.holders+0.5)/(t.holders+0.5))
		if t.stopWord {
			weight *= stopWordWeight
		}
		score += weight * count * (saturation + 1) / (count + saturation*(1-lengthPenalty+lengthPenalty*relativeLength))
	}
	return score
}

func holdsAny(text string, terms []queryTerm, stems stemmer) bool {
	for word := range words(text) {
		if term := stems.term(word); slices.ContainsFunc(terms, func(t queryTerm) bool { return t.text == term }) {
			return true
		}
	}
	return false
}
