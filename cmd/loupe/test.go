package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"loupe/cmd/loupe/internal/native"
	"loupe/cmd/loupe/internal/results"
	"loupe/internal/diag"
	"loupe/internal/experiment"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/service"
	"loupe/internal/userfiles"
)

// tester is the command test, with its flags.
type tester struct {
	*session
	minAccuracy    float64
	cases          []string
	junit, results string
	asJSON, resume bool
}

func testCommand(common *settings) *cobra.Command {
	command := &cobra.Command{
		Use: "test FILE", Short: "Run the experiment, and exit 1 if the model chooses too badly",
		Long: "Ask the model every case of the project's experiment, under each variant. Tools run only for whole runs.\n" +
			"It exits 1 if the baseline's accuracy is below the minimum, or if requests failed.",
	}
	t, flags := &tester{}, command.Flags()
	flags.Float64Var(&t.minAccuracy, "min-accuracy", 1, "the `SHARE` from 0 to 1 that the baseline must get right")
	flags.StringArrayVar(&t.cases, "cases", nil, "take the cases from `FILE`, in CSV, JSON Lines or BFCL's form, in place of the project's (repeatable)")
	flags.StringVar(&t.junit, "junit", "", "write JUnit XML to `FILE`")
	flags.BoolVar(&t.asJSON, "json", false, "print the report as JSON, in place of the table")
	flags.BoolVar(&t.resume, "resume", false, "ask only what the kept results lack")
	flags.StringVar(&t.results, "results", "", "keep the results in `FILE` (default: one in your cache directory)")
	return common.onFile(command, func(ctx context.Context, s *session) error {
		t.session = s
		return t.test(ctx)
	})
}

func (t *tester) test(ctx context.Context) error {
	if inRange := t.minAccuracy >= 0 && t.minAccuracy <= 1; !inRange {
		return fmt.Errorf("--min-accuracy must be from 0 to 1, such as 0.9, not %v", t.minAccuracy)
	}
	variants, plan, err := t.prepare(ctx)
	if err != nil {
		return err
	}
	if err := t.writeJUnit(plan); err != nil { // before any request is paid for, and so that no earlier report stands
		return err
	}
	report, err := t.makeTrials(host.With(ctx, unasking{host.From(ctx), t.decidedOrigins()}), variants)
	if err != nil {
		return err
	}
	if t.asJSON {
		err = t.printJSON(report)
	} else {
		t.printReport(report)
	}
	return cmp.Or(err, t.writeJUnit(report), t.verdict(ctx, report))
}

// unasking lets the tools of whole runs reach no origin that would take a question.
type unasking struct {
	host.Host
	decided []string
}

func (h unasking) Permit(ctx context.Context, address string) error {
	if origin, err := native.Origin(address); err == nil && !slices.Contains(h.decided, origin) {
		return fmt.Errorf("the user has not allowed tools to reach %s (--allow-origin)", origin)
	}
	return h.Host.Permit(ctx, address)
}

// decidedOrigins are those of the flags, and those of the MCP servers, which listing their tools has asked about.
func (t *tester) decidedOrigins() []string {
	origins := slices.Clone(t.allowOrigins)
	for _, server := range t.project.MCPServers {
		origins = append(origins, server.URL)
	}
	for i := range origins {
		origins[i], _ = native.Origin(origins[i]) // a faulty one allows nothing
	}
	return origins
}

// prepare refuses whatever would let a test pass without asking what its author meant to ask.
func (t *tester) prepare(ctx context.Context) (variants json.RawMessage, plan *experiment.Report, err error) {
	if err := t.mayRun(); err != nil {
		return nil, nil, err
	}
	if err := t.takeCases(ctx); err != nil {
		return nil, nil, err
	}
	if err := t.seesAllTools(ctx); err != nil {
		return nil, nil, err
	}
	if variants, err = ask[json.RawMessage](ctx, t.session, "variants", nil, nil); err != nil {
		return nil, nil, err
	}
	if plan, err = ask[*experiment.Report](ctx, t.session, "score", params{"variants": variants}, nil); err != nil {
		return nil, nil, err
	}
	var faults diag.List
	if !slices.ContainsFunc(plan.Cases, func(c experiment.ReviewedCase) bool { return !c.Draft }) {
		faults.Add(diag.Error, 0, "There is no case to ask. Add experiment.cases to the project, or give --cases.")
	}
	for i, c := range plan.Cases {
		switch {
		case c.Draft:
			faults.Add(diag.Warning, 0, "experiment.cases[%d] is left out. %s", i, c.Fault)
		case c.Fault != "" && t.cases != nil:
			faults.Add(diag.Error, 0, "Case %d of %s cannot be asked. %s", i+1, strings.Join(t.cases, " and "), c.Fault)
		case c.Fault != "":
			faults.Add(diag.Error, 0, "experiment.cases[%d] cannot be asked. %s", i, c.Fault)
		}
	}
	for i, score := range plan.Scores[1:] {
		if score.Fault != "" {
			faults.Add(diag.Error, 0, "experiment.variants[%d] cannot be run: %s", i, score.Fault)
		}
	}
	return variants, plan, t.report(faults)
}

