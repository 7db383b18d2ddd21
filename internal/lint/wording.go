package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loupe/internal/diag"

	"github.com/agnivade/levenshtein"
)

// vagueWords fit any tool. A name needs one word that is not among them.
var vagueWords = setOf(`do run execute exec perform process handle handler manage manager call invoke use make get set fetch
	find lookup query update check data info information stuff thing things item items object value result results
	input output request action task operation it my the new tool func function fn method helper util utils misc main
	test temp tmp foo bar baz`)

func (c *checker) checkName() {
	words := wordsOf(c.Name)
	tells := func(word string) bool { return !vagueWords[word] && !isNumber(word) && len(word) > 1 }
	if len(words) > 0 && !slices.ContainsFunc(words, tells) && !c.BuiltIn {
		c.report("vague-name", diag.Warning, "/name", fmt.Sprintf("The name %s does not say what the tool does.", c.Name),
			"Name the action and what it acts on, as in "+cmp.Or(c.Wording.GoodName, "cancel_order")+".")
	}
}

func (c *checker) checkDescriptions() {
	if strings.TrimSpace(c.Description) == "" {
		c.report("no-description", diag.Warning, "/name", c.Name+" has no description, so a model has only its name to go by.",
			cmp.Or(c.Wording.DescribeTool, "Say in its description")+" what it does and when to use it.")
	}
	for _, n := range c.nodes {
		if n.property != "" && !c.BuiltIn && isUndescribed(n) {
			fix := c.Wording.DescribeParameter
			if n.level > 1 {
				fix = c.Wording.DescribeField
			}
			c.report("no-parameter-description", diag.Hint, n.pointer, n.path+" has no description.",
				cmp.Or(strings.ReplaceAll(fix, "{name}", n.property), "Give it a description that says what it means, with its format or an example."))
		}
	}
}

// isUndescribed passes a property that explains itself by its choices or its own
// properties, however deep in a list or a union those are.
func isUndescribed(n node) bool {
	if strings.TrimSpace(n.get("description").Str) != "" {
		return false
	}
	for _, keyword := range []string{"enum", "const", "properties", "$ref"} {
		for _, m := range n.members {
			if m.keyword == keyword || m.keyword != "default" && strings.Contains(m.value.Raw, `"`+keyword+`":`) {
				return false
			}
		}
	}
	return true
}

func (c *checker) checkStrays() {
	for _, stray := range c.Strays[:min(len(c.Strays), maxFindingsOfRule)] {
		fix := "Remove the entry, or add the parameter."
		if meant := c.nearestUndescribed(stray.Name); meant != "" {
			fix = fmt.Sprintf("If it means %s, spell it so. Otherwise remove it.", meant)
		}
		c.report("unknown-parameter", diag.Warning, "/name",
			fmt.Sprintf("The doc text describes %s, which is not a parameter, so the model is not sent that text.", stray.Name), fix)
		if len(stray.Spans) > 0 {
			c.findings[len(c.findings)-1].Span = &stray.Spans[0]
		}
	}
}

func (c *checker) nearestUndescribed(name string) (nearest string) {
	least := 0
	for _, n := range c.nodes {
		if n.level == 1 && n.property != "" && !n.has("description") {
			if distance := levenshtein.ComputeDistance(fmt.Sprintf("%.64s", name), n.property); nearest == "" || distance < least {
				nearest, least = n.property, distance
			}
		}
	}
	return nearest
}
