package lint

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"loupe/internal/diag"
	"loupe/internal/lint/wordvectors"
)

// LookAlikes finds the tools that do the same job as an earlier one of the same agent.
func LookAlikes(ctx context.Context, tools []Tool) (findings []Finding) {
	if len(tools) < 2 {
		return nil
	}
	table, err := wordvectors.Load(ctx)
	if err != nil {
		return []Finding{{
			Rule: "not-checked", Severity: diag.Hint, Fix: "Loupe tries again when the project next changes.",
			Message: fmt.Sprintf("The tools were not checked for look-alikes: %v.", err),
		}}
	}
	var earlier []*purpose
	byDescription, byName := map[string]*purpose{}, map[string]*purpose{}
	for i := range tools {
		p, c := new(purposeOf(&tools[i], table)), checker{Tool: tools[i], said: map[string]int{}}
		sameText, sameName := firstWith(byDescription, strings.Join(wordsOf(p.Description), " "), p), firstWith(byName, nameKey(p.Name), p)
		if sameText != nil {
			c.report("look-alike", diag.Warning, "/description", fmt.Sprintf("%s is described just as %s is, so a model may take one for the other.", p.Name, sameText.Name),
				"Say in each description when to use it and not the other, or offer only one.")
		} else if sameName != nil && !setsApart(p, sameName) && !setsApart(sameName, p) {
			c.report("look-alike", diag.Warning, "/name", fmt.Sprintf("The names %s and %s say the same thing, so a model may take one for the other.", p.Name, sameName.Name),
				"Put what sets them apart in their names, or offer only one.")
		} else if twin, severity := mostAlike(p, earlier); twin != nil {
			c.report("look-alike", severity, "/description", fmt.Sprintf("%s seems to do the same job as %s, so a model may take one for the other.", p.Name, twin.Name),
				"Offer only one, or name the other in its description and say when to use which.")
		}
		findings, earlier = append(findings, c.findings...), append(earlier, p)
	}
	return findings
}

// firstWith returns the earlier tool that has the key. If there is none, p now has it.
func firstWith(seen map[string]*purpose, key string, p *purpose) *purpose {
	first := seen[key]
	if first == nil && key != "" {
		seen[key] = p
	}
	return first
}

var (
	version      = regexp.MustCompile(` (v \d+|\d)$`)
	gettingVerbs = setOf("get fetch find lookup retrieve load obtain")
)

// nameKey is a name without its style, plurals and version, and with any synonym of "get" as "get".
func nameKey(name string) string {
	words := wordsOf(name)
	for i, word := range words {
		if words[i] = strings.TrimSuffix(word, "s"); gettingVerbs[word] {
			words[i] = "get"
		}
	}
	return version.ReplaceAllString(strings.Join(words, " "), "")
}

// setsApart tells whether p's description explains why its name is so like the other's: it
// refers to the other, or bears out a plural that the other lacks, as "Lists all jobs" does for get_jobs.
func setsApart(p, other *purpose) bool {
	return refersTo(p, other) || slices.ContainsFunc(p.name, func(w word) bool {
		return w.isPlural() && slices.ContainsFunc(p.summary, w.sameText) && !slices.ContainsFunc(other.name, w.sameText)
	})
}

// refersTo is taken to mean that a description says when to use the other tool. A name of one word may be there by chance.
func refersTo(p, other *purpose) bool {
	isName := func(field string) bool { return strings.TrimFunc(field, isPunctuation) == other.Name }
	return len(other.name) > 1 && slices.ContainsFunc(strings.Fields(p.Description), isName)
}

func isPunctuation(r rune) bool { return r != '_' && (r == '`' || unicode.IsPunct(r)) }

// mostAlike returns the one of the others that is likeliest to do p's job, if any is likely to.
func mostAlike(p *purpose, others []*purpose) (twin *purpose, severity diag.Severity) {
	best := 0.0
	for _, other := range others {
		if !mayActAlike(p, other) {
			continue
		}
		// Built-in tools cannot be reworded, so a mere hint on two of them is of no use.
		if score := likeness(p, other); score > best && (score >= plainlyAlike || !p.BuiltIn || !other.BuiltIn) && !areToldApart(p, other) {
			twin, best = other, score
		}
	}
	if best < plainlyAlike {
		return twin, diag.Hint
	}
	return twin, diag.Warning
}

// mayActAlike compares the verbs.
func mayActAlike(a, b *purpose) bool {
	switch {
	case a.verb.actsAs(b.verb):
		return true
	case a.action != 0 && b.action != 0:
		bothDelete := (a.action|a.lead.action())&(b.action|b.lead.action())&deleting != 0 // close_account may remove it
		return a.action&b.action != 0 || bothDelete
	case isNounFor(a, b): // issue_refund refunds, and get_refund does not
		return a.action&(creating|running|sending) != 0 || informing[b.verb.text] || len(b.object) == 0 && !b.verb.isGroupedVerb()
	case isNounFor(b, a):
		return mayActAlike(b, a)
	case a.action != 0:
		return b.verb.nearness(a.lead) >= near || a.action&b.lead.action() != 0 && b.verb.nearness(a.words...) >= near
	case b.action != 0:
		return mayActAlike(b, a)
	}
	return a.verb.nearness(b.verb, b.lead) >= near && b.verb.nearness(a.verb, a.lead) >= near
}

// isNounFor tells whether p's main noun is the other tool's verb, as in issue_refund and refund_order.
func isNounFor(p, other *purpose) bool {
	return p.action != 0 && other.action == 0 && len(p.object) > 0 && p.head.nearness(other.verb) >= near
}

// areToldApart looks for the differences that a model sees at once, however alike the rest is.
func areToldApart(a, b *purpose) bool {
	for _, x := range without(a.name, b.name) {
		for _, y := range without(b.name, a.name) {
			if areOpposite(x.text, y.text) || isNumber(x.text) && isNumber(y.text) || facets[x.text] && facets[y.text] {
				return true
			}
		}
	}
	// As in payments_for_order and orders_for_payment.
	swapped := !a.head.sameStem(b.head) && slices.ContainsFunc(a.object, b.head.sameStem) && slices.ContainsFunc(b.object, a.head.sameStem)
	otherProduct := a.product() != "" && b.product() != "" && a.product() != b.product()
	return areOneAndMany(a, b) || swapped || otherProduct || convertsBack(a, b) || convertsBack(b, a) || refersTo(a, b) || refersTo(b, a)
}

// areOneAndMany holds for get_order and list_orders. A plural of another noun proves little: get_weather is current_conditions.
func areOneAndMany(a, b *purpose) bool {
	return a.quantity != b.quantity && a.quantity != anyNumber && b.quantity != anyNumber &&
		(a.head.sameStem(b.head) || startAlike(a, b) || a.action == listing || b.action == listing)
}

// convertsBack tells whether p starts from what the other ends with, as kelvin_to_celsius does from celsius_to_kelvin.
func convertsBack(p, other *purpose) bool {
	to := slices.IndexFunc(p.name, func(w word) bool { return w.text == "to" })
	return to > 0 && len(other.name) > 2 && slices.ContainsFunc(p.name[:to], other.name[len(other.name)-1].sameStem)
}

func without(words, others []word) []word {
	return slices.DeleteFunc(slices.Clone(words), func(w word) bool { return slices.ContainsFunc(others, w.sameStem) })
}
