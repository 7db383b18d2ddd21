package lint

import (
	"math"
	"slices"
)

// plainlyAlike is the likeness from which a finding is a warning, and not a hint.
const plainlyAlike = 1.5

// likeness is above 0 for two tools with like verbs that seem to do the same job. Each nearness is
// from 0 to 1. The weights are from a logistic regression, which testdata/README.md describes.
func likeness(a, b *purpose) float64 {
	onlyVerbs := a.action == 0 && len(a.object)+len(b.object)+len(a.prefix)+len(b.prefix) == 0
	if onlyVerbs || isNounFor(a, b) || isNounFor(b, a) {
		return plainlyAlike
	}
	if a.head.nearness(b.words...)+b.head.nearness(a.words...) == 0 {
		return 0 // most pairs end here, which keeps hundreds of tools quick
	}
	score := -3.15 +
		1.2*(leastNear(stressed(a, b), b.words)+leastNear(stressed(b, a), a.words)) +
		0.8*(leastNear(a.object, b.words)+leastNear(b.object, a.words)) +
		0.9*max(a.head.nearness(b.head, b.topicHead), a.topicHead.nearness(b.head, b.topicHead)) +
		0.6*min(leastNear(a.topic, b.name), leastNear(b.topic, a.name))
	if a.action&b.action&searching != 0 { // searches overlap more often than other tools do
		score++
	}
	// Tools that start alike were probably written as a set, and any difference in their names is meant.
	if startAlike(a, b) && min(leastNear(a.object, b.name), leastNear(b.object, a.name)) < 1 {
		score -= 1.1
	}
	if score <= 0 && !startAlike(a, b) && areParaphrases(a.nouns, b.nouns) {
		return plainlyAlike / 2
	}
	return score
}

// areParaphrases compares the sums of the words' vectors, which catches run_code and execute_python.
// Among many words, the one that sets two tools apart would be lost.
func areParaphrases(a, b []word) bool {
	const mostWords, leastCosine = 5, 0.55
	product := func(these, those []word) (sum float64) {
		for _, x := range these {
			for _, y := range those {
				sum += x.cosine(y)
			}
		}
		return sum
	}
	return max(len(a), len(b)) <= mostWords && product(a, b) > leastCosine*math.Sqrt(product(a, a)*product(b, b))
}

// stressed returns the words of a name that its description bears out. A prefix
// counts only against another: send_message may be for any product.
func stressed(p, other *purpose) []word {
	const borneOut = 0.5
	words := slices.Clone(p.object)
	if len(other.prefix) > 0 {
		words = append(words, p.prefix...)
	}
	return slices.DeleteFunc(words, func(w word) bool { return len(p.summary) > 0 && w.nearness(p.summary...) < borneOut })
}

func leastNear(words, others []word) float64 {
	least := 1.0
	for _, w := range words {
		least = min(least, w.nearness(others...))
	}
	return least
}

func startAlike(a, b *purpose) bool {
	return len(a.name) > 0 && len(b.name) > 0 && a.name[0].sameStem(b.name[0])
}
