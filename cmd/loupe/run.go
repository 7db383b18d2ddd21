package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
)

func runCommand(common *settings) *cobra.Command {
	command := &cobra.Command{
		Use: "run FILE", Short: "Run the tool loop, and show its trace",
		Long: "Run the tool loop, and show its trace. Tools really execute.\nAt a pause it asks you, and exits 1 if it has no terminal.",
	}
	prompt := command.Flags().StringP("prompt", "p", "", "the `TEXT` to ask, in place of the project's prompt")
	asJSON := command.Flags().Bool("json", false, "print the events, one a line")
	return common.onFile(command, func(ctx context.Context, s *session) error {
		if *prompt != "" {
			s.file.Project["prompt"] = jsonutil.Must(*prompt)
		}
		if err := s.readyToRun(ctx); err != nil {
			return err
		}
		if *asJSON {
			return s.converse(ctx, func(_ agent.Event, encoded []byte) { fmt.Fprintf(s.console.Out, "%s\n", encoded) })
		}
		return s.trace(ctx)
	})
}

// readyToRun finds the faults that have a place in the file, which a run would tell only in words.
func (s *session) readyToRun(ctx context.Context) error {
	if err := s.mayRun(); err != nil {
		return err
	}
	diagnostics, err := s.diagnose(ctx)
	if err != nil {
		return err
	}
	// A run gives its own warnings, and sees the tools that were missed.
	if slices.ContainsFunc(diagnostics, missesTools) || diagnostics.Err() == nil {
		diagnostics = s.remarks
	}
	if err := s.report(diagnostics); err != nil {
		return err
	}
	if s.explainUnsentKey(); s.project.Model == nil {
		s.console.Err.Line(color.Faint, "The demo model answers, which is simulated. Name a real one with --base-url and --model.")
	}
	return nil
}

// trace shows a run in words.
func (s *session) trace(ctx context.Context) error {
	var outcome error
	result, _ := agent.Print(s.console.Out, func(yield func(agent.Event, error) bool) { // the stream keeps its own error
		outcome = s.converse(ctx, func(event agent.Event, _ []byte) {
			if _, failed := event.(*agent.RunError); !failed || event.Head().ParentRunID != "" { // that one is the command's error
				yield(event, nil)
			}
		})
	})
	if outcome == nil && result.Usage.Input > 0 {
		s.console.Err.Line(color.Faint, "%d tokens in, %d out.", result.Usage.Input, result.Usage.Output)
	}
	return outcome
}

// converse runs the project to its end, through any pauses. If an event cannot be
// written out, the run stops before the tool that it announces.
func (s *session) converse(ctx context.Context, show func(event agent.Event, encoded []byte)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var events []json.RawMessage
	var last agent.Event
	receive := func(list []byte) {
		var batch agent.Log
		if err := batch.UnmarshalJSON(list); err != nil {
			stop(err)
			return
		}
		for i, encoded := range gjson.ParseBytes(list).Array() {
			events, last = append(events, json.RawMessage(encoded.Raw)), batch[i]
			show(last, events[len(events)-1])
		}
		if err := s.console.Out.Err(); err != nil {
			stop(err)
		}
	}
	_, err := ask[any](ctx, s, "run", nil, receive)
	if last == nil && err != nil {
		return err
	}
	for err == nil && ctx.Err() == nil {
		switch end := last.(type) {
		case *agent.RunCompleted:
			return nil
		case *agent.RunError:
			return failure(end.Message)
		case *agent.RunPaused:
			decisions, refusal := s.decide(ctx, end.Pending)
			if refusal != nil {
				return failure("The run is paused: " + refusal.Error() + ".")
			}
			_, err = ask[any](ctx, s, "resume", params{"events": events, "decisions": decisions}, receive)
		default:
			err = errors.New("the run was cancelled")
		}
	}
	if err != nil && ctx.Err() == nil { // the service has not ended the run, as it has in all other cases
		header := agent.Header{Type: "RunError", RunID: gjson.GetBytes(events[0], "run_id").Str, Time: last.Head().Time}
		receive(jsonutil.Must(agent.Log{&agent.RunError{Header: header, Message: err.Error()}}))
	}
	return failure(errors.Join(err, context.Cause(ctx)).Error())
}
