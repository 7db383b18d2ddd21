package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/internal/arguments"
	"loupe/internal/govalue"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const (
	maxTools      = 512
	maxNameLength = 64
)

var (
	// schemaKeys are those of all the forms. MCP and Bedrock spell input_schema in camel case.
	schemaKeys    = []string{"parameters", "input_schema", "parametersJsonSchema"}
	refusedInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)
	// numberKey is one that JavaScript would move to the front of its object.
	numberKey = regexp.MustCompile(`"\d+":`)
)

// toolList gathers tools, each with its parameters as a string of JSON.
type toolList struct {
	list []project.ImportedTool
	// renamed gives the new name of each tool that needed one.
	renamed map[string]string
	notes   notes
	schemas *schemas
}

// schemas holds each schema that has been read, since a log repeats its tools in every request.
type schemas map[string]*parameters

type parameters struct {
	// quoted is a string of compact JSON, and stored the same as a project keeps it.
	quoted, stored json.RawMessage
	checker        *arguments.Checker
	// unreadable keeps its tool from being imported, and invalid from being called.
	unreadable, invalid error
}

func (all *schemas) of(given json.RawMessage) *parameters {
	if known := (*all)[string(given)]; known != nil {
		return known
	} else if *all == nil {
		*all = schemas{}
	}
	s := &parameters{}
	if s.stored, s.unreadable = (project.ImportedTool{Parameters: given}).Schema(); s.stored != nil {
		s.quoted = jsonutil.Must(string(s.stored))
		if s.checker, s.invalid = arguments.NewChecker(s.stored); govalue.MayRound(s.stored) || numberKey.Match(s.stored) {
			s.stored = s.quoted
		}
	}
	if (*all)[string(given)] = s; s.quoted != nil {
		(*all)[string(s.quoted)] = s
	}
	return s
}

func isTool(entry *fields) bool {
	return entry.has("name") && entry.has(schemaKeys...) || entry.get("function", "toolSpec").IsObject() || entry.has("functionDeclarations")
}

func (l *toolList) readAll(entries gjson.Result) {
	for _, entry := range embedded(entries).Array() {
		l.read(entry)
	}
}

// read reads one definition, or Gemini's entry that holds several.
func (l *toolList) read(given gjson.Result) {
	entry := fieldsOf(embedded(given))
	definition, kind := entry, entry.take("type").Str
	if declarations := entry.take("functionDeclarations"); declarations.Exists() {
		l.readAll(declarations)
		l.skipBuiltIn(entry)
		return
	} else if entry.get("function", "toolSpec").IsObject() {
		definition = fieldsOf(entry.take("function", "toolSpec"))
	}
	name, parameters := definition.take("name").Str, definition.take(schemaKeys...)
	if inner := parameters.Get("json"); inner.Exists() { // Bedrock's wrapper
		parameters = inner
	} else if parameters.Get("type").Str == "OBJECT" {
		parameters = geminiSchema(parameters)
	}
	switch {
	case len(l.list) > maxTools:
		return
	case kind == "object":
		l.notes.add(`A bare schema was skipped. Give it a name: {"name": "…", "parameters": {…}}.`)
		return
	case kind != "" && kind != "function" && !parameters.Exists():
		l.notes.add("The tool of type %.64q was skipped: only function tools can be imported.", kind)
		return
	case name == "" && len(entry.left) == 1 && entry.left[0].value.IsObject():
		l.skipBuiltIn(entry)
		return
	case name == "":
		l.notes.add("An entry with no name was skipped.")
		return
	}

	name, s := l.sendableName(name), l.schemas.of(json.RawMessage(parameters.Raw))
	if s.unreadable != nil {
		l.notes.add("%s was skipped: %v.", name, s.unreadable)
		return
	} else if s.invalid != nil {
		l.notes.add("The schema of %s is not valid, so every call of it is refused until that is mended: %.400v.", name, s.invalid)
	}
	l.add(project.ImportedTool{
		Name: name, Description: definition.take("description").Str, Parameters: s.quoted,
		Strict: cmp.Or(definition.take("strict").Bool(), entry.take("strict").Bool()),
	})
	definition.skip(classKey)
	for _, member := range append(definition.rest(), entry.rest()...) {
		l.notes.add("A tool's %.60s is not kept.", member.Key)
	}
}

// skipBuiltIn names what Gemini and Bedrock list among the tools by a key alone, such as googleSearch.
func (l *toolList) skipBuiltIn(entry *fields) {
	entry.skip(classKey)
	for _, member := range entry.left {
		l.notes.add("The tool of type %.64q was skipped: only function tools can be imported.", member.name)
	}
}

func (l *toolList) add(t project.ImportedTool) {
	if l.index(t.Name) >= 0 {
		l.notes.add("%s is defined more than once; the first is imported.", t.Name)
	} else if len(l.list) <= maxTools {
		l.list = append(l.list, t)
	}
}

func (l *toolList) index(name string) int {
	return slices.IndexFunc(l.list, func(t project.ImportedTool) bool { return t.Name == name })
}

func sameTool(a, b project.ImportedTool) bool {
	return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Parameters, b.Parameters)
}

// forProject has each schema as an object, unless JavaScript would change that.
func (l *toolList) forProject() []project.ImportedTool {
	tools := slices.Clone(l.list[:min(len(l.list), maxTools)])
	for i := range tools {
		tools[i].Parameters = l.schemas.of(tools[i].Parameters).stored
	}
	return tools
}

// sendableName mends a name that MCP or Gemini allows and other endpoints refuse.
func (l *toolList) sendableName(name string) string {
	mended := refusedInName.ReplaceAllString(name, "_")
	if mended = mended[:min(len(mended), maxNameLength)]; mended != name {
		l.notes.add("%.80q becomes %s: a name is at most %d of the characters a-z, A-Z, 0-9, _ and -.", name, mended, maxNameLength)
		if l.renamed == nil {
			l.renamed = map[string]string{}
		}
		l.renamed[name] = mended
	}
	return mended
}
