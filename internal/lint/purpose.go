package lint

import (
	"regexp"
	"slices"
	"strings"

	"loupe/internal/lint/wordvectors"
)

// maxSummaryBytes bounds the work for a description with no full stop.
const maxSummaryBytes = 240

// quantity is how many things a tool deals with. A search may find any number.
type quantity int

const (
	anyNumber quantity = iota
	one
	many
)

// purpose is what a tool does to what, as its name and the first sentence of its description say.
type purpose struct {
	*Tool
	// words are those of the name, and then those of the summary.
	words, name, summary []word

	// lead is the first telling word of the summary, which is usually a verb too.
	verb, lead word
	// action is 0 for a verb with a meaning of its own, such as "refund".
	action action
	// prefix is what the name has before a verb in its middle: usually a product.
	prefix []word
	// object is the rest of the name, and head is its main noun: "orders" in list_open_orders_by_user.
	object   []word
	head     word
	quantity quantity
	// topic is what the summary's verb acts on: "open orders" in "Lists the open orders of a user".
	topic     []word
	topicHead word
	// nouns are the telling words of name and summary, apart from the verbs.
	nouns []word
}

func purposeOf(t *Tool, table *wordvectors.Table) purpose {
	p := purpose{Tool: t, name: wordsIn(t.Name, table), summary: wordsIn(firstSentence(t.Description), table)}
	p.words = slices.Concat(p.name, p.summary)
	rest, at := p.name, p.findVerb()
	if at >= 0 {
		rest = slices.Concat(p.name[:at], p.name[at+1:])
		if after := p.name[at+1:]; len(telling(after)) > 0 {
			p.prefix, rest = telling(p.name[:at]), after
		}
	}
	p.action, p.object = p.verb.action(), telling(rest)
	p.nouns = slices.DeleteFunc(telling(p.words), func(w word) bool { return w.sameStem(p.verb) || w.sameStem(p.lead) })
	if p.action&p.lead.action() != 0 { // get_news, which "finds articles", searches too
		p.action |= p.lead.action() & searching
	}
	if len(p.summary) > 0 {
		p.topic = telling(beforePreposition(p.summary[1:]))
	}
	if len(p.topic) > 0 {
		p.topicHead = p.topic[len(p.topic)-1]
	}
	rest = beforePreposition(rest)
	if nouns := telling(rest); len(nouns) > 0 {
		p.head = nouns[len(nouns)-1]
		// A noun before the verb is a heading, as in devices.get, and may be plural for one thing.
		p.quantity = p.quantityOf(p.head.isPlural() && !rest[len(rest)-1].isFiller() && at < len(p.name)-1)
	} else {
		p.head = p.topicHead
	}
	return p
}

// beforePreposition cuts the words at the first preposition that follows a telling word.
func beforePreposition(words []word) []word {
	told := false
	for i, w := range words {
		if told && prepositions[w.text] {
			return words[:i]
		}
		told = told || !w.isFiller()
	}
	return words
}

// product is the prefix, if that is no English word.
func (p *purpose) product() string {
	if len(p.prefix) == 0 || p.prefix[0].vector != nil {
		return ""
	}
	return p.prefix[0].text
}

// preamble is how a description may start before it comes to its verb.
var preamble = regexp.MustCompile(`(?i)^(use this( tool)?|this (tool|endpoint|function)|a tool|tool|useful)( (to|for|that|when|you|need|want|can|will|allows))* `)

func firstSentence(description string) string {
	sentence, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	sentence, _, _ = strings.Cut(sentence, ". ")
	sentence = sentence[len(preamble.FindString(sentence)):]
	return sentence[:min(len(sentence), maxSummaryBytes)]
}

func telling(words []word) []word { return slices.DeleteFunc(slices.Clone(words), word.isFiller) }

// findVerb sets the verb, and returns its place in the name, or -1 if only the description has one.
func (p *purpose) findVerb() int {
	if said := slices.DeleteFunc(telling(p.summary), word.isAdverb); len(said) > 0 {
		p.lead = said[0]
	}
	at := slices.IndexFunc(p.name, func(w word) bool {
		inflected := w.isPlural() || strings.HasSuffix(w.text, "ed") || strings.HasSuffix(w.text, "ing")
		return w.action() != 0 && !nounsToo[w.text] && !inflected
	})
	switch {
	case at >= 0 || len(p.name) == 0:
	case p.opensWithNoun():
	case p.name[0].action() != 0, p.name[0].isGroupedVerb() && len(p.name) > 1:
		at = 0
	case slices.ContainsFunc(p.name, p.lead.sameStem):
		at = slices.IndexFunc(p.name, p.lead.sameStem)
	case p.lead.action() == 0 && len(p.name) > 1 && p.name[0].vector != nil:
		at = 0
	}
	if p.verb = p.lead; at >= 0 {
		p.verb = p.name[at]
	}
	return at
}

// opensWithNoun holds for store_hours and order_details, whose first words could be verbs, if their descriptions only get something.
func (p *purpose) opensWithNoun() bool {
	first := p.name[0]
	return p.lead.action()&getting != 0 && p.lead.text != "give" && first.action()&getting == 0 && (first.action() != 0 || first.isGroupedVerb())
}

func (p *purpose) quantityOf(plural bool) quantity {
	const leadingWords = 4
	switch {
	case p.action&searching != 0:
		return anyNumber
	case plural || slices.ContainsFunc(p.words[:min(len(p.words), len(p.name)+leadingWords)], func(w word) bool { return manyWords[w.text] }):
		return many
	}
	return one
}
