package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const (
	// mostShown keeps a request for a draft within a small model's context.
	mostShown = 60

	variantBrief = "You improve the tools of an agent. You are given the tools, and cases with what was expected and how often the agent chose what. " +
		"Call propose with a better description for each tool that is confused with another, and a better name where the name misleads. " +
		"Say what the tool does, when to use it and when not to. Do not quote the cases: your wording is tested on others."
	variantForm = `{"tool":{"type":"string","description":"Its present name."},"name":{"type":"string","description":"Its new name, or the present one."},"description":{"type":"string"}}`
	casesBrief  = "You write test cases for an agent. You are given its tools, and the cases so far. Call propose with ten new things that a user might say, " +
		"each with the one tool that is right for it. Vary the wording, and favour tools that have few cases or are easily confused."
	casesForm = `{"prompt":{"type":"string"},"tool":{"type":"string","description":"The tool's name, or none."}}`
)

// DraftedVariant is a model's wording of the tools, with the positions of the cases that it was shown.
type DraftedVariant struct {
	Variant project.Variant `json:"variant"`
	Shown   []int           `json:"shown"`
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// DraftVariant has a model reword the tools from the baseline's results on half of the cases.
func (e *Experiment) DraftVariant(ctx context.Context, model chat.Model) (*DraftedVariant, error) {
	baseline := e.variants[0]
	tallies := slices.DeleteFunc(e.score(0).Tallies, func(t Tally) bool { return t.Answered == 0 || e.cases[t.Case].tools != nil })
	// Taking every other case of this order gives both halves their share of each mistake.
	slices.SortStableFunc(tallies, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.share(), b.share()), cmp.Compare(e.cases[a.Case].Choice, e.cases[b.Case].Choice))
	})
	switch {
	case model.Info().Simulated:
		return nil, errSimulated
	case len(tallies) < 2:
		return nil, errors.New("it takes the baseline's results on two cases or more, since half of them are kept for the verdict")
	case tallies[0].share() == 1:
		return nil, errors.New("the baseline gets every case right, so there is nothing to mend")
	}
	drafted, evidence := &DraftedVariant{}, []object{}
	for i := 0; i < len(tallies) && len(evidence) < mostShown; i += 2 {
		c, chosen := &e.cases[tallies[i].Case], map[string]int{}
		for _, judged := range tallies[i].Trials {
			if judged.Outcome != Failed {
				chosen[strings.TrimSpace(judged.Chosen+" ("+judged.Outcome+")")]++
			}
		}
		drafted.Shown, evidence = append(drafted.Shown, tallies[i].Case), append(evidence, object{"prompt": c.Prompt, "expected": c.Expects, "chosen": chosen})
	}
	items, err := e.propose(ctx, model, variantBrief, variantForm, evidence)
	if err != nil {
		return nil, err
	}
	options, taken := map[string]project.Overrides{}, map[string]bool{}
	for _, item := range items {
		at := baseline.named(item.Get("tool").Str)
		if at < 0 {
			continue
		}
		changes, name, description := project.Overrides{}, item.Get("name").Str, strings.TrimSpace(item.Get("description").Str)
		if toolName.MatchString(name) && baseline.named(name) < 0 && !taken[name] {
			changes["name"], taken[name] = jsonutil.Must(name), true
		}
		if description != "" && description != baseline.schemas()[at].Description {
			changes["description"] = jsonutil.Must(description)
		}
		if len(changes) > 0 {
			options[baseline.Tools[at].Key] = changes
		}
	}
	if len(options) == 0 {
		return nil, errors.New("the model proposed no change to any tool that is offered")
	}
	for number := 1; drafted.Variant.Name == ""; number++ {
		if name := fmt.Sprint("Model's draft ", number); !slices.ContainsFunc(e.variants, func(v *Prepared) bool { return v.Name == name }) {
			drafted.Variant = project.Variant{Name: name, ToolOptions: options}
		}
	}
	return drafted, nil
}

// DraftCases has a model write further cases. They are drafts, and so not asked.
func (e *Experiment) DraftCases(ctx context.Context, model chat.Model) (drafts []project.Case, err error) {
	if model.Info().Simulated {
		return nil, errSimulated
	}
	known, examples := map[string]bool{}, []object{}
	for _, c := range e.cases {
		if known[strings.ToLower(c.Prompt)] = true; c.Fault == "" && c.tools == nil && len(examples) < mostShown {
			examples = append(examples, object{"prompt": c.Prompt, "expected": c.Expects})
		}
	}
	items, err := e.propose(ctx, model, casesBrief, casesForm, examples)
	for _, item := range items {
		c := project.Case{Prompt: strings.TrimSpace(item.Get("prompt").Str), Draft: true}
		if at := e.variants[0].named(item.Get("tool").Str); at >= 0 {
			c.Tool = e.variants[0].Tools[at].Key
		} else if !meansNoTool(item.Get("tool").Str) {
			continue
		}
		if c.Prompt != "" && !known[strings.ToLower(c.Prompt)] {
			drafts, known[strings.ToLower(c.Prompt)] = append(drafts, c), true
		}
	}
	if err == nil && drafts == nil {
		err = errors.New("the model proposed no new case for the tools that are offered")
	}
	return drafts, err
}

var errSimulated = errors.New("the demo model is simulated and cannot draft; choose a real one")

// named is the position of the tool that has this name or key, or -1.
func (v *Prepared) named(name string) int {
	if at := v.offered(name); at >= 0 {
		return at
	}
	return v.rank(name)
}

// propose shows a model the baseline's tools and some cases, and returns the objects with these properties that it proposes.
func (e *Experiment) propose(ctx context.Context, model chat.Model, brief, properties string, cases []object) (items []gjson.Result, err error) {
	form := fmt.Sprintf(`{"type":"object","required":["items"],"properties":{"items":{"type":"array","items":{"type":"object","properties":%s,"required":%s}}}}`,
		properties, gjson.Get(properties, "@keys").Raw)
	tools := slices.Clone(e.variants[0].schemas())
	for i := range tools {
		tools[i].Name = e.variants[0].Tools[i].Key // as the cases name them
	}
	reply, err := model.Complete(ctx, chat.Request{
		System: brief, Messages: []*chat.Message{{Role: chat.User, Text: string(jsonutil.Must(object{"tools": tools, "cases": cases}))}},
		Tools:    []schema.Function{{Name: "propose", Description: "Hands in the proposals.", Parameters: json.RawMessage(form)}},
		Settings: chat.Settings{ToolChoice: "required"},
	}, func(chat.Progress) {})
	for _, call := range reply.Message.Calls {
		items = append(items, gjson.Get(call.Arguments, "items").Array()...)
	}
	return items, err
}
