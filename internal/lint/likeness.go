package lint

import (
	"fmt"
	"slices"
	"strings"

	"loupe/internal/diag"
)

const (
	// Descriptions are alike if they share this much of the words that either has.
	alikeShare = 0.8
	// A description is compared with only the latest few that have each of its
	// words, which keeps the work linear. A telling word is in few, so little is missed.
	comparedPerWord = 8
)

// likenesses holds the tools seen so far.
type likenesses struct {
	byName map[string]string
	byWord map[string][]*described
}

type described struct {
	name string
	gist []string
	// direction is its name from any "to" on, which tells a conversion from its reverse.
	direction string
}

func newLikenesses() likenesses { return likenesses{map[string]string{}, map[string][]*described{}} }

// checkLikeness compares the tool with the earlier ones, and joins them.
func (c *checker) checkLikeness(earlier likenesses) {
	d := &described{name: c.Name, gist: gist(c.Description)}
	if words := wordsOf(c.Name); slices.Contains(words, "to") {
		d.direction = strings.Join(words[slices.Index(words, "to"):], " ")
	}
	sameText, sameName := earlier.addDescription(d), earlier.addName(d)
	switch {
	case sameText != "":
		c.report("look-alike", diag.Warning, "/description", fmt.Sprintf("%s is described almost as %s is, so a model may take one for the other.", c.Name, sameText),
			"Say in each description when to use it and not the other, or offer only one.")
	case sameName != "" && !strings.Contains(c.Description, sameName):
		c.report("look-alike", diag.Warning, "/name", fmt.Sprintf("The names %s and %s say the same thing, so a model may take one for the other.", c.Name, sameName),
			"Put what sets them apart in their names, or offer only one.")
	}
}

// addName returns an earlier name with the same words, not counting a version such as 2 or v2.
func (l likenesses) addName(d *described) string {
	words := slices.DeleteFunc(gist(d.name), func(word string) bool { return word == "v" || len(word) == 1 && isNumber(word) })
	key := strings.Join(words, " ") + d.direction
	twin, seen := l.byName[key]
	if !seen && key != "" {
		l.byName[key] = d.name
	}
	return twin
}

// addDescription returns the name of the earlier tool that is described most alike, if any is.
func (l likenesses) addDescription(d *described) (twin string) {
	best, compared := 0.0, map[*described]bool{}
	for _, word := range d.gist {
		others := l.byWord[word]
		for _, other := range others[max(0, len(others)-comparedPerWord):] {
			if compared[other] || other.direction != d.direction {
				continue
			}
			compared[other] = true
			if share := shared(d.gist, other.gist); share >= alikeShare && share > best {
				twin, best = other.name, share
			}
		}
		l.byWord[word] = append(others, d)
	}
	return twin
}

// shared is the Jaccard index of two sorted sets.
func shared(a, b []string) float64 {
	both := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			both++
		}
	}
	return float64(both) / float64(len(a)+len(b)-both)
}
