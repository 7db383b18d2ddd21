package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loupe/core/schema"
	"loupe/internal/diag"
	"loupe/internal/endpoint"
	"loupe/internal/project"
)

// Provider is a service, or one API of it, whose rules for schemas are known.
type Provider struct {
	Title string
	// services name the rows of endpoint.Services that it covers. With api set, it covers only that API of theirs.
	services []string
	api      string

	rules, strictRules rules
	// unsure says that the rules may be narrower than the endpoint is, and so concern only those who use it.
	unsure bool
}

// Providers are in the order in which the page offers them. An endpoint is of the first that covers it.
var Providers = []Provider{
	{Title: "OpenAI", services: []string{"OpenAI", "Azure OpenAI"}, rules: openAIRules, strictRules: openAIStrictRules},
	{Title: "Anthropic", services: []string{"Anthropic"}, api: "anthropic", rules: anthropicRules, strictRules: anthropicStrictRules},
	{Title: "Gemini", services: []string{"Gemini"}, api: "gemini", rules: geminiRules},
	{Title: "Gemini's Chat Completions", services: []string{"Gemini"}, api: "chat", rules: geminiCompatibleRules, unsure: true},
	{Title: "Groq", services: []string{"Groq"}, rules: groqRules},
	{Title: "llama.cpp", services: []string{"llama.cpp", "LM Studio"}, rules: llamaRules},
	{Title: "Ollama", services: []string{"Ollama"}, rules: ollamaRules},
}

// Model is one at the provider's usual address.
func (p Provider) Model() *project.Model {
	service := endpoint.Services[slices.IndexFunc(endpoint.Services, func(s endpoint.Service) bool { return s.Name == p.services[0] })]
	return &project.Model{BaseURL: service.BaseURL, API: cmp.Or(p.api, service.API)}
}

// Serves reports whether the provider's rules are those of a model, which may be nil.
// An API of its own marks it on any host.
func (p Provider) Serves(model *project.Model) bool {
	if model == nil {
		return false
	}
	api := cmp.Or(model.API, "chat")
	if p.api != "" && p.api != "chat" {
		return api == p.api
	}
	return slices.Contains(p.services, endpoint.ServiceAt(model.BaseURL).Name) && cmp.Or(p.api, api) == api
}

// Marks returns, for each of [Providers], what it refuses or ignores in a function as it is sent.
func Marks(function schema.Function) (marks [][]Mark) {
	s := subjectOf(function, false)
	for _, p := range Providers {
		marks = append(marks, p.marks(s))
	}
	return marks
}

func (p Provider) marks(s *subject) []Mark {
	marks := s.under(p.rules, false)
	if s.Strict && p.strictRules != nil {
		marks = append(marks, s.under(p.strictRules, true)...)
	}
	return marks
}

// refusal is a mark with all the providers that make it.
type refusal struct {
	Mark
	by []string
	// inUse says that the project's own endpoint is among them, and sure that one of them is sure of it.
	inUse, sure bool
}

func (s *subject) refusals(model *project.Model) []*refusal {
	var found []*refusal
	byCause := map[[2]string]*refusal{}
	for _, p := range Providers {
		inUse := p.Serves(model)
		for _, mark := range p.marks(s) {
			if mark.Effect != Refused {
				continue
			}
			cause := [2]string{mark.Path, mark.What}
			if byCause[cause] == nil {
				byCause[cause] = &refusal{Mark: mark}
				found = append(found, byCause[cause])
			}
			r := byCause[cause]
			if r.inUse, r.sure = r.inUse || inUse, r.sure || !p.unsure; !slices.Contains(r.by, p.Title) {
				r.by = append(r.by, p.Title)
			}
		}
	}
	return found
}

func (r *refusal) text(tool string) string {
	place := tool
	if r.Path != "" {
		place += "." + r.Path
	}
	who, verb, when := r.by[0], "refuses", ""
	if last := len(r.by) - 1; last > 0 {
		who, verb = strings.Join(r.by[:last], ", ")+" and "+r.by[last], "refuse"
	}
	if !r.sure {
		verb = "may refuse"
	}
	if r.Strict {
		when = " in a strict tool"
	}
	return fmt.Sprintf("%s: %s %s the whole request for %s%s.", place, who, verb, r.What, when)
}

// checkRefusals warns of what the project's endpoint refuses or, if its rules are not known, of what any provider does.
// Of other providers it gives hints.
func (c *checker) checkRefusals(model *project.Model) {
	s := subjectOf(c.Function, c.BuiltIn || c.Wording.GoodName != "")
	known := slices.ContainsFunc(Providers, func(p Provider) bool { return p.Serves(model) })
	for _, r := range s.refusals(model) {
		rule, isLikely := "refused", !known
		if r.Strict { // an unknown endpoint means by it what OpenAI does
			rule, isLikely = "strict", !known && r.by[0] == Providers[0].Title
		} else if !r.sure {
			rule, isLikely = "gemini", false
		}
		if r.inUse || isLikely {
			c.report(rule, diag.Warning, r.Pointer, r.text(c.Name), r.Fix)
		} else if r.sure && !c.BuiltIn {
			c.report(rule, diag.Hint, r.Pointer, r.text(c.Name), r.Fix)
		}
	}
	if c.Strict || c.BuiltIn {
		return
	}
	if marks := s.under(openAIStrictRules, true); marks != nil {
		c.report("strict", diag.Hint, marks[0].Pointer, fmt.Sprintf("%s: OpenAI's strict mode would refuse %s.", cmp.Or(marks[0].Path, c.Name), marks[0].What), marks[0].Fix)
	}
}
