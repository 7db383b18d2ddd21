package gosource

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const directivePrefix = "//loupe:"

// namesFunctions are the options whose values are functions of the file.
var namesFunctions = []string{
	"pre_hook", "post_hook", "tool_hooks", "dynamic_schema",
	"tools_factory", "knowledge_factory", "callable_tools_cache_key", "callable_knowledge_cache_key",
}

// optionPattern matches key, key=word and key="quoted text".
var optionPattern = regexp.MustCompile("^\\s*(\\w+)(?:(=)(\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|[^\\s\"`]*))?(?:\\s|$)")

// directive reads the //loupe:verb lines of a comment into JSON with the keys
// of target. It returns nil if there are none.
func (r *reader) directive(doc *ast.CommentGroup, verb string, target reflect.Type) json.RawMessage {
	options := r.options(doc, verb, target)
	if options == nil {
		return nil
	}
	encoded, _ := jsonutil.Marshal(options) // each value is valid JSON
	return encoded
}

func (r *reader) options(doc *ast.CommentGroup, verb string, target reflect.Type) map[string]json.RawMessage {
	if doc == nil {
		return nil
	}
	var options map[string]json.RawMessage
	for _, comment := range doc.List {
		rest, found := strings.CutPrefix(comment.Text+" ", directivePrefix+verb+" ")
		if !found {
			continue
		}
		if r.claimed = append(r.claimed, comment); options == nil {
			options = map[string]json.RawMessage{}
		}
		for strings.TrimSpace(rest) != "" {
			match := optionPattern.FindStringSubmatch(rest)
			if match == nil {
				r.fail(comment, `cannot read %q: options are key, key=word or key="some text"`, strings.TrimSpace(rest))
				break
			}
			rest = rest[len(match[0]):]
			if value, err := r.option(target, match[1], match[2] != "", match[3]); err != nil {
				r.fail(comment, "%v", err)
			} else {
				options[match[1]] = value
			}
		}
	}
	return options
}

func (r *reader) option(target reflect.Type, key string, hasValue bool, text string) (json.RawMessage, error) {
	keys := project.Keys(target)
	t := keys[key]
	if t == nil {
		return nil, fmt.Errorf("%s is not an option; the options are %s", key, strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	unquoted, notQuoted := strconv.Unquote(text)
	if notQuoted == nil {
		text = unquoted
	}
	if slices.Contains(namesFunctions, key) {
		for name := range strings.SplitSeq(text, ",") {
			if !r.functions[name] {
				return nil, fmt.Errorf("%s names %q, which is not a function of this file", key, name)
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
		encoded = jsonutil.Must(strings.Split(text, ","))
	case t.Kind() == reflect.Map:
		encoded = json.RawMessage(text)
	}
	if json.Unmarshal(encoded, reflect.New(t).Interface()) != nil {
		return nil, fmt.Errorf("%s must be set to %s", key, project.Expected(t))
	}
	return encoded, nil
}

var spacedDirective = regexp.MustCompile(`^//\s+loupe:\w+`)

// readLooseDirectives reads //loupe:agent, which may stand anywhere, and warns
// of directives that would otherwise do nothing in silence.
func (r *reader) readLooseDirectives() {
	r.Agent = map[string]json.RawMessage{}
	for _, group := range r.file.Comments {
		maps.Copy(r.Agent, r.options(group, "agent", reflect.TypeFor[project.Agent]()))
		for _, comment := range group.List {
			switch {
			case spacedDirective.MatchString(comment.Text):
				r.fail(comment, "a directive has no space after the slashes: write //loupe:…")
			case strings.HasPrefix(comment.Text, directivePrefix) && !slices.Contains(r.claimed, comment):
				r.Diagnostics.Add(diag.Warning, r.line(comment),
					"This directive does nothing. Put //loupe:tool directly above an exported function, //loupe:toolkit above a variable, or //loupe:agent anywhere.")
			}
		}
	}
}
