package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"loupe/internal/diag"
	"loupe/internal/lint/sourcemap"
	"loupe/internal/service"
)

func lintCommand(common *settings) *cobra.Command {
	return common.onFile(&cobra.Command{Use: "lint FILE", Short: "Print advice on the tools, and exit 1 if they have an error"}, lint)
}

func lint(ctx context.Context, s *session) error {
	diagnostics, err := s.diagnose(ctx)
	if err != nil {
		return err
	}
	advice, err := ask[service.Advice](ctx, s, "lint", nil, nil)
	if err != nil {
		return err
	}
	for _, finding := range advice.Findings {
		line := cmp.Or(finding.Span, &sourcemap.Span{}).Line
		diagnostics.Add(finding.Severity, line, "%s (%s)\n    %s", finding.Message, finding.Rule, finding.Fix)
	}
	slices.SortStableFunc(diagnostics, func(a, b diag.Diagnostic) int { return a.Line - b.Line })
	counts := map[diag.Severity]int{}
	for _, d := range diagnostics {
		counts[d.Severity]++
		s.console.Out.Line(styles[d.Severity], "%s", s.file.Locate(d))
	}
	summary := fmt.Sprintf("%s, %s, %s.", counted(counts[diag.Error], "error"), counted(counts[diag.Warning], "warning"), counted(counts[diag.Hint], "hint"))
	if counts[diag.Error] > 0 {
		return failure(summary)
	}
	s.console.Err.Line(color.Faint, "%s About %s for %s.", summary, counted(advice.Tokens, "token"), counted(len(advice.Tools), "tool"))
	return nil
}
