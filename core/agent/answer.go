package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"loupe/core/schema"
	"loupe/internal/gotype"
	"loupe/internal/jsonutil"
)

// maxCorrections is how often a run sends an answer back for not fitting its schema.
const maxCorrections = 2

// OutputSchemaOf returns the JSON Schema of T, for the OutputSchema of an agent's
// Settings. Fields and their tags are read as those of a tool's parameters are.
func OutputSchemaOf[T any]() (string, error) {
	t := reflect.TypeFor[T]()
	signature, err := gotype.Answer(t.Name(), gotype.Reflected{}.Of(t), 0)
	if err != nil {
		return "", err
	}
	built, err := signature.BuildAnswer()
	return string(built), err
}

// answersFor returns the agent whose output schema holds for this run. The last
// assignment gives its leader's answer.
func (r *run) answersFor() *Agent {
	if r.topic != nil && r.caller.callID == stepID(len(r.leader.agent.Assignments)-1) {
		if leader := r.leader.answersFor(); leader.Settings.OutputSchema != "" {
			return leader
		}
	}
	return r.agent
}

func (r *run) outputSchema() json.RawMessage {
	return json.RawMessage(r.answersFor().Settings.OutputSchema)
}

func checkOutputSchema(output json.RawMessage) (err error) {
	if len(output) == 0 {
		return nil
	}
	if _, err = checkers.of(output); err == nil && !strings.HasPrefix(strings.TrimSpace(string(output)), "{") {
		err = errors.New("it must be an object")
	}
	if err != nil {
		return fmt.Errorf("output_schema is not a valid JSON Schema: %w", err)
	}
	return nil
}

// conclude ends the run with the model's answer. If that does not fit the output
// schema and may still go back to the model, it returns neither an event nor an error.
func (r *run) conclude(text string) (Event, error) {
	if len(r.outputSchema()) == 0 {
		return r.completed(text), nil
	}
	answer, fault := r.structured(text)
	switch {
	case fault == nil:
		return &RunCompleted{Content: answer}, nil
	case r.ctx.Err() != nil:
		return nil, r.ctx.Err()
	case r.state.corrections >= maxCorrections:
		return nil, fmt.Errorf("the answer still does not fit output_schema after %d corrections: %w", maxCorrections, fault)
	}
	sent, _ := schema.AsObject(r.outputSchema())
	r.emit(&Notice{
		Message:    fmt.Sprintf("The answer does not fit output_schema, so it goes back to the model (%d of %d): %v.", r.state.corrections+1, maxCorrections, fault),
		Correction: fmt.Sprintf("Your answer was not accepted: %v. Answer again, with nothing but JSON that fits this schema:\n%s", fault, sent),
	})
	return nil, nil
}

// stopped ends the run with the result of a tool, which cannot be sent back.
func (r *run) stopped(result string) Event {
	if len(r.outputSchema()) == 0 {
		return r.completed(result)
	}
	answer, fault := r.structured(result)
	if fault != nil {
		r.notice("", "A tool ended the run, and its result, which is the answer, does not fit output_schema: %v.", fault)
		answer = result
	}
	return &RunCompleted{Content: answer}
}

// completed puts the results that are shown before an answer in plain text.
func (r *run) completed(answer string) Event {
	parts := slices.Concat(r.state.shown, r.state.turn.texts(isShown), []string{answer})
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return &RunCompleted{Content: strings.Join(parts, "\n\n")}
}

var codeFence = regexp.MustCompile("(?s)^```\\w*\\s*(.*?)\\s*```$")

// structured returns the JSON of an answer that fits the output schema and passes the agent's own check.
func (r *run) structured(text string) (string, error) {
	checker, err := checkers.of(r.outputSchema())
	if err != nil {
		return "", err
	}
	text = codeFence.ReplaceAllString(strings.TrimSpace(text), "$1")
	answer, changes, err := checker.CheckAnswer(text)
	if _, wrapped := schema.AsObject(r.outputSchema()); wrapped && json.Valid([]byte(text)) {
		if outer := jsonutil.ParseObject([]byte(text)); len(outer) == 1 && outer[0].Key == schema.AnswerKey {
			answer, changes, err = checker.CheckAnswer(string(outer[0].Value))
		}
	}
	if check := r.answersFor().CheckAnswer; err == nil && check != nil {
		r.during(func() {
			_, err = perform(r, "", func(ctx context.Context) (any, error) { return nil, check(ctx, answer) })
		})
	}
	if err == nil && len(changes) > 0 {
		r.notice("", "In the answer, %s.", strings.Join(changes, "; "))
	}
	return answer, err
}
