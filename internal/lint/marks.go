package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/internal/arguments"
	"loupe/internal/lint/sourcemap"
)

// Effect is what a provider does about a part of a schema.
type Effect string

// The effects.
const (
	// Refused fails the whole request.
	Refused Effect = "refused"
	// Ignored is accepted, but does not hold the model to anything.
	Ignored Effect = "ignored"
)

// Mark is a part of a function that a provider refuses or ignores.
type Mark struct {
	Effect Effect `json:"effect"`
	// Pointer leads to the keyword or, if the fault is that it lacks one, to the schema.
	Pointer string `json:"pointer"`
	Keyword string `json:"keyword"`
	// Path names the parameter for people, and is empty for the function as a whole.
	Path string `json:"path,omitempty"`
	// What follows "refuses" or "ignores".
	What   string   `json:"what"`
	Fix    string   `json:"fix"`
	Source Citation `json:"source"`
	// Strict says that the rule holds only for a tool that is strict.
	Strict bool `json:"strict,omitempty"`
}

// Citation is where a rule was read.
type Citation struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// subject is a function under the providers' rules.
type subject struct {
	schema.Function
	nodes []node
	// references are the nodes that have a $ref.
	references []node
	// faults are what makes its parameters no JSON Schema of draft 2020-12.
	faults []arguments.SchemaFault
}

// subjectOf spares a schema that Loupe has built the check of its validity.
func subjectOf(function schema.Function, builtByLoupe bool) *subject {
	s := &subject{Function: function, nodes: nodesOf(function.Parameters)}
	s.references = slices.DeleteFunc(slices.Clone(s.nodes), func(n node) bool { return !n.has("$ref") })
	if !builtByLoupe {
		s.faults = arguments.SchemaFaults(function.Parameters)
	}
	return s
}

// marker gathers the marks of one provider on one function, a node at a time.
type marker struct {
	*subject
	node
	source Citation
	strict bool
	marks  []Mark
	// properties and choices count those of the nodes so far.
	properties, choices int
}

// rules marks what a provider refuses or ignores in the marker's node.
type rules func(m *marker)

func (s *subject) under(apply rules, strict bool) []Mark {
	m := marker{subject: s, strict: strict}
	for _, m.node = range s.nodes {
		apply(&m)
	}
	return m.marks
}

// from gives the source of the rules that follow.
func (m *marker) from(source Citation) *marker {
	m.source = source
	return m
}

func (m *marker) mark(effect Effect, applies bool, keyword, what, fix string) {
	if !applies {
		return
	}
	pointer := m.pointer
	if m.has(keyword) {
		pointer = sourcemap.Pointer(pointer, keyword)
	} else if m.isRoot() && (keyword == "name" || keyword == "strict") {
		pointer = "/" + keyword
	}
	m.marks = append(m.marks, Mark{effect, pointer, keyword, m.path, cmp.Or(what, keyword), fix, m.source, m.strict})
}

func (m *marker) refuses(applies bool, keyword, what, fix string) {
	m.mark(Refused, applies, keyword, what, fix)
}

func (m *marker) ignores(applies bool, keyword, what, fix string) {
	m.mark(Ignored, applies, keyword, what, fix)
}

// each marks every keyword of the node that is chosen.
func (m *marker) each(effect Effect, chosen func(keyword string) bool) {
	for _, member := range m.members {
		fix := useWords
		if effect == Ignored {
			fix = alsoWords
		}
		m.mark(effect, chosen(member.keyword), member.keyword, "", cmp.Or(keywordFixes[member.keyword], fix))
	}
}

func among(keywords string) func(string) bool {
	return func(keyword string) bool {
		for listed := range strings.SplitSeq(keywords, " ") {
			if listed == keyword {
				return true
			}
		}
		return false
	}
}

func outside(keywords string) func(string) bool {
	return func(keyword string) bool { return !among(keywords)(keyword) }
}

const (
	giveType  = "Give it a type."
	useList   = "Use a list of objects that each hold a key and a value."
	useObject = "Use an object with a field for each position."
	useWords  = "Leave the keyword out, and put any rule that it states in the description."
	alsoWords = "If it matters, say it in the description too."
)

var keywordFixes = map[string]string{
	"const": "Use an enum of one value.", "oneOf": "Use anyOf.", "allOf": "Merge its parts into one schema.", "prefixItems": useObject,
	"$ref":             "Write the type out in place. One that contains itself needs a fixed depth, or ids in place of nesting.",
	"exclusiveMinimum": "Use minimum.", "exclusiveMaximum": "Use maximum.", "$schema": "Leave it out.",
}

// The rules below are shared by several providers. Their words are the same, so that lint can say each once.

func (m *marker) refusesOtherRoots(combinators string) {
	if m.isRoot() {
		m.refuses(m.get("type").Str != "object", "type", `parameters without "type": "object" at the top`, "Make the top an object, whose properties are the arguments.")
		for keyword := range strings.FieldsSeq(combinators) {
			m.refuses(m.has(keyword), keyword, keyword+" at the top of the parameters", "Move it into one property, or check the rule in the tool.")
		}
	}
}

func (m *marker) refusesBareArrays() {
	m.refuses(m.is("array") && !m.has("items"), "items", "an array with no items", "Say what type its items have.")
}

func (m *marker) refusesLookaround() {
	m.refuses(m.patternHas(lookaround), "pattern", "a pattern with lookahead or lookbehind", "Write the pattern without it, or check the rule in the tool.")
}

func (m *marker) refusesUndefinedRequired() {
	properties := m.get("properties").Map()
	undefined := slices.ContainsFunc(m.get("required").Array(), func(name gjson.Result) bool { return name.Type == gjson.String && !properties[name.Str].Exists() })
	m.refuses(undefined && m.is("object"), "required", "a required name that is not among the properties", "Define the property, or take its name out of required.")
}

func (m *marker) refusesInvalidSchemas() {
	for _, fault := range m.faults {
		if m.isRoot() {
			at := m.nodeAround(rootPointer + fault.Pointer)
			keyword, _, _ := strings.Cut(strings.TrimPrefix(rootPointer+fault.Pointer, at.pointer+"/"), "/")
			what := "an invalid value for " + keyword + " (" + fault.Message + ")"
			m.marks = append(m.marks, Mark{Refused, rootPointer + fault.Pointer, keyword, at.path, what, "Write it as JSON Schema 2020-12 has it.", m.source, m.strict})
		}
	}
	if reference := m.get("$ref").Str; reference != "" {
		m.refuses(!resolves(reference, m.Parameters), "$ref", "a $ref that leads to nothing in the schema", "Put the definition under $defs at the top, or write it out in place.")
	}
}

// nodeAround returns the innermost schema that holds what a pointer leads to.
func (s *subject) nodeAround(pointer string) (around node) {
	for _, n := range s.nodes {
		if strings.HasPrefix(pointer, n.pointer+"/") {
			around = n
		}
	}
	return around
}

// patternSyntax cuts a pattern into escapes, classes and the openings of groups, so that none is taken for another.
var patternSyntax = regexp.MustCompile(`\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]`)

func lookaround(piece string) bool { return piece[0] == '(' }

func (n node) patternHas(is func(piece string) bool) bool {
	return slices.ContainsFunc(patternSyntax.FindAllString(n.get("pattern").Str, -1), is)
}
