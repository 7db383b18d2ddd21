// Package suggest helps with misspelt names.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared bounds the work for a name of any length.
const maxCompared = 100

// Nearest returns a sentence, with a leading space, that offers up to three of
// the known names closest to name. It is empty if none is known.
func Nearest(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	nearest := byDistance(name, known)
	return " Nearest: " + strings.Join(nearest[:min(3, len(nearest))], ", ") + "."
}

// UnknownError is a name that stands where only a known one may.
type UnknownError struct {
	// Meant is the known name of which Name looks like a misspelling, if there is one.
	Name, Meant string
	Message     string
}

// Unknown returns an [UnknownError] whose text is the formatted sentence, and then the nearest names.
func Unknown(name string, known []string, format string, args ...any) error {
	unknown := &UnknownError{Name: name, Message: fmt.Sprintf(format, args...) + Nearest(name, known)}
	if nearest := byDistance(name, known); nearest != nil && distance(name, nearest[0]) <= max(len(name)/3, 2) {
		unknown.Meant = nearest[0]
	}
	return unknown
}

func (e *UnknownError) Error() string { return e.Message }

func byDistance(name string, known []string) []string {
	distances := map[string]int{}
	for _, candidate := range known {
		distances[candidate] = distance(name, candidate)
	}
	return slices.Compact(slices.SortedFunc(slices.Values(known), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], strings.Compare(a, b))
	}))
}

func distance(name, candidate string) int {
	return levenshtein.ComputeDistance(strings.ToLower(name[:min(len(name), maxCompared)]), strings.ToLower(candidate))
}
