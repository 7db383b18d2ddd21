package lint

import (
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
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
	// All are by stem. A synonym has the stem of its group's first word, and kin are the verbs that share a group with one.
	actions  map[string]action
	kin      map[string][]string
	synonyms map[string]string
}

// verbGroups can each mean one thing. They are not actions, because such a word is often a name's noun.
const verbGroups = `
	approve accept confirm authorize grant, reject decline deny refuse, block ban bar, pause suspend freeze snooze,
	resume continue reactivate, copy duplicate clone, move relocate reschedule postpone, validate verify check,
	convert exchange transform translate, compress zip pack, unzip unpack decompress extract, upload store save put,
	export download dump, assign allocate delegate, reset recover, reset change, restart reboot, enable activate,
	disable deactivate, login authenticate signin, buy purchase order checkout place, pay settle, charge bill collect,
	reply respond answer, complete finish resolve, merge combine concatenate, sort rank, count tally,
	summarize condense shorten, deploy release publish, apply redeem, refund reimburse repay, notify alert inform,
	fix repair, analyze examine assess, recommend suggest, estimate calculate compute get, predict forecast, attach link,
	tag label, roll throw toss, subscribe follow enroll, restore recover revert rollback undo, scrape crawl extract fetch,
	escalate transfer forward, rent hire, cancel revoke, cancel delete, generate draw, create file raise log record report,
	add put, turn switch toggle, increase raise increment, decrease lower reduce decrement, plan get, ship dispatch,
	play stream, mute silence, define explain, email mail send, message text send`

// synonymGroups always mean one thing, so a word may be in only one.
const synonymGroups = `
	doc document documentation, dir directory folder, task todo job, note memo, price quote cost, money fund,
	package parcel shipment, booking reservation, customer client, item product, ticket issue bug,
	meeting appointment event, track status, email mail, stock inventory, web internet, page webpage website url,
	verify validate, convert exchange, extract scrape, reset recover, route direction, employee staff, song music,
	news headline, repo repository, db database, config configuration setting, stat statistics metric analytics,
	crypto cryptocurrency coin, history historical, image picture photo, app application, env environment,
	auth authentication, kubernetes kube, cart basket, invoice bill, order purchase, record entry row, total sum,
	light lamp, coupon voucher discount promo, notify notification alert, summary summarize, define definition,
	pay payment, remember memory, fee charge, car vehicle, movie film, shop store, hotel accommodation, user account,
	sms text, location position, remind reminder, comment remark, delivery shipping, plan subscription`

var lexiconOnce = sync.OnceValue(func() lexicon {
	l := lexicon{map[string]action{}, map[string][]string{}, map[string]string{}}
	const getters = "get fetch retrieve load obtain return read show view display describe inspect check tell give report track download take capture browse provide "
	for meaning, verbs := range map[action]string{
		getting:   getters + "find lookup look open calculate compute",
		listing:   getters + "list enumerate",
		searching: "search find lookup look query",
		creating:  "create add make generate build compose insert register open issue place book schedule reserve set submit save store write post",
		appending: "append add insert",
		updating:  "update edit modify amend alter adjust revise change set replace switch write save rename",
		deleting:  "delete remove erase drop destroy purge clear flush wipe",
		stopping:  "stop cancel void abort terminate kill close halt end resolve",
		running:   "run exec execute perform start launch trigger invoke evaluate calculate compute query",
		sending:   "send post deliver publish submit transfer notify",
	} {
		for _, stem := range stemsOf(verbs) {
			l.actions[stem] |= meaning
		}
	}
	for group := range strings.SplitSeq(verbGroups, ",") {
		stems := stemsOf(group)
		for _, stem := range stems {
			l.kin[stem] = append(l.kin[stem], stems...)
		}
	}
	for group := range strings.SplitSeq(synonymGroups, ",") {
		stems := stemsOf(group)
		for _, stem := range stems {
			l.synonyms[stem] = stems[0]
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
	nounsToo = setOf("open issue place book schedule post report track store query run end transfer")
	// informing verbs change nothing, so that summarize does what get_summary does. subscribe and get_subscription differ.
	informing    = setOf("summarize define translate locate forecast predict count estimate analyze recommend suggest explain")
	prepositions = setOf("by for from in of with on at to using via")
	manyWords    = setOf("all list batch bulk multiple")
	opposites    = setOf(`start/stop open/close open/closed buy/sell to/from deposit/withdraw approve/reject accept/decline allow/block grant/revoke
		pause/resume archive/restore push/pull show/hide read/write read/info read/metadata send/receive purchase/sales join/leave win/lose credit/debit lend/borrow
		on/off in/out up/down into/over into/out out/over left/right before/after first/last next/previous min/max minimum/maximum
		oldest/newest highest/lowest arrival/departure local/global public/private single/multi add/subtract multiply/divide`)
	// Two words that differ only by one of these are opposites, as "lock" and "unlock" or "upload" and "download" are.
	reversingPrefixes = strings.Fields("un dis de en in im ex non up down out")
	reversingSuffixes = strings.Fields("in out")
)

func stemOf(text string) string { return english.Stem(text, true) }

func stemsOf(words string) (stems []string) {
	for text := range strings.FieldsSeq(words) {
		stems = append(stems, stemOf(text))
	}
	return stems
}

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
