package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// compose decides the next request and says how it differs from the last.
func (r *run) compose() *ModelRequestStarted {
	event := &ModelRequestStarted{Turn: r.state.turns + 1}
	if model := r.model().Info(); model != r.state.model {
		event.Model = &model
	}
	if system := r.systemMessage(); system != r.state.system {
		event.System = &system
	}
	if functions := r.functions(); !slices.EqualFunc(functions, r.state.tools, sameFunction) {
		if encoded := string(jsonutil.Must(functions)); encoded != r.state.toolsJSON {
			event.ToolsJSON = encoded
		}
	}
	if settings := r.settings(); !sameSettings(settings, r.state.settings) {
		event.Settings = &settings
	}
	return event
}

func sameFunction(a, b schema.Function) bool {
	return a.Name == b.Name && a.Description == b.Description && a.Strict == b.Strict && bytes.Equal(a.Parameters, b.Parameters)
}

func sameSettings(a, b chat.Settings) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	// A log spells the extra body in its own way.
	encodedA, errA := jsonutil.Marshal(a)
	encodedB, errB := jsonutil.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(encodedA, encodedB)
}

func (r *run) settings() chat.Settings {
	settings := r.agent.Settings
	if output := r.outputSchema(); len(output) > 0 {
		sent, _ := schema.AsObject(output)
		settings.OutputSchema = string(sent)
	}
	switch {
	case r.overLimit(r.state.callCount):
		settings.ToolChoice = "none"
	case r.state.corrections >= maxCorrections && len(r.tools) > 0:
		settings.ToolChoice = "none" // some servers hold an answer to its schema only if no call may come
	case r.state.callCount > 0 && settings.ToolChoice != "none" && settings.ToolChoice != "auto":
		settings.ToolChoice = ""
	}
	return settings
}

// functions returns the tools' schemas, with the dynamic ones brought up to date.
func (r *run) functions() []schema.Function {
	functions := make([]schema.Function, len(r.tools))
	for i, o := range r.tools {
		if o.Tool.DynamicSchema != nil {
			o.sent = r.dynamicFunction(o)
		}
		functions[i] = o.sent
	}
	return functions
}

func (r *run) dynamicFunction(o *activeTool) schema.Function {
	base := o.Function
	base.Parameters = slices.Clone(base.Parameters)
	view := r.runContext(r.state.session)
	var function schema.Function
	var err error
	r.during(func() {
		function, err = perform(r, "", func(ctx context.Context) (schema.Function, error) {
			return o.Tool.DynamicSchema(ctx, view, base)
		})
	})
	if err == nil && (!json.Valid(function.Parameters) || jsonutil.ParseObject(function.Parameters) == nil) {
		err = errors.New("its parameters are not a JSON Schema object")
	}
	if err != nil {
		r.notice("", "The dynamic schema of %s failed, so its base schema is sent: %v", base.Name, err)
		return o.Function
	}
	function.Name = base.Name
	return function
}

func (r *run) systemMessage() string {
	var instructions []string
	for _, instruction := range r.agent.Instructions {
		if len(r.agent.Instructions) > 1 {
			instruction = "- " + instruction
		}
		instructions = append(instructions, instruction)
	}
	parts := []string{r.fill(r.agent.Description), r.fill(strings.Join(instructions, "\n"))}
	if r.agent.Role != "" {
		parts = append(parts, "Your role: "+r.fill(r.agent.Role))
	}
	for _, o := range r.tools {
		// By paragraph, so that a toolkit's instructions stand once for all its tools.
		for paragraph := range strings.SplitSeq(o.Tool.Instructions, "\n\n") {
			if paragraph != "" && !slices.Contains(parts, paragraph) {
				parts = append(parts, paragraph)
			}
		}
	}
	if r.agent.Markdown && len(r.outputSchema()) == 0 {
		parts = append(parts, "Format your answers in Markdown.")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

var placeholder = regexp.MustCompile(`\{[^{}\s"]+\}`)

// fill replaces each {key} that has a value. Other braces stay.
func (r *run) fill(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if match == topicMark && r.topic != nil {
			return *r.topic
		}
		key := match[1 : len(match)-1]
		encoded := r.state.session.State[key]
		if dependency, ok := r.dependencies()[key]; ok && encoded == nil {
			encoded, _ = jsonutil.Marshal(dependency) // one that JSON cannot carry has no text
		}
		value, err := jsonutil.Decode(encoded)
		if text, isText := value.(string); isText {
			return text
		} else if err != nil {
			return match
		}
		return string(jsonutil.Must(value)) // spelled alike however the log was stored
	})
}

// modelError is a failed request, with what came back.
type modelError struct {
	error
	reply chat.Reply
}

func (e *modelError) Unwrap() error { return e.error }

// ask sends the request and logs the reply as it arrives.
func (r *run) ask() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	var reasoning strings.Builder
	reply, err := r.model().Complete(r.ctx, r.state.request(), func(progress chat.Progress) {
		switch progress := progress.(type) {
		case chat.Text:
			r.emit(&RunContent{Text: string(progress)})
		case chat.Reasoning:
			reasoning.WriteString(string(progress))
			r.emit(&ReasoningContent{Text: string(progress)})
		case chat.CallPiece:
			r.emit(&ToolCallArguments{Index: progress.Index, Name: progress.Name, Text: progress.Arguments})
		case chat.Notice:
			r.emit(&Notice{Message: progress.Message, WaitMS: progress.Wait.Milliseconds(), Changed: progress.Changed})
		}
	})
	if err != nil {
		return &modelError{err, reply}
	}
	reply.Message.Role = chat.Assistant
	reply.Message.Calls = r.ids.distinct(reply.Message.Calls)
	r.emit(&ModelRequestCompleted{
		Message: reply.Message, FinishReason: reply.FinishReason, Usage: reply.Usage, Status: reply.Status, Raw: reply.Raw,
	})
	if len(reply.Message.Calls) == 0 {
		r.noticeCallInText(reply.Message.Text, reasoning.String())
	}
	return nil
}
