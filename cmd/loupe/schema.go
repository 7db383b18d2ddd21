package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"loupe/internal/diag"
	"loupe/internal/service"
)

func schemaCommand(common *settings) *cobra.Command {
	command := &cobra.Command{Use: "schema FILE", Short: "Print the tools as a model is sent them"}
	return common.onFile(command, func(ctx context.Context, s *session) error {
		description, err := s.describe(ctx)
		if err := cmp.Or(err, s.report(description.Diagnostics)); err != nil {
			return err
		}
		return s.printJSON(description.Tools)
	})
}

func (s *session) describe(ctx context.Context) (service.Description, error) {
	if err := s.mayDescribe(); err != nil {
		return service.Description{}, err
	}
	return ask[service.Description](ctx, s, "describe", nil, nil)
}

// diagnose returns what describing the project finds or, if that is no error, what its compiler does too.
func (s *session) diagnose(ctx context.Context) (diag.List, error) {
	description, err := s.describe(ctx)
	if err != nil || description.Diagnostics.Err() != nil || s.project.Source.Code == "" {
		return description.Diagnostics, err
	}
	compiled, err := ask[diag.List](ctx, s, "check", nil, nil)
	return append(description.Diagnostics, compiled...), err
}
