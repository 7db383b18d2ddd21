package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"loupe/cmd/loupe/internal/input"
	"loupe/cmd/loupe/internal/native"
	"loupe/internal/diag"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/service"
)

// session is one command's use of the service, on one FILE.
type session struct {
	*settings
	file *input.File
	// project is the file's as the flags change it, and remarks are what reading it found.
	project project.Project
	remarks diag.List
	service *service.Service
}

// params are the parts of a request beside its project and options.
type params map[string]any

// onFile makes a command take FILE, and act in a context that carries the host.
func (s *settings) onFile(command *cobra.Command, act func(context.Context, *session) error) *cobra.Command {
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one FILE: a project file, a share link or a source file", command.CommandPath())
		}
		return nil
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		opened, err := s.open(args[0])
		if err != nil {
			return err
		}
		options := native.Options{Console: s.console, AllowOrigins: s.allowOrigins, Environment: keylessEnvironment(), Python: s.python}
		if !opened.file.FromLink {
			options.File = opened.file.Path
		}
		machine, err := native.New(options)
		if err != nil {
			return err
		}
		defer machine.Close()
		return act(host.With(command.Context(), machine), opened)
	}
	return command
}

func (s *settings) open(argument string) (*session, error) {
	file, err := input.Open(argument)
	if err != nil {
		return nil, err
	}
	opened := &session{settings: s, file: file, service: service.New(service.Engine(), service.Workbench())}
	opened.project, opened.remarks = project.Parse(jsonutil.Must(file.Project))
	// With no worse than a misspelt key, the service can still say what else is wrong.
	if slices.ContainsFunc(opened.remarks, func(d diag.Diagnostic) bool { return d.Severity == diag.Error && d.Fix.From == "" }) {
		return nil, opened.report(opened.remarks)
	}
	model, err := s.over(opened.project.Model)
	if opened.project.Model = model; model != nil {
		// Key by key, so that the service still sees one that is misspelt.
		keys := jsonutil.ParseObject(file.Project["model"])
		for _, member := range jsonutil.ParseObject(jsonutil.Must(model)) {
			keys.Delete(member.Key)
			keys.Set(member.Key, member.Value)
		}
		file.Project["model"] = keys.JSON()
	}
	return opened, err
}

// ask makes a request about the project. Send gets the events of a method that has
// them, and has written them out when it returns.
func ask[Result any](ctx context.Context, s *session, method string, further params, send func(events []byte)) (Result, error) {
	request := params{
		"project": s.file.Project,
		// Natively no site is out of a tool's reach for want of CORS, which is what the relay is for.
		"options": params{"apiKey": s.keyFor(s.project.Model), "secrets": serviceKeys(s.project.MCPServers), "relay": true},
	}
	maps.Copy(request, further)
	var answer struct {
		Result Result `json:"result"`
		Error  string `json:"error"`
	}
	err := json.Unmarshal(s.service.Handle(ctx, method, jsonutil.Must(request), func(events []byte, _ bool) { send(events) }), &answer)
	if answer.Error != "" {
		err = fmt.Errorf("%s: %w", s.file.Name, errors.New(answer.Error))
	}
	return answer.Result, err
}

// report shows the diagnostics that are not errors, and returns those that are.
func (s *session) report(diagnostics diag.List) error {
	var faults []error
	for _, d := range diagnostics {
		if d.Severity == diag.Error {
			faults = append(faults, errors.New(s.file.Locate(d)))
		} else {
			s.console.Err.Line(styles[d.Severity], "%s", s.file.Locate(d))
		}
	}
	return errors.Join(faults...)
}

var styles = map[diag.Severity]color.Attribute{diag.Error: color.FgRed, diag.Warning: color.FgYellow, diag.Hint: color.Reset}

// missesTools reports whether a warning of the service's says that it could not see
// all the tools: a script stopped before its end, or an MCP server did not answer.
func missesTools(d diag.Diagnostic) bool {
	return strings.Contains(d.Message, "so the script stopped here") || strings.HasPrefix(d.Message, "The tools of the MCP server")
}

func (s *session) printJSON(value any) error {
	encoder := json.NewEncoder(s.console.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
