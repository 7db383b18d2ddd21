package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fatih/color"
	"github.com/tidwall/gjson"

	"loupe/internal/project"
	"loupe/internal/source/languages"
)

// mayDescribe is mayRun, unless the tools can be known by reading the project.
func (s *session) mayDescribe() error {
	if language, err := languages.Named(s.project.Source.Language); (err != nil || !language.For(s.project.Source.Code).Executes()) && len(s.project.MCPServers) == 0 {
		return nil
	}
	return s.mayRun()
}

// mayRun refuses a link that the user has not trusted, and shows what trusting it would let it do.
func (s *session) mayRun() error {
	if !s.file.FromLink || s.trust {
		return nil
	}
	s.showCode("Its source", s.project.Source)
	for _, variant := range s.variants() {
		s.showCode(fmt.Sprintf("The source of its variant %q", variant.Name), variant.Source)
	}
	for _, key := range []string{"agent", "prompt"} {
		if value := s.file.Project[key]; value != nil {
			s.console.Err.Line(color.Bold, "Its %s:", key)
			s.console.Err.Print(color.Reset, gjson.GetBytes(value, "@pretty").Raw)
		}
	}
	for _, model := range s.models() {
		key := "no key"
		if s.keyFor(model) != "" {
			key = "your key"
		}
		if origin := originOf(model.BaseURL); origin != "" {
			s.console.Err.Line(color.Reset, "Prompts and results go to %s, with %s.", origin, key)
		}
	}
	for _, server := range s.project.MCPServers {
		s.console.Err.Line(color.Reset, "It names an MCP server at %s.", cmp.Or(originOf(server.URL), "an invalid address"))
	}
	return fmt.Errorf("%s: nothing of it has run. It would run with your rights and your files, in no sandbox; to allow that, add --trust", s.file.Name)
}

func (s *session) showCode(title string, source *project.Source) {
	if source == nil || source.Code == "" {
		return
	}
	s.console.Err.Line(color.Bold, "%s:", title)
	for i, line := range strings.Split(strings.TrimRight(strings.ReplaceAll(source.Code, "\r\n", "\n"), "\n"), "\n") {
		s.console.Err.Print(color.Faint, fmt.Sprintf("%4d  ", i+1))
		s.console.Err.Print(color.Reset, line+"\n")
	}
}

func (s *session) variants() []project.Variant {
	return cmp.Or(s.project.Experiment, &project.Experiment{}).Variants
}

// models are the project's and those of its variants.
func (s *session) models() (models []*project.Model) {
	for _, variant := range append([]project.Variant{{Model: s.project.Model}}, s.variants()...) {
		if variant.Model != nil {
			models = append(models, variant.Model)
		}
	}
	return models
}
