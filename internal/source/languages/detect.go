package languages

import (
	"regexp"
	"slices"

	"loupe/internal/source"
	"loupe/internal/source/golang"
	"loupe/internal/source/python"
	"loupe/internal/source/typescript"
)

// signs match the lines that only one language has.
var signs = map[*source.Language]*regexp.Regexp{
	golang.Language: regexp.MustCompile(`(?m)^\s*(package \w+\s*$|func (\(.*\) )?\w+[(\[]|import (\(|(\w+ )?"[^"]*"\s*$)|type \w+ (struct|interface) ?\{)`),
	python.Language: regexp.MustCompile(`(?m)^\s*((async +)?def \w+ *[(\[]|class \w+(\(.*\))?:\s*$|from [\w.]+ import |import [\w.]+( as \w+|(, *[\w.]+)*)\s*$|if __name__ )`),
	typescript.Language: regexp.MustCompile(`(?m)^\s*(export (default |async |function|const |interface |type |enum |class |\{)|(async +)?function\*? +[\w$]+ *[(<]|` +
		`(import .*|\}) from ["']|import ["'].*;|interface \w+.*\{|(const|let) .*(=>|= *(await|new) |\brequire\(|;\s*$)|console\.\w+\()`),
}

// Detected is what code is written in. Each is absent if the code does not show it.
type Detected struct {
	Language  string `json:"language,omitempty"`
	Framework string `json:"framework,omitempty"`
}

// Detect picks the language of which code has the most signs, and the first of its frameworks that code imports.
func Detect(code string) (found Detected) {
	most := 0
	for _, language := range All {
		count := len(signs[language].FindAllStringIndex(code, -1))
		if count <= most {
			continue
		}
		most, found = count, Detected{Language: language.Name}
		if at := slices.IndexFunc(language.Frameworks, func(f source.Framework) bool { return f.Imports.MatchString(code) }); at >= 0 {
			found.Framework = language.Frameworks[at].ID
		}
	}
	return found
}