func (t *tester) takeCases(ctx context.Context) error {
	if t.cases == nil {
		return nil
	}
	var cases json.RawMessage
	for _, name := range t.cases {
		data, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, userfiles.Cause(err))
		}
		if cases, err = ask[json.RawMessage](ctx, t.session, "cases", params{"data": data, "known": cases}, nil); err != nil {
			return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		}
	}
	design := jsonutil.ParseObject(t.file.Project["experiment"])
	design.Delete("cases")
	design.Set("cases", cases)
	t.file.Project["experiment"] = design.JSON()
	return nil
}

// seesAllTools describes the project, and each variant that has a source of its own.
func (t *tester) seesAllTools(ctx context.Context) error {
	const advice = "\n    A test would go without some of the tools, so none is run."
	baseline, err := t.describe(ctx)
	diagnostics := baseline.Diagnostics
	for i, d := range diagnostics {
		if missesTools(d) {
			diagnostics[i].Severity, diagnostics[i].Message = diag.Error, d.Message+advice
		}
	}
	for i, variant := range t.variants() {
		if variant.Source == nil || err != nil {
			continue
		}
		var described service.Description
		described, err = ask[service.Description](ctx, t.session, "describe", params{"project": t.project.With(variant)}, nil)
		if at := slices.IndexFunc(described.Diagnostics, missesTools); at >= 0 {
			missed := described.Diagnostics[at]
			diagnostics.Add(diag.Error, 0, "experiment.variants[%d].source.code:%d: %s%s", i, missed.Line, missed.Message, advice)
		}
	}
	return cmp.Or(err, t.report(diagnostics))
}

// makeTrials keeps each trial as it is made. If it is cancelled, it returns the report so far.
func (t *tester) makeTrials(ctx context.Context, variants json.RawMessage) (*experiment.Report, error) {
	file, kept, err := t.openResults()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	keys := params{}
	for _, model := range t.models() {
		keys[model.BaseURL] = params{"apiKey": t.keyFor(model)}
	}
	request := params{"variants": variants, "trials": kept}
	plan, err := ask[*experiment.Report](ctx, t.session, "score", request, nil)
	if err != nil {
		return nil, err
	} else if plan.Pending == 0 {
		t.console.Err.Line(color.Faint, "The kept results lack nothing.")
		return plan, nil
	}
	t.console.Err.Line(color.Faint, "%s", plan.Plan)
	t.explainUnsentKey()
	request["keys"] = keys

	bar := t.console.Err.Bar(plan.Pending)
	var unkept error
	report, err := ask[*experiment.Report](ctx, t.session, "experiment", request, func(items []byte) {
		for _, item := range gjson.ParseBytes(items).Array() {
			if record := item.Get("record"); record.Exists() && unkept == nil {
				unkept = file.Add([]byte(record.Raw))
			}
			if item.Get("slowed").Bool() {
				bar.Describe("Slowed by the endpoint")
			}
			_ = bar.Set64(item.Get("done").Int()) // a bar that cannot be drawn is no loss
		}
	})
	if _ = bar.Finish(); unkept != nil {
		t.console.Err.Line(color.FgYellow, "Not all results could be kept for --resume: %v.", unkept)
	}
	return report, err
}

// openResults names the usual file after FILE and its model, so that tests of several models keep apart.
func (t *tester) openResults() (file results.File, kept []json.RawMessage, err error) {
	if t.results != "" {
		if file, kept, err = results.Open(t.results, t.resume); err != nil {
			err = fmt.Errorf("%s: %w", t.results, userfiles.Cause(err))
		}
		return file, kept, err
	}
	var subject any = t.file.Path
	if t.file.Path == "" {
		subject = t.file.Project
	}
	name := fmt.Sprintf("%.12x.jsonl", sha256.Sum256(jsonutil.Must([]any{subject, cmp.Or(t.project.Model, &project.Model{}).ID})))
	cache, err := os.UserCacheDir()
	if err == nil {
		file, kept, err = results.Open(filepath.Join(cache, "loupe", "results", name), t.resume)
	}
	if err != nil && !t.resume { // a user with no home, as in some containers, can still test
		t.console.Err.Line(color.FgYellow, "No results are kept for --resume: %v. Name a file with --results.", err)
		return results.Open(os.DevNull, false)
	}
	return file, kept, err
}

func (t *tester) verdict(ctx context.Context, report *experiment.Report) error {
	const rounding = 1e-9 // the mean of shares that come to exactly the minimum may fall just short of it
	switch accuracy := report.Scores[0].Accuracy; {
	case report.Pending > 0 && ctx.Err() != nil:
		t.console.Err.Line(color.FgYellow, "To make the %s still lacking, add --resume.", counted(report.Pending, "request"))
		return ctx.Err()
	case report.Pending > 0:
		return failure(fmt.Sprintf("%s\nTo make the %s still lacking, add --resume.", cmp.Or(report.Halted, "Requests failed."), counted(report.Pending, "request")))
	case *accuracy < t.minAccuracy-rounding:
		return failure(fmt.Sprintf("The baseline's accuracy is %.4g, below the minimum of %v.", *accuracy, t.minAccuracy))
	}
	return nil
}
