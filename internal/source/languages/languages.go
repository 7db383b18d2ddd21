// Package languages lists the languages in which tools can be typed.
package languages

import (
	"fmt"
	"strconv"
	"strings"

	"loupe/internal/source"
	"loupe/internal/source/golang"
	"loupe/internal/source/python"
	"loupe/internal/source/typescript"
)

// All are the languages. The first is that of a project with no source.
var All = []*source.Language{golang.Language, python.Language, typescript.Language}

// Named returns the language that a project names.
func Named(name string) (*source.Language, error) {
	var names []string
	for _, language := range All {
		if names = append(names, strconv.Quote(language.Name)); language.Name == name || name == "" {
			return language, nil
		}
	}
	return nil, fmt.Errorf("source.language must be one of %s, not %q.", strings.Join(names, ", "), name)
}
