package knowledge

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"loupe/core/chat"
)

// document is one text, ready to be ranked together with any others.
type document struct {
	passages []Passage
	// lengths counts the terms of each passage, and postings says where each term occurs.
	lengths  []int
	postings map[string][]posting
	// vectors holds, by model, those of as many passages as have been embedded.
	vectors map[chat.ModelInfo][][]float32
}

type posting struct{ passage, count int32 }

func newDocument(source, text string) *document {
	d := &document{passages: split(source, text), postings: map[string][]posting{}, vectors: map[chat.ModelInfo][][]float32{}}
	d.lengths = make([]int, len(d.passages))
	for i, passage := range d.passages {
		for term := range terms(passage.Text) {
			d.lengths[i]++
			if list := d.postings[term]; list != nil && list[len(list)-1].passage == int32(i) {
				list[len(list)-1].count++
			} else {
				// A copy, or the key would keep the passage's folded text alive.
				d.postings[strings.Clone(term)] = append(list, posting{int32(i), 1})
			}
		}
	}
	return d
}

// BM25's usual constants: how soon repeating a term stops helping, and how much
// a long passage is marked down.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

// scoreByWords returns the passages that share a term with the query, scored by BM25.
func scoreByWords(documents []*document, query string) []Passage {
	var passages, length float64
	for _, d := range documents {
		passages += float64(len(d.passages))
		for _, count := range d.lengths {
			length += float64(count)
		}
	}
	wanted := slices.Compact(slices.Sorted(terms(query)))
	rarity := make([]float64, len(wanted))
	for i, term := range wanted {
		holders := 0.0
		for _, d := range documents {
			holders += float64(len(d.postings[term]))
		}
		rarity[i] = math.Log(1 + (passages-holders+0.5)/(holders+0.5))
	}

	var scored []Passage
	for _, d := range documents {
		scores := make([]float64, len(d.passages))
		for i, term := range wanted {
			for _, at := range d.postings[term] {
				count, relativeLength := float64(at.count), float64(d.lengths[at.passage])*passages/length
				scores[at.passage] += rarity[i] * count * (saturation + 1) / (count + saturation*(1-lengthPenalty+lengthPenalty*relativeLength))
			}
		}
		for i, passage := range d.passages {
			if passage.Score = scores[i]; passage.Score > 0 {
				scored = append(scored, passage)
			}
		}
	}
	return scored
}

// best returns the highest scoring passages, never nil. Equals keep their order.
func best(scored []Passage, limit int) []Passage {
	slices.SortStableFunc(scored, func(a, b Passage) int { return cmp.Compare(b.Score, a.Score) })
	return append([]Passage{}, scored[:min(limit, len(scored))]...)
}
