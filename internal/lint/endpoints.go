package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"loupe/internal/diag"

	"github.com/tidwall/gjson"
)

// refusal is one thing in a schema that an endpoint does not take.
type refusal struct{ what, fix string }

type refusals []refusal

func (r *refusals) add(applies bool, what, fix string) {
	if applies {
		*r = append(*r, refusal{what, fix})
	}
}

const (
	giveType  = "Give it a type."
	giveItems = "Say what type its items have."
	useList   = "Use a list of objects that each hold a key and a value."
	useObject = "Use an object with a field for each position."
	useWords  = "Leave the keyword out, and put any rule that it states in the description."
)

// reportRefusals warns of an endpoint that is in use, once for each parameter and
// cause. Of any other it gives one hint, on the first thing that would have to change.
func (c *checker) reportRefusals(rule, endpoint string, inUse bool, refused func(node) refusals) {
	if !inUse && (c.BuiltIn || c.Strict) {
		return
	}
	for _, n := range c.nodes {
		for _, r := range refused(n) {
			message := fmt.Sprintf("%s: %s %s.", cmp.Or(n.path, c.Name), endpoint, r.what)
			if !inUse {
				c.report(rule, diag.Hint, n.pointer, message, r.fix)
				return
			}
			if !slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Message == message }) {
				c.report(rule, diag.Warning, n.pointer, message, r.fix)
			}
		}
	}
}

func isMap(n node) bool {
	values := n.get("additionalProperties")
	return values.IsObject() || values.Type == gjson.True || n.has("patternProperties")
}

const (
	strictLevels     = 10
	strictProperties = 5000
	strictChoices    = 1000
)

var (
	strictKeywords = setOf("allOf oneOf not if then else dependentRequired dependentSchemas uniqueItems contains minProperties maxProperties unevaluatedProperties unevaluatedItems")
	strictFormats  = setOf("date-time time date duration email hostname ipv4 ipv6 uuid")
	lookaround     = regexp.MustCompile(`\(\?<?[=!]`)
)

// checkStrict passes over what the strict option itself mends: defaults, optional properties and open objects.
func (c *checker) checkStrict() {
	properties, choices := 0, 0
	c.reportRefusals("strict", "OpenAI's strict mode would refuse", c.Strict, func(n node) (found refusals) {
		found.add(n.pointer == rootPointer && n.has("anyOf"), "anyOf at the top of the parameters", "Move the alternatives into one property.")
		found.add(isMap(n), "a map with free keys", useList)
		found.add(c.Strict && n.isUntyped(), "a value of any type", giveType)
		found.add(n.has("prefixItems"), "a tuple", useObject)
		found.add(n.is("array") && !n.has("items") && !n.has("prefixItems"), "an array with no items", giveItems)
		found.add(n.has("format") && !strictFormats[n.get("format").Str], "the format "+n.get("format").Str, useWords)
		found.add(n.has("pattern") && lookaround.MatchString(n.get("pattern").Str), "a pattern that looks ahead or behind", useWords)
		for _, m := range n.members {
			if strictKeywords[m.keyword] {
				found.add(true, m.keyword, cmp.Or(map[string]string{"oneOf": "Use anyOf.", "allOf": "Merge its parts into one schema."}[m.keyword], useWords))
			}
		}
		if n.level == strictLevels && n.has("properties") {
			found.add(true, fmt.Sprintf("more than %d levels of nesting", strictLevels), "Flatten the types.")
		}
		if n.property != "" {
			if properties++; properties == strictProperties+1 {
				found.add(true, fmt.Sprintf("more than %d properties in one tool", strictProperties), "Split the tool.")
			}
		}
		before := choices
		if choices += int(n.get("enum").Get("#").Int()); before <= strictChoices && choices > strictChoices {
			found.add(true, fmt.Sprintf("more than %d enum values in one tool", strictChoices), "Take a string, and check it in the tool.")
		}
		return found
	})
}

var (
	geminiKeywords = setOf(`type anyOf default description enum example format items maxItems maxLength maxProperties maximum
		minItems minLength minProperties minimum nullable pattern properties propertyOrdering required title`)
	geminiParameter = regexp.MustCompile(`^[a-zA-Z_]\w{0,63}$`)
	geminiFixes     = map[string]string{
		"const": "Use an enum of one value.", "oneOf": "Use anyOf.", "prefixItems": useObject,
		"$ref":             "Write the type out in place. One that contains itself needs a fixed depth, or ids in place of nesting.",
		"exclusiveMinimum": "Use minimum.", "exclusiveMaximum": "Use maximum.",
	}
)

// checkGemini says "may", since it goes by Gemini's own schema format, and its
// OpenAI-compatible endpoint does not document how much more it takes.
func (c *checker) checkGemini(inUse bool) {
	c.reportRefusals("gemini", "Gemini may refuse", inUse, func(n node) (found refusals) {
		found.add(n.pointer == rootPointer && strings.IndexAny(c.Name, "-0123456789") == 0, "a name that starts with a digit or a dash", "Start it with a letter.")
		found.add(n.level == 1 && n.property != "" && !geminiParameter.MatchString(n.property), "this name for a parameter", "Use up to 64 of a-z, A-Z, 0-9 and _, with no digit first.")
		found.add(isMap(n), "a map with free keys", useList)
		found.add(inUse && n.isUntyped(), "a value of any type", giveType)
		found.add(n.get("type").IsArray(), "a list of types", "Use anyOf.")
		found.add(n.is("array") && !n.has("items") && !n.has("prefixItems"), "an array with no items", giveItems)
		found.add(slices.ContainsFunc(n.get("enum").Array(), func(value gjson.Result) bool { return value.Type != gjson.String }),
			"an enum of anything but strings", "Use strings, or list the values in the description.")
		for _, m := range n.members {
			switch m.keyword {
			case "$defs", "definitions", "propertyNames", "patternProperties": // said of the reference or the map
			case "additionalProperties", "$schema": // so common that they are news only to someone who uses Gemini
				found.add(inUse && !isMap(n), m.keyword, "Leave the keyword out, and strict off.")
			default:
				found.add(!geminiKeywords[m.keyword], m.keyword, cmp.Or(geminiFixes[m.keyword], useWords))
			}
		}
		return found
	})
}
