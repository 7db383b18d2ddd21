package demo

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

var (
	wordPattern     = regexp.MustCompile(`[\pL\pN]+`)
	operatorPattern = regexp.MustCompile(`\d\s*([+*×÷/^]|\s-)\s*-?\d`)
)

var stopWords = strings.Fields(`a an the is are was be to of in on at for from with by and or it its this that these i me my you your we our
	what when where who which how why will would can could should do does did please tell give show get much many s as if about there`)

// synonyms lets the usual words for arithmetic meet.
var synonyms = map[string]string{
	"+": "add", "plus": "add", "sum": "add", "-": "subtract", "minus": "subtract",
	"*": "multiply", "×": "multiply", "times": "multiply", "product": "multiply", "/": "divide", "÷": "divide", "^": "power",
}

// stems returns the telling words of a text, without their endings.
func stems(text string) map[string]bool {
	words := wordPattern.FindAllString(strings.ToLower(text), -1)
	for _, match := range operatorPattern.FindAllStringSubmatch(text, -1) {
		words = append(words, strings.TrimSpace(match[1]))
	}
	set := map[string]bool{}
	for _, word := range words {
		switch runes := []rune(word); {
		case slices.Contains(stopWords, word), unicode.IsDigit(runes[0]):
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }): // written without spaces
			for i := 1; i < len(runes); i++ {
				set[string(runes[i-1:i+1])] = true
			}
		default:
			set[stem(word)] = true
		}
	}
	return set
}

func stem(word string) string {
	if synonym, ok := synonyms[word]; ok {
		word = synonym
	}
	return english.Stem(word, true)
}
