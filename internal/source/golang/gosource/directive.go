package gosource

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/suggest"
)

const (
	toolDirective    = "//loupe:tool"
	toolkitDirective = "//loupe:toolkit"
	agentDirective   = "//loupe:agent"
)

// directives gives the type whose keys each directive takes.
var directives = map[string]reflect.Type{
	toolDirective:    reflect.TypeFor[project.ToolOptions](),
	toolkitDirective: reflect.TypeFor[tool.ToolkitOptions](),
	agentDirective:   reflect.TypeFor[project.Agent](),
}

// namesFunctions are the options whose values are functions of the file.
var namesFunctions = []string{
	"pre_hook", "post_hook", "tool_hooks", "dynamic_schema",
	"tools_factory", "knowledge_factory", "callable_tools_cache_key", "callable_knowledge_cache_key",
}

// optionPattern matches key, key=word and key="quoted text".
var optionPattern = regexp.MustCompile("^\\s*([\\w-]+)(?:(=)(\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|[^\\s\"`]*))?(?:\\s|$)")

// directive reads the directive's lines of a doc comment into JSON. It returns nil if there are none.
func (r *reader) directive(name string, doc *ast.CommentGroup) json.RawMessage {
	if doc == nil {
		return nil
	}
	if options := r.options(name, doc); options != nil {
		return jsonutil.Must(options)
	}
	return nil
}

func (r *reader) options(directive string, groups ...*ast.CommentGroup) (options map[string]json.RawMessage) {
	for _, group := range groups {
		for _, comment := range group.List {
			rest, found := strings.CutPrefix(comment.Text, directive)
			if !found || rest != "" && rest[0] != ' ' && rest[0] != '\t' {
				continue
			}
			if r.claimed[comment] = true; options == nil {
				options = map[string]json.RawMessage{}
			}
			r.Diagnostics.AddErr(diag.Error, r.line(comment), r.readOptions(directive, rest, options))
		}
	}
	return options
}

func (r *reader) readOptions(directive, text string, into map[string]json.RawMessage) error {
	var faults []error
	for strings.TrimSpace(text) != "" {
		match := optionPattern.FindStringSubmatch(text)
		if match == nil {
			faults = append(faults, fmt.Errorf(`cannot read %q: options are key, key=word or key="some text"`, strings.TrimSpace(text)))
			break
		}
		text = text[len(match[0]):]
		switch value, err := r.option(directive, match[1], match[2] != "", match[3]); {
		case err != nil:
			faults = append(faults, err)
		case into[match[1]] != nil && string(into[match[1]]) != string(value):
			faults = append(faults, fmt.Errorf("%s is given twice; give it once, and write a list with commas", match[1]))
		default:
			into[match[1]] = value
		}
	}
	return errors.Join(faults...)
}

func (r *reader) option(directive, key string, hasValue bool, text string) (json.RawMessage, error) {
	keys := project.Keys(directives[directive])
	t := keys[key]
	if t == nil {
		return nil, suggest.Unknown(key, slices.Collect(maps.Keys(keys)), "%s is not an option of %s.", key, directive)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	unquoted, notQuoted := strconv.Unquote(text)
	if notQuoted == nil {
		text = unquoted
	}
	names := []string{text}
	if t.Kind() == reflect.Slice {
		names = listComma.Split(text, -1)
	}
	if slices.Contains(namesFunctions, key) {
		for _, name := range names {
			if err := r.checkFunction(key, name); err != nil {
				return nil, err
			}
		}
	}

	encoded := json.RawMessage(strings.ToLower(text))
	switch {
	case !hasValue:
		encoded = json.RawMessage("true")
	case t.Kind() == reflect.String, key == "instructions":
		return jsonutil.Marshal(text)
	case t.Kind() == reflect.Slice:
		encoded = jsonutil.Must(names)
	case t.Kind() == reflect.Map:
		encoded = json.RawMessage(text)
	}
	if json.Unmarshal(encoded, reflect.New(t).Interface()) != nil || string(encoded) == "null" {
		return nil, fmt.Errorf("%s must be set to %s", key, project.Expected(t))
	}
	return encoded, nil
}

var listComma = regexp.MustCompile(` *, *`)

// checkFunction also refuses a hook whose answer would be passed over, as the false of a guard would.
func (r *reader) checkFunction(key, name string) error {
	function := r.functions[name]
	if function == nil {
		return suggest.Unknown(name, slices.Collect(maps.Keys(r.functions)), "%s names %q, which is not a function of this file.", key, name)
	}
	results := function.Type.Results
	onlyError := results.NumFields() == 0 || results.NumFields() == 1 && baseName(results.List[0].Type) == "error"
	switch {
	case (key == "pre_hook" || key == "post_hook") && !onlyError:
		return fmt.Errorf("%s cannot be a %s, which returns error or nothing; an error is what stops the call", name, key)
	case key == "tool_hooks" && onlyError:
		return fmt.Errorf("%s cannot be one of tool_hooks, which return the call's result", name)
	}
	return nil
}

// A comment was meant as a directive if it begins as one in any case and spacing,
// or with a slip in those words and then an option.
var (
	directiveInAnyForm = regexp.MustCompile(`(?i)^[/*]*[\s*@]*loupe:\w+`)
	wordsBeforeOption  = regexp.MustCompile(`^([/*]*[\s*@]*(\w+\s*[-:;._]\s*\w+|loupe\s+\w+))\s+(\w+)`)
)

// refuseIdleDirectives reports each directive that nothing has read, since it may be a guard.
func (r *reader) refuseIdleDirectives() {
	for _, group := range r.file.Comments {
		for _, comment := range group.List {
			for i, line := range strings.Split(comment.Text, "\n") {
				switch written, meant := attemptedDirective(line); {
				case written == "" || r.claimed[comment]:
				case i > 0 && strings.HasPrefix(line, "//"): // among code that is commented out
				case strings.HasPrefix(comment.Text, "/*"):
					r.Diagnostics.Add(diag.Error, r.line(comment)+i, "A directive does nothing inside /* */. Write %s on a line of its own.", meant)
				case written != meant:
					r.Diagnostics.AddErr(diag.Error, r.line(comment), suggest.Unknown(written, []string{meant}, "%s is not a directive.", written))
				default:
					r.fail(comment, "This directive does nothing here. Put %s on a line of its own directly above an exported function or a toolkit's method, "+
						"%s directly above a single variable, or %s anywhere.", toolDirective, toolkitDirective, agentDirective)
				}
			}
		}
	}
}

// attemptedDirective returns the start of a line that was meant as a directive, and which one it is nearest.
func attemptedDirective(line string) (written, meant string) {
	nearest := func(words string) string {
		unknown, _ := errors.AsType[*suggest.UnknownError](suggest.Unknown("//"+words, slices.Collect(maps.Keys(directives)), ""))
		return unknown.Meant
	}
	if written = directiveInAnyForm.FindString(line); written != "" {
		return written, cmp.Or(nearest(strings.TrimLeft(written, "/*@ \t")), toolDirective)
	}
	if match := wordsBeforeOption.FindStringSubmatch(line); match != nil {
		if meant = nearest(match[2]); meant != "" && project.Keys(directives[meant])[match[3]] != nil {
			return match[1], meant
		}
	}
	return "", ""
}
