package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/internal/arguments"
	"loupe/internal/project"
)

// noTool is the choice of a reply with no call. No tool can have it as its name.
const noTool = "no tool"

// ReviewedCase is a case in one form, with its tools named as the variants know them.
type ReviewedCase struct {
	// Key stands for what the model is asked, and not for what is expected of it.
	Key    string       `json:"key"`
	Prompt string       `json:"prompt"`
	Calls  []WantedCall `json:"calls,omitempty"`
	// Choice names the tools of the calls.
	Choice string `json:"choice"`
	// Fault says why it is not asked.
	Fault string `json:"fault,omitempty"`

	system   []string
	messages []*chat.Message
}

// WantedCall is a tool, and the JSON object of the arguments that its call must have.
type WantedCall struct {
	Tool      string `json:"tool"`
	Arguments string `json:"arguments,omitempty"`

	values map[string]any
}

func choiceOf(tools []string) string {
	return cmp.Or(strings.Join(slices.Sorted(slices.Values(tools)), " + "), noTool)
}

func review(given []project.Case, variants []*Prepared) []ReviewedCase {
	keys := map[string]string{} // the baseline's names will do for the tools' keys
	for _, t := range variants[0].Tools {
		keys[t.Name] = t.Key
	}
	for _, v := range variants {
		for _, t := range v.Tools {
			keys[t.Key] = t.Key
		}
	}
	cases, first := make([]ReviewedCase, len(given)), map[string]int{}
	for i := range given {
		c := &cases[i]
		err := cmp.Or(c.readQuestion(given[i]), c.readCalls(given[i], keys))
		switch same := strings.TrimSpace(c.Key); {
		case err != nil:
			c.Fault = err.Error()
		case first[same] > 0:
			c.Fault = fmt.Sprintf("Case %d has the same prompt.", first[same])
		default:
			first[same] = i + 1
		}
	}
	return cases
}

func (c *ReviewedCase) readQuestion(given project.Case) (err error) {
	c.Key, c.Prompt = given.Prompt, given.Prompt
	if c.system, c.messages, err = given.Messages.Read(); err != nil {
		return fmt.Errorf("Its %w.", err)
	}
	if len(given.Messages) > 0 {
		c.Key = fingerprint([]any{c.system, c.messages}) + "\x00" + c.Prompt
	}
	if strings.TrimSpace(c.Prompt) != "" {
		c.messages = append(c.messages, &chat.Message{Role: chat.User, Text: c.Prompt})
	}
	if len(c.messages) == 0 {
		return errors.New("It has no prompt.")
	}
	return nil
}

func (c *ReviewedCase) readCalls(given project.Case, keys map[string]string) (fault error) {
	calls := given.Calls
	if given.Tool != "" {
		if calls = []project.ExpectedCall{given.ExpectedCall}; len(given.Calls) > 0 {
			fault = errors.New("It has both a tool and calls.")
		}
	}
	var tools []string
	for _, call := range calls {
		wanted := WantedCall{Tool: cmp.Or(keys[call.Tool], call.Tool), Arguments: cmp.Or(call.ArgumentsJSON, strings.TrimPrefix(string(call.Arguments), "null"))}
		var err error
		if wanted.values, err = arguments.Parse(wanted.Arguments); err != nil {
			fault = errors.New("Its arguments are not a JSON object.")
		}
		if keys[call.Tool] == "" {
			fault = fmt.Errorf("No tool named %s is offered.", cmp.Or(call.Tool, `""`))
		}
		c.Calls, tools = append(c.Calls, wanted), append(tools, wanted.Tool)
	}
	c.Choice = choiceOf(tools)
	return fault
}
