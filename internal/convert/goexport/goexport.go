// Package goexport writes a Go project as a program on core/.
//
// The code is written already formatted, which spares the download go/format.
// It sets fields one statement at a time, which leaves no columns to align.
package goexport

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/diag"
	"loupe/internal/endpoint"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/golang/gosource"
)

// Program is the files of a Go module.
type Program struct {
	Files []GoFile `json:"files"`
	// Notes name what could not be carried, or works differently outside the page.
	Notes []string `json:"notes"`
}

// GoFile is one file of a [Program].
type GoFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Session is what the page has beside the project. None of it is written out.
type Session struct {
	APIKey   string
	Headers  map[string]string
	HasFiles bool
}

const goMod = `module agent

go 1.26.0

require loupe v0.0.0

// Loupe's module has no public address, so Go takes it from a checkout on this
// computer. Change the path to yours, and then run: go mod tidy
replace loupe => ../loupe
`

// exporter gathers the declarations of main.go.
type exporter struct {
	project     project.Project
	declaration protocol.Declaration
	source      *source
	diagnostics diag.List
	notes       []string

	// functions are the declarations so far, and taken their names.
	functions []*block
	taken     map[string]bool
	// own are the source's tools and toolkits, and then the imported tools.
	own []ownProvider
	// builtIn gives the call that makes a built-in toolkit, by its name and options.
	builtIn map[string]string
}

// Export writes a project whose source is Go, and in which the engine has found no error.
func Export(p project.Project, declaration protocol.Declaration, session Session) (Program, error) {
	e := &exporter{project: p, declaration: declaration, notes: []string{}, taken: map[string]bool{}, builtIn: map[string]string{}}
	var err error
	if e.source, err = readSource(p.Source.Code); err != nil {
		return Program{}, err
	}
	spec := p.AgentOver(e.declaration.Agent, &e.diagnostics)
	e.writeModel(session)
	e.writeOwnTools()
	tools := e.functions[1:]
	e.functions = e.functions[:1:1]
	e.writeAgent("newAgent", spec, e.offeredUnasked(spec), true)
	e.functions = append(e.functions, tools...)
	e.noteWhatStays(session)

	files := []GoFile{{"go.mod", goMod}, {"main.go", e.mainFile()}}
	if err := e.diagnostics.Err(); err != nil {
		return Program{}, err
	}
	if strings.TrimSpace(p.Source.Code) != "" {
		files = append(files, GoFile{gosource.FileName, e.source.text})
	}
	return Program{files, e.notes}, nil
}

func (e *exporter) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.notes, note) {
		e.notes = append(e.notes, note)
	}
}

func (e *exporter) fail(format string, args ...any) {
	e.diagnostics.Add(diag.Error, 0, "The source cannot be exported: %s.", fmt.Sprintf(format, args...))
}

func (e *exporter) noteWhatStays(session Session) {
	if len(e.project.Messages) > 0 {
		e.note("The project's messages are not included. Give them as the Messages of agent.Input.")
	}
	if session.HasFiles {
		e.note("The workspace's files are not included. Put them in the folder where the program runs.")
	}
	if e.project.SampleData && strings.Contains(e.project.Source.Code, "hacker-news.firebaseio.com") {
		e.note("Sample data does not answer the source's own requests: they go to the real Hacker News.")
	}
	if e.project.Lesson != nil || e.project.Experiment != nil || e.project.Recording != nil {
		e.note("The project's lesson, experiment and recording belong to the page, and are not included.")
	}
	if e.source.renamedMain != "" {
		e.note("The source's own main is renamed %s, and is not called.", e.source.renamedMain)
	}
}

// function starts a declaration under the wanted name, or the like of it, and returns the name.
func (e *exporter) function(wanted, comment, signature string) (string, *block) {
	name := wanted
	for n := 2; e.taken[name]; n++ {
		name = wanted + strconv.Itoa(n)
	}
	b := &block{}
	if comment != "" {
		b.comment(name + " " + comment)
	}
	b.line("func %s%s {", name, signature)
	e.taken[name], e.functions = true, append(e.functions, b)
	return name, b
}

// writeModel writes the project's endpoint and input, as the defaults of the program's flags.
func (e *exporter) writeModel(session Session) {
	model := e.project.Model
	kind, _ := provider.KindOf(model)
	if !kind.IsEndpoint() {
		model, kind = &project.Model{}, provider.Kinds[0]
		e.note("The demo model exists only in the page, as does one that you play. Name an endpoint with -base-url and -model.")
	}
	base := model.BaseURL
	if strings.ContainsAny(base, "?@") || endpoint.KeyShape.MatchString(base) || session.APIKey != "" && strings.Contains(base, session.APIKey) {
		// The address that a client reports holds no secret, and serves as a base URL.
		client, _ := provider.New(model, provider.Access{APIKey: session.APIKey}) // its kind is known
		base = client.Info().URL
		e.note("Any key in the base URL is left out, as is its query but for api-version. Give the whole URL with -base-url.")
	}
	b := &block{}
	e.functions = append(e.functions, b)
	b.line("var baseURL = flag.String(%q, %s, %q)", "base-url", quote(base), "an endpoint of the "+kind.Label+" API")
	b.line("var modelID = flag.String(%q, %s, %q)", "model", quote(model.ID), "the id of the model")
	b.line("")
	b.line("func newClient(id string) *%s.Client {", kind.Package)
	b.line(`client := &%s.Client{BaseURL: *baseURL, Model: id, APIKey: os.Getenv("LLM_API_KEY")}`, kind.Package)
	if kind.Package == provider.Kinds[0].Package { // the only one with a choice of API
		b.set("client.API", model.API)
	}
	b.set("client.StallTimeout", project.Seconds(model.StallTimeoutSeconds))
	if len(session.Headers) > 0 {
		b.line("client.Headers = map[string]string{}")
	}
	for _, name := range slices.Sorted(maps.Keys(session.Headers)) {
		b.line("client.Headers[%q] = os.Getenv(%q)", name, variableName("LLM_"+name))
		e.note("The header %s is read from %s in the environment.", name, variableName("LLM_"+name))
	}
	b.end("client")
	b.line("")
	b.line("func newInput() agent.Input {")
	b.line("in := agent.Input{Prompt: %s}", quote(e.project.Prompt))
	b.set("in.UserID", e.project.UserID)
	b.set("in.SessionID", e.project.SessionID)
	b.end("in")
}

var notAlphanumeric = regexp.MustCompile(`[^a-zA-Z0-9]+`)

func variableName(name string) string {
	return strings.ToUpper(notAlphanumeric.ReplaceAllString(name, "_"))
}

// identifier makes lookupOrderTool of "lookup_order" and "Tool".
func identifier(name, kind string) string {
	var id strings.Builder
	for word := range strings.FieldsSeq(notAlphanumeric.ReplaceAllString(strings.TrimLeft(name, "0123456789_- "), " ") + " " + kind) {
		if id.Len() == 0 {
			id.WriteString(strings.TrimLeft(strings.ToLower(word[:1])+word[1:], "0123456789"))
		} else {
			id.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return id.String()
}
