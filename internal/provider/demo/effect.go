package demo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// effect is what a tool's words tell of it.
type effect int

const (
	reads effect = iota
	unknown
	changes
)

// nounOrVerb is a verb in order_pizza, and a noun in order_status, cancel_order and "Order A1".
const nounOrVerb = "order"

var (
	readingVerbs = stemSet(`get find look lookup search list read fetch check show track count calculate compute convert describe
		report tell give say return retrieve view query locate compare summarize summarise translate explain estimate validate
		recall scrape crawl extract analyze analyse delegate ask think`)
	readingNouns  = stemSet(`status info information details history search count lookup policy weather forecast price time hours balance`)
	changingVerbs = stemSet(`abort activate add append apply approve archive assign ban block book buy cancel change charge clear close
		commit confirm create deactivate decline delete deploy destroy disable discard drop edit email empty enable erase execute exec
		forget format grant insert install invite issue kill launch lock mark merge modify move notify overwrite pay place post
		publish purchase purge push put reboot refund register reject remember remove rename reorder repeat replace reschedule reserve
		reset restart restore revert revoke rm rollback run save schedule sell send set ship shut shutdown start stop store submit
		subscribe suspend terminate toggle transfer truncate turn uninstall unlock unsubscribe update upgrade upload void wipe withdraw write`)
	// anyObject are the words in a name that say nothing of what a tool acts on.
	anyObject = stemSet(`item entry record thing`)

	camelCase  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	arithmetic = regexp.MustCompile(`(?i)^add\s*$|^add(_\w+)?\s.*\b(numbers|integers|sum)\b`)
	// leadUp is all that may stand before the verb of a request.
	leadUp = regexp.MustCompile(`(?i)^\s*((please|now|also|just|first|next|then|and|ok|okay|kindly|go ahead|let'?s|help me|` +
		`(can|could|would|will) you|(i|we)('d| would)? (want|need|like)( you)? (to|an?))\b[\s,]*)*`)
	hedge    = regexp.MustCompile(`(?i)n['’]t\b|\b(no|not|never|dont|cannot|if|unless|except|keep|without|instead|maybe|policy|status)\b`)
	question = regexp.MustCompile(`(?i)^\W*(how|what|when|where|which|who|why|is|are|was|were|has|have|did|does|do|can|could|may|should|would|will)\b`)
)

func stemSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[stem(word)] = true
	}
	return set
}

// stemList returns the stems of all the words of a name or text, in order, and then an empty one.
func stemList(text string) []string {
	words := wordPattern.FindAllString(strings.ToLower(camelCase.ReplaceAllString(text, "$1 $2")), -1)
	for i, word := range words {
		words[i] = stem(word)
	}
	return append(words, "")
}

func isChanging(word string) bool { return changingVerbs[word] }

func effectOf(tool gjson.Result) effect {
	name, description := stemList(tool.Get("name").Str), stemList(tool.Get("description").Str)
	for _, words := range [][]string{name, description} {
		for i, word := range words[1:] {
			if (words[i] == "and" || words[i] == "or") && isChanging(word) { // as in find_and_delete
				return changes
			}
		}
	}
	acts := slices.ContainsFunc(name, isChanging)
	switch {
	case arithmetic.MatchString(tool.Get("name").Str + " " + tool.Get("description").Str):
		return reads
	case isChanging(description[0]) && !slices.Contains(description, "search"):
		return changes
	case readingVerbs[name[0]], !acts && (readingVerbs[description[0]] || readingNouns[name[max(0, len(name)-2)]]):
		return reads
	case acts, name[0] == nounOrVerb, slices.ContainsFunc(description, isChanging):
		return changes
	}
	return unknown
}

// mayChoose says whether a clause of a sentence is reason enough to call a tool with which it shares a word.
func mayChoose(tool gjson.Result, clause, sentence string) bool {
	name, description := stemList(tool.Get("name").Str), stemList(tool.Get("description").Str)
	switch said := stems(clause); effectOf(tool) {
	case reads:
		return true
	case unknown:
		return said[name[0]] || said[description[0]]
	}
	if hedge.MatchString(sentence) || question.MatchString(leadUp.ReplaceAllString(sentence, "")) {
		return false
	}
	verbs := slices.DeleteFunc(slices.Clone(name[1:]), func(word string) bool { return !isChanging(word) })
	verbs = append(verbs, name[0], description[0])
	return slices.ContainsFunc(strings.Split(clause, ","), func(part string) bool {
		verb, rest, _ := strings.Cut(leadUp.ReplaceAllString(part, ""), " ")
		verb = strings.ToLower(strings.TrimRight(verb, ".!?:"))
		isCommand := verb != "" && !readingVerbs[stem(verb)] && !strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "ing") && slices.Contains(verbs, stem(verb))
		return isCommand && suitsObject(tool, stem(verb), rest)
	})
}

// suitsObject keeps "Cancel my subscription" from cancel_order: the rest has a word of the tool's, or only values.
func suitsObject(tool gjson.Result, verb, rest string) bool {
	name, other := wordsOf(tool)
	delete(name, verb)
	said := stems(valuePattern.ReplaceAllString(rest, " "))
	for word := range stems(rest) {
		if name[word] || other[word] {
			return true
		}
	}
	for word := range name {
		if !anyObject[word] && (len(said) > 0 || verb == nounOrVerb) {
			return false
		}
	}
	return true
}

// changesSubject finds a clause that does not go on with the request before it, as "and what of B2?" does not.
func changesSubject(clause string) bool {
	clause = leadUp.ReplaceAllString(clause, "")
	first := stemList(clause)[0]
	return question.MatchString(clause) || hedge.MatchString(clause) || readingVerbs[first] || isChanging(first)
}
