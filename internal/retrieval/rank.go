package retrieval

import (
	"math"
	"slices"
)

// BM25's usual constants: how soon repeating a term stops helping, and how much
// a long passage is marked down.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

// rankByWords scores the passages that share a term with the query by BM25.
func rankByWords(best *ranking, documents []*document, query string) {
	wanted := slices.Compact(slices.Sorted(terms(query)))
	wantedHashes := make([]uint32, len(wanted))
	for i, term := range wanted {
		wantedHashes[i] = hash(term)
	}
	var passages, length float64
	holders := make([]float64, len(wanted))
	for _, d := range documents {
		for _, hashes := range d.hashes {
			passages, length = passages+1, length+float64(len(hashes))
			for i, term := range wantedHashes {
				holders[i] += float64(min(occurrences(hashes, term), 1))
			}
		}
	}

	for _, d := range documents {
		for at, passage := range d.passages {
			passage.Score = 0
			relativeLength := float64(len(d.hashes[at])) * passages / length
			for i, term := range wantedHashes {
				if count := float64(occurrences(d.hashes[at], term)); count > 0 {
					rarity := math.Log(1 + (passages-holders[i]+0.5)/(holders[i]+0.5))
					passage.Score += rarity * count * (saturation + 1) / (count + saturation*(1-lengthPenalty+lengthPenalty*relativeLength))
				}
			}
			if passage.Score > 0 && best.admits(passage.Score) && holdsAny(passage.Text, wanted) {
				best.add(passage)
			}
		}
	}
}

// holdsAny keeps out a passage that only shares a hash with the query.
func holdsAny(text string, wanted []string) bool {
	for term := range terms(text) {
		if slices.Contains(wanted, term) {
			return true
		}
	}
	return false
}

// ranking keeps the highest scoring passages, best first. Equals keep their order.
type ranking struct {
	limit    int
	passages []Passage
}

func (r *ranking) admits(score float64) bool {
	return len(r.passages) < r.limit || score > r.passages[r.limit-1].Score
}

func (r *ranking) add(passage Passage) {
	at := len(r.passages)
	for at > 0 && r.passages[at-1].Score < passage.Score {
		at--
	}
	r.passages = slices.Insert(r.passages, at, passage)
	r.passages = r.passages[:min(len(r.passages), r.limit)]
}
