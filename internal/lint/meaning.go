package lint

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"loupe/internal/lint/wordvectors"
)

// word is one of a name or a description. The zero value is near no other.
type word struct {
	text, stem string
	// sense is the same for synonyms.
	sense  string
	vector *wordvectors.Vector
}

func wordsIn(text string, table *wordvectors.Table) (words []word) {
	for _, text := range wordsOf(text) {
		w := word{text: text, stem: stemOf(text)}
		if w.sense = lexiconOnce().synonyms[w.stem]; w.sense == "" {
			w.sense = w.stem
		}
		w.vector = table.Vector(text, strings.TrimSuffix(text, "s"), strings.TrimSuffix(text, "es"), strings.TrimSuffix(text, "ies")+"y", w.stem, w.stem+"e")
		words = append(words, w)
	}
	return words
}

func (w word) action() action { return lexiconOnce().actions[w.stem] }

// near is the nearness from which two verbs mean the same.
const near = 0.8

// actsAs tells whether two verbs can mean the same.
func (w word) actsAs(other word) bool {
	switch {
	case slices.Contains(lexiconOnce().kin[w.stem], other.stem):
		return true
	case w.action() != 0 && other.action() != 0:
		return w.action()&other.action() != 0
	}
	return w.nearness(other) >= near
}

func (w word) isGroupedVerb() bool { return lexiconOnce().kin[w.stem] != nil }

func (w word) isFiller() bool { return english.IsStopWord(w.text) || fillers[w.text] }

func (w word) isAdverb() bool { return strings.HasSuffix(w.text, "ly") && !w.isGroupedVerb() }

func (w word) isPlural() bool {
	return strings.HasSuffix(w.text, "s") && !slices.Contains([]string{"ss", "us", "is"}, w.text[max(len(w.text)-2, 0):])
}

func (w word) sameText(other word) bool { return w.text == other.text }

func (w word) sameStem(other word) bool { return w.stem == other.stem }

// Words whose cosine is below the first are merely related, and above the second they mean the same.
const relatedCosine, synonymCosine = 0.45, 0.75

// nearness is how much the word means the same as the nearest of the others, from 0 to 1.
func (w word) nearness(others ...word) float64 {
	nearest := relatedCosine
	for _, other := range others {
		if nearest = max(nearest, w.cosine(other)); nearest >= synonymCosine {
			return 1
		}
	}
	return (nearest - relatedCosine) / (synonymCosine - relatedCosine)
}

func (w word) cosine(other word) float64 {
	if w.sense == other.sense && w.text != "" {
		return 1
	}
	return w.vector.Cosine(other.vector)
}
