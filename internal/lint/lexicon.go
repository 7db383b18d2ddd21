package lint

import (
	"slices"
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"

	"loupe/internal/lint/wordvectors"
)

// Word vectors put "create" as near to "delete" as to "add", and know little of
// programs. These lists tell the look-alike rule what the vectors cannot.

// action is a set of the things that a common verb can mean.
type action uint

const (
	getting action = 1 << iota
	listing
	searching
	creating
	appending
	updating
	deleting
	stopping
	running
	sending
)

type lexicon struct {
	// actions and synonyms are by stem. A synonym has the stem of its group's first word.
	actions  map[string]action
	synonyms map[string]string
}

var lexiconOnce = sync.OnceValue(func() lexicon {
	l := lexicon{map[string]action{}, map[string]string{}}
	const getters = "get fetch retrieve load obtain return read show view display describe inspect check tell give report track download take capture browse provide "
	for meaning, verbs := range map[action]string{
		getting:   getters + "find lookup look open calculate compute",
		listing:   getters + "list enumerate",
		searching: "search find lookup look query",
		creating:  "create add make generate insert register open issue place book schedule reserve set submit save store write post",
		appending: "append add insert",
		updating:  "update edit modify change set replace switch write save rename",
		deleting:  "delete remove erase drop destroy purge clear",
		stopping:  "stop cancel abort terminate kill close halt end resolve",
		running:   "run exec execute perform start launch trigger invoke evaluate calculate compute query",
		sending:   "send post deliver publish submit transfer notify",
	} {
		for verb := range strings.FieldsSeq(verbs) {
			l.actions[stemOf(verb)] |= meaning
		}
	}
	for group := range strings.SplitSeq(`doc document documentation, dir directory folder, task todo, note memo, price quote cost,
		money fund, package parcel shipment, booking reservation, customer client, item product, ticket issue bug,
		meeting appointment event, track status, email mail, stock inventory, web internet, page webpage website url,
		verify validate, convert exchange, extract scrape, reset recover, route direction, employee staff, song music, news headline, repo repository, db database,
		config configuration setting, stat statistics metric analytics, crypto cryptocurrency coin, history historical, image picture photo,
		app application, env environment, auth authentication, kubernetes kube, cart basket, invoice bill`, ",") {
		words := strings.Fields(group)
		for _, synonym := range words {
			l.synonyms[stemOf(synonym)] = stemOf(words[0])
		}
	}
	return l
})

// facetWords add nothing to a name, unless the other name has another of them.
const facetWords = "text content contents attribute attributes name names metadata"

var (
	facets  = setOf(facetWords)
	fillers = setOf(`given use used uses using function tool info information detail details detailed data id ids specific specified
		existing new current available optional optionally single provided full including simple profile advanced basic lite
		optimized enhanced general comprehensive overview mcp api ` + facetWords)
	// nounsToo are taken for a name's verb only if it has no other.
	nounsToo     = setOf("open issue place book schedule post report track store query run end transfer")
	prepositions = setOf("by for from in of with on at to using via")
	manyWords    = setOf("all list batch bulk multiple")
	opposites    = setOf(`start/stop open/close buy/sell to/from deposit/withdraw approve/reject accept/decline allow/block grant/revoke
		pause/resume archive/restore push/pull show/hide read/write read/info read/metadata send/receive purchase/sales join/leave win/lose credit/debit lend/borrow
		on/off in/out up/down into/over into/out out/over left/right before/after first/last next/previous min/max minimum/maximum
		oldest/newest highest/lowest arrival/departure local/global public/private single/multi add/subtract multiply/divide`)
	// Two words that differ only by one of these are opposites, as "lock" and "unlock" or "upload" and "download" are.
	reversingPrefixes = strings.Fields("un dis de en in im ex non up down out")
	reversingSuffixes = strings.Fields("in out")
)

func stemOf(text string) string { return english.Stem(text, true) }

func areOpposite(a, b string) bool {
	return opposites[a+"/"+b] || opposites[b+"/"+a] || a != b && unreversed(a) == unreversed(b)
}

func unreversed(text string) string {
	const shortestRoot = 3
	for _, suffix := range reversingSuffixes {
		if root, found := strings.CutSuffix(text, suffix); found && len(root) >= shortestRoot {
			return root
		}
	}
	for _, prefix := range reversingPrefixes {
		if root, found := strings.CutPrefix(text, prefix); found && len(root) >= shortestRoot {
			return root
		}
	}
	return text
}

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

func (w word) isFiller() bool { return english.IsStopWord(w.text) || fillers[w.text] }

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
		if w.sense == other.sense && w.text != "" {
			return 1
		}
		nearest = max(nearest, w.vector.Cosine(other.vector))
	}
	return min((nearest-relatedCosine)/(synonymCosine-relatedCosine), 1)
}
