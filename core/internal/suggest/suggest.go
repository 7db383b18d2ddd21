// Package suggest helps with misspelt names.
package suggest

import (
	"cmp"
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
	name = name[:min(len(name), maxCompared)]
	distances := map[string]int{}
	for _, candidate := range known {
		distances[candidate] = levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
	}
	nearest := slices.Compact(slices.SortedFunc(slices.Values(known), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], strings.Compare(a, b))
	}))
	return " Nearest: " + strings.Join(nearest[:min(3, len(nearest))], ", ") + "."
}
