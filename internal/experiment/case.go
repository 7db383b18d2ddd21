package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/arguments"
	"loupe/internal/project"
)

// noTool is the choice of a reply with no call. No tool can have it as its name.
const noTool = "no tool"

// ReviewedCase is a case in one form, with its tools named as the variants know them.
type ReviewedCase struct {
	// Key stands for what the model is asked, and not for what is expected of it.
	Key string `json:"key"`
	// Prompt is the last thing that the user said.
	Prompt string       `json:"prompt"`
	Calls  []WantedCall `json:"calls,omitempty"`
	// Choice names the tools of the calls, and Expects says all that is right and wrong.
	Choice  string `json:"choice"`
	Expects string `json:"expects"`
	// Fault says why it is not asked. Draft says that this is only because the user has yet to accept it.
	Fault string `json:"fault,omitempty"`
	Draft bool   `json:"draft,omitempty"`

	system   []string
	messages []*chat.Message
	// signed are the messages with their signatures, which go only to the baseline's endpoint.
	signed []*chat.Message
	// tools are its own, if it has any. keys gives the key for each name by which it may know a tool.
	tools []schema.Function
	keys  map[string]string
	// answers are Calls and then the alternatives.
	answers              [][]WantedCall
	forbidden, shownTo   []string
	otherCalls, wholeRun bool
}

// WantedCall is a tool, and the JSON object of the arguments that its call must have.
type WantedCall struct {
	Tool      string `json:"tool"`
	Arguments string `json:"arguments,omitempty"`

	fields fields
}

func choiceOf(tools []string) string {
	return cmp.Or(strings.Join(slices.Sorted(slices.Values(tools)), " + "), noTool)
}

// choice names tools in the order of their calls where that counts.
func (c *ReviewedCase) choice(tools []string) string {
	if c.wholeRun && tools != nil {
		return strings.Join(tools, " → ")
	}
	return choiceOf(tools)
}

func toolsOf(calls []WantedCall) (tools []string) {
	for _, call := range calls {
		tools = append(tools, call.Tool)
	}
	return tools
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
		c.keys, c.Draft, c.shownTo, c.wholeRun = keys, given[i].Draft, given[i].ShownTo, given[i].WholeRun
		err := cmp.Or(c.readQuestion(given[i]), c.readTools(given[i].Tools), c.readAnswers(given[i]))
		_, c.signed, _ = given[i].Messages.ReadFor(variants[0].Model) // any fault is in err
		switch same := strings.TrimSpace(c.Key); {
		case c.Draft:
			c.Fault = "A model wrote it, and you have not accepted it."
		case given[i].Unanswered:
			c.Fault, c.Expects = "Nothing says yet what is right for it. Import its answer, or choose one.", ""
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
	c.Key = given.Prompt
	if c.system, c.messages, err = given.Messages.Read(); err != nil {
		return fmt.Errorf("Its %w.", err)
	}
	if len(given.Messages) > 0 {
		c.Key = fingerprint([]any{c.system, c.messages}) + "\x00" + c.Key
	}
	if len(given.Tools) > 0 {
		c.Key = fingerprint(given.Tools) + "\x00" + c.Key
	}
	if c.wholeRun { // a forbidden call ends the run
		c.Key = fingerprint([]any{"whole run", given.Forbidden}) + "\x00" + c.Key
	}
	if strings.TrimSpace(given.Prompt) != "" {
		c.messages = append(c.messages, &chat.Message{Role: chat.User, Text: given.Prompt})
	}
	if len(c.messages) == 0 {
		return errors.New("It has no prompt.")
	}
	for _, message := range c.messages {
		if message.Role == chat.User {
			c.Prompt = message.Text
		}
	}
	return nil
}

func (c *ReviewedCase) readTools(own []project.ImportedTool) error {
	if len(own) == 0 {
		return nil
	}
	c.keys = map[string]string{}
	for _, t := range own {
		parameters, err := t.Schema()
		if parameters == nil {
			parameters = []byte(`{"type":"object","properties":{}}`)
		}
		if err == nil {
			_, err = arguments.NewChecker(parameters)
		}
		if err != nil {
			return fmt.Errorf("Its tool %s cannot be offered: %w.", t.Name, err)
		}
		c.tools, c.keys[t.Name] = append(c.tools, schema.Function{Name: t.Name, Description: t.Description, Parameters: parameters}), t.Name
	}
	if c.wholeRun {
		return errors.New("Its own tools have no bodies, so it cannot be a whole run.")
	}
	return nil
}

func (c *ReviewedCase) readAnswers(given project.Case) (fault error) {
	keyOf := func(name string) string {
		if c.keys[name] == "" {
			fault = fmt.Errorf("No tool named %s is offered.", cmp.Or(name, `""`))
		}
		return cmp.Or(c.keys[name], name)
	}
	for _, name := range given.Forbidden {
		c.forbidden = append(c.forbidden, keyOf(name))
	}
	calls := given.Calls
	if given.Tool != "" {
		if calls = []project.ExpectedCall{given.ExpectedCall}; len(given.Calls) > 0 {
			fault = errors.New("It has both a tool and calls.")
		}
	}
	var choices []string
	for _, answer := range append([][]project.ExpectedCall{calls}, given.Alternatives...) {
		var wanted []WantedCall
		for _, call := range answer {
			one := WantedCall{Tool: keyOf(call.Tool), Arguments: cmp.Or(call.ArgumentsJSON, strings.TrimPrefix(string(call.Arguments), "null"))}
			if values, err := arguments.Parse(one.Arguments); err != nil {
				fault = errors.New("Its arguments are not a JSON object.")
			} else if one.fields, err = fieldsOf(values); err != nil {
				fault = fmt.Errorf("Its $match cannot be used: %w.", err)
			}
			if wanted = append(wanted, one); slices.Contains(c.forbidden, one.Tool) {
				fault = fmt.Errorf("It both expects and forbids %s.", one.Tool)
			}
		}
		c.answers, choices = append(c.answers, wanted), append(choices, c.choice(toolsOf(wanted)))
	}
	c.Calls, c.Choice, c.Expects = c.answers[0], choices[0], strings.Join(slices.Compact(choices), " or ")
	c.otherCalls = given.OtherCalls
	switch forbidden := strings.Join(c.forbidden, " or "); {
	case c.Expects == noTool && forbidden != "":
		c.otherCalls, c.Choice, c.Expects = true, "anything but "+forbidden, "anything but "+forbidden
	case forbidden != "":
		c.Expects += ", never " + forbidden
	case c.otherCalls && slices.Contains(choices, noTool):
		fault = errors.New("Any reply would be right for it. Expect a call, or forbid one.")
	}
	return fault
}

// facing returns a variant as it meets a case, which may bring its own tools.
func (c *ReviewedCase) facing(v *Prepared) *Prepared {
	if c.tools == nil {
		return v
	}
	own := *v
	own.functions, own.Tools = c.tools, nil
	for _, function := range c.tools {
		own.Tools = append(own.Tools, OfferedTool{Name: function.Name, Key: function.Name})
	}
	return &own
}

// conversation returns its messages, in which earlier calls have the names that a variant gives their tools.
func (c *ReviewedCase) conversation(v *Prepared) []*chat.Message {
	messages := slices.Clone(c.messages)
	copy(messages, c.signed)
	for i, message := range messages {
		messages[i] = new(*message)
		messages[i].Calls = slices.Clone(message.Calls)
		for j, call := range message.Calls {
			if at := v.rank(c.keys[call.Name]); at >= 0 {
				messages[i].Calls[j].Name = v.Tools[at].Name
			}
		}
	}
	return messages
}
