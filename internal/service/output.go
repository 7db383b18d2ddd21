package service

import (
	"context"
	"fmt"

	"loupe/core/agent"
	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
	"loupe/internal/source"
)

// OutputDetail is what the page shows of an agent's output schema.
type OutputDetail struct {
	// SchemaJSON is what the model is sent, as text so that its numbers stay exact.
	SchemaJSON string `json:"schema_json"`
	// Wrapped says that the answer is no object, and so is asked for as a property of one.
	Wrapped bool `json:"wrapped,omitempty"`
	// Member names the member of the team whose answer this is.
	Member string `json:"member,omitempty"`
}

// setOutputs gives the agent, and each member that its spec lists, the form of its answer.
func (b *blueprint) setOutputs(a *agent.Agent, spec project.Agent, declaration protocol.Declaration) {
	built, declared, err := source.OutputSchema(spec.OutputSchema, declaration)
	b.diagnostics.AddErr(diag.Error, 0, err)
	if a.Settings.OutputSchema = built; declared.Function != "" {
		a.CheckAnswer = checkedBy(declared)
	}
	for i, member := range spec.Members {
		b.setOutputs(a.Members[i], member, declaration)
	}
}

// checkedBy has the runner make a value of the type, which runs the type's own validators.
func checkedBy(declared protocol.DeclaredTool) func(context.Context, string) error {
	return func(ctx context.Context, answer string) error {
		value, err := jsonutil.Decode([]byte(answer))
		if err != nil {
			return fmt.Errorf("it is not valid JSON (%w)", err)
		}
		_, err = runner.Tool(declared)(ctx, &tool.Call{Name: declared.Signature.Name, Arguments: map[string]any{schema.AnswerKey: value}})
		return err
	}
}

func (d *Description) addOutput(a *agent.Agent, member string) {
	if given := a.Settings.OutputSchema; given != "" && jsonutil.ParseObject([]byte(given)) != nil {
		sent, wrapped := schema.AsObject([]byte(given))
		d.Outputs = append(d.Outputs, OutputDetail{string(sent), wrapped, member})
	}
}
