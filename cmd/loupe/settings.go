package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loupe/cmd/loupe/internal/console"
	"loupe/internal/endpoint"
	"loupe/internal/project"
	"loupe/internal/provider"
)

// settings are the flags that all commands have.
type settings struct {
	console *console.Console

	baseURL, model, api, python string
	allowOrigins                []string
	trust                       bool
}

func (s *settings) bind(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&s.baseURL, "base-url", "", "the `URL` of the model's endpoint, in place of the project's (or LOUPE_BASE_URL)")
	flags.StringVar(&s.model, "model", "", "the model's `ID`, in place of the project's (or LOUPE_MODEL)")
	flags.StringVar(&s.api, "api", "", "the `NAME` of the endpoint's API, in place of the project's")
	flags.StringVar(&s.python, "python", "", "the `PATH` of a Python interpreter or environment (default: the active one)")
	flags.StringSliceVar(&s.allowOrigins, "allow-origin", nil, "let tools reach `ORIGIN` without asking; may be repeated")
	flags.BoolVar(&s.trust, "trust", false, "let a link run its code and contact its servers")
	var apis []string
	for _, kind := range provider.Kinds {
		if kind.IsEndpoint() {
			apis = append(apis, cobra.CompletionWithDesc(kind.API, kind.Label))
		}
	}
	_ = root.RegisterFlagCompletionFunc("api", cobra.FixedCompletions(apis, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// namedURL is the endpoint that the user has named, as opposed to one that a file does.
func (s *settings) namedURL() string { return cmp.Or(s.baseURL, os.Getenv("LOUPE_BASE_URL")) }

// over returns a project's model, which may be nil, as the flags and the environment change it.
func (s *settings) over(own *project.Model) (*project.Model, error) {
	kind, _ := provider.KindOf(own) // the service reports an unknown one
	if !kind.IsEndpoint() && s.namedURL() == "" {
		if s.model != "" || s.api != "" {
			return nil, errors.New("the project names no endpoint, so --model and --api need --base-url")
		}
		return own, nil
	}
	var model project.Model
	if kind.IsEndpoint() {
		model = *own
	} else if kind.LocalID != "" { // the server has the same weights
		model.ID, model.API = cmp.Or(own.ID, kind.LocalID), provider.Kinds[0].API
	}
	if s.namedURL() != "" {
		if _, err := endpoint.Parse(s.namedURL()); err != nil {
			return nil, fmt.Errorf("--base-url: %w", err)
		}
		model.BaseURL = s.namedURL()
	}
	model.ID, model.API = cmp.Or(s.model, os.Getenv("LOUPE_MODEL"), model.ID), cmp.Or(s.api, model.API)
	if model.ID == "" && !kind.IsEndpoint() {
		return nil, errors.New("the project names no model, so --base-url needs --model")
	}
	return &model, nil
}
