package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/internal/experiment"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/secret"
)

func experimentMethods() Methods {
	return Methods{
		"choose": (*Service).choose, "cases": (*Service).readCases,
		"askAgain": (*Service).askAgain, "caseAt": (*Service).caseAt, "applyVariant": (*Service).applyVariant,
		"draftVariant": drafting((*experiment.Experiment).DraftVariant), "draftCases": drafting((*experiment.Experiment).DraftCases),
		"variants": func(s *Service, ctx context.Context, r request) (any, error) {
			p, diagnostics := project.Parse(r.Project)
			if err := diagnostics.Err(); err != nil {
				return nil, err
			}
			return s.prepare(ctx, r.Options, p), nil
		},
		"score":        withExperiment(func(_ context.Context, x *experimentRequest) (any, error) { return x.Report(), nil }),
		"csv":          withExperiment(func(_ context.Context, x *experimentRequest) (any, error) { return x.Report().CSV(), nil }),
		"experiment":   withExperiment(runExperiment),
		"trialRequest": withExperiment(rebuildTrial),
	}
}

func (*Service) readCases(_ context.Context, r request) (any, error) {
	var given struct {
		Data  []byte
		Known []project.Case
	}
	if err := json.Unmarshal(r.params, &given); err != nil {
		return nil, fmt.Errorf("the data cannot be read: %w", err)
	}
	return experiment.ReadCases(given.Data, given.Known)
}

// experimentRequest is a request about its project's experiment.
type experimentRequest struct {
	*experiment.Experiment `json:"-"`
	request                `json:"-"`

	// Variants are what the method of that name returned. Without them, the sources are declared anew.
	Variants []*experiment.Prepared `json:"variants"`
	Trials   []experiment.KeptTrial `json:"trials"`
	// Keys has an apiKey and headers for each origin. Those of the options are for the project's own.
	Keys map[string]options `json:"keys"`
	// Live asks for a report now and then while trials are made.
	Live bool `json:"live"`
}

func withExperiment(serve func(context.Context, *experimentRequest) (any, error)) func(*Service, context.Context, request) (any, error) {
	return func(s *Service, ctx context.Context, r request) (_ any, err error) {
		x := &experimentRequest{request: r}
		p, diagnostics := project.Parse(r.Project)
		if err := cmp.Or(diagnostics.Err(), json.Unmarshal(r.params, x)); err != nil {
			return nil, err
		}
		if x.Variants == nil {
			x.Variants = s.prepare(ctx, r.Options, p)
		}
		if x.Experiment, err = experiment.New(*cmp.Or(p.Experiment, &project.Experiment{}), x.Variants, x.Trials); err != nil {
			return nil, err
		}
		x.SetEnvironments(func(variant int) experiment.Environment {
			return s.environment(p, variant, x.optionsFor(x.Variants[variant]))
		})
		return serve(ctx, x)
	}
}

// optionsFor gives a variant the key and headers of its own origin, and no others.
func (x *experimentRequest) optionsFor(v *experiment.Prepared) options {
	own, origin := x.Options, experiment.Origin(cmp.Or(v.Endpoint, &project.Model{}).BaseURL)
	if origin != experiment.Origin(x.param("project.model.base_url").Str) {
		own.APIKey, own.Headers = "", nil
	}
	for at, given := range x.Keys {
		if experiment.Origin(at) == origin {
			own.APIKey, own.Headers = given.APIKey, given.Headers
		}
	}
	return own
}

// drafting serves a method for which the baseline's model writes something.
func drafting[Draft any](draft func(*experiment.Experiment, context.Context, chat.Model) (Draft, error)) func(*Service, context.Context, request) (any, error) {
	return withExperiment(func(ctx context.Context, x *experimentRequest) (any, error) {
		model, err := provider.New(x.Variants[0].Endpoint, x.optionsFor(x.Variants[0]).access())
		if err != nil {
			return nil, err
		}
		drafted, err := draft(x.Experiment, ctx, model)
		return json.RawMessage(x.keys().Mask(jsonutil.Must(drafted))), err
	})
}

// ExperimentProgress is what an experiment streams.
type ExperimentProgress struct {
	agent.Header
	experiment.TrialProgress
	Report *experiment.Report `json:"report,omitempty"`
}

func runExperiment(ctx context.Context, x *experimentRequest) (_ any, err error) {
	keys := x.keys()
	for _, given := range x.Keys {
		keys = append(keys, secret.Entered(given.APIKey, given.Headers, nil)...)
	}
	keys = keys.Distinctive()
	models := make([]chat.Model, len(x.Variants))
	for i, v := range x.Variants {
		if models[i], err = provider.New(v.Endpoint, x.optionsFor(v).access()); err != nil && v.Fault == "" {
			return nil, err
		}
	}
	var reportDue time.Time
	halted := x.Run(ctx, models, func(progress experiment.TrialProgress) {
		if progress.Record != nil && keys != nil { // an endpoint may repeat what it was sent
			_ = json.Unmarshal(keys.Mask(jsonutil.Must(progress.Record.Trial)), progress.Record.Trial) // it is still the same JSON
		}
		now := time.Now()
		item := &ExperimentProgress{Header: agent.Header{Type: "ExperimentProgress", Time: now.UnixMilli()}, TrialProgress: progress}
		if x.Live && now.After(reportDue) {
			item.Report = x.Report()
			reportDue = now.Add(250*time.Millisecond + 50*time.Since(now)) // reports must not slow the trials
		}
		x.emit(item)
	})
	report := x.Report()
	if halted != nil {
		report.Halted = halted.Error()
	}
	return report, nil
}

func rebuildTrial(_ context.Context, x *experimentRequest) (any, error) {
	if len(x.Trials) != 1 {
		return nil, errors.New("one trial is needed")
	}
	sent, model, err := x.Request(x.Trials[0].Slot)
	if err != nil {
		return nil, err
	}
	return rebuild(model, sent)
}
