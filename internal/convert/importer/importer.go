// Package importer reads tool definitions in the forms in which people have
// them: lists of tools, captured requests and curl commands.
//
// The text may hold a key, so no error or note quotes more of it than a name.
package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

const (
	maxTextBytes = 16 << 20
	maxTools     = 512
	// maxDepth bounds the search for tools inside envelopes and lists.
	maxDepth = 8
)

// Found is what a text holds. Each tool's parameters are a string of JSON.
type Found struct {
	Tools []project.ImportedTool `json:"tools"`

	// The rest of a request, as far as the text has it.
	System  string `json:"system,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	ModelID string `json:"model_id,omitempty"`
	BaseURL string `json:"base_url,omitempty"`
	API     string `json:"api,omitempty"`

	// KeyDropped says that the request had a key or another credential.
	KeyDropped bool `json:"key_dropped,omitempty"`
	// Notes name what was skipped or changed.
	Notes []string `json:"notes,omitempty"`
}

type reader struct {
	Found
	// secrets are the values of the credentials that were dropped.
	secrets []string
}

var (
	codeFence   = regexp.MustCompile("(?s)^\\s*```[^\n]*(\n.*)\n```\\s*$")
	eventField  = regexp.MustCompile(`^(data|event|id|retry)?:`)
	curlCommand = regexp.MustCompile(`(?i)\bcurl(\.exe)?[\s\p{Zs}]`)
)

// Read finds the tools in a text. It is an error if there are none.
func Read(text string) (Found, error) {
	if len(text) > maxTextBytes {
		return Found{}, errors.New("The text is larger than the limit of 16 MB.")
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	text = codeFence.ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), "$1")
	var r reader
	switch err := r.readText(text); {
	case err != nil:
		return Found{}, err
	case len(r.Tools) == 0:
		const none = `No tools were found: expected a list of tools, one tool, or a request with "tools" or "functions".`
		return Found{}, errors.New(strings.Join(append([]string{none}, r.Notes[:min(len(r.Notes), 3)]...), " "))
	case len(r.Tools) > maxTools:
		return Found{}, fmt.Errorf("There are more tools than the limit of %d.", maxTools)
	}
	r.blotSecrets()
	return r.Found, nil
}

func (r *reader) readText(text string) error {
	switch start := strings.TrimSpace(text); {
	case start == "":
		return errors.New("There is nothing to import.")
	case start[0] == '{' || start[0] == '[':
		return r.readJSON(text, "The JSON")
	case eventField.MatchString(start):
		return r.readJSON(eventData(text), "The event stream's JSON")
	case curlCommand.MatchString(text):
		return r.readCurl(text)
	case strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*") || start[0] == '#':
		return errors.New("The text starts with a comment, which JSON does not allow.")
	}
	return errors.New("This is not JSON, a curl command or an event stream. JSON starts with [ or {; in a browser, use Copy as cURL.")
}

// eventData blanks all of an event stream but its JSON, which keeps its lines.
func eventData(stream string) string {
	lines := strings.Split(stream, "\n")
	for i, line := range lines {
		data, isData := strings.CutPrefix(strings.TrimSpace(line), "data:")
		if lines[i] = ""; isData && strings.TrimSpace(data) != "[DONE]" {
			lines[i] = data
		}
	}
	return strings.Join(lines, "\n")
}

// readJSON reads any number of values, as in JSON Lines or the pages of a listing.
func (r *reader) readJSON(text, subject string) error {
	values, fault := jsonutil.Split(text)
	if fault != nil {
		return syntaxError(text, fault, subject)
	}
	for _, value := range values {
		r.readValue(gjson.Parse(value), 0)
	}
	return nil
}

func syntaxError(text string, fault *jsonutil.Fault, subject string) error {
	cause := fault.Cause.Error()
	switch before, rest := strings.TrimSpace(text[:fault.Offset]), text[fault.Offset:]; {
	case errors.Is(fault.Cause, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s ends before its brackets close. Was all of it copied?", subject)
	case strings.HasSuffix(before, ",") && strings.ContainsAny(rest[:1], "]}"):
		cause = "JSON allows no comma before a closing bracket"
	case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, "True"), strings.HasPrefix(rest, "False"), strings.HasPrefix(rest, "None"):
		cause = "this looks like Python; print it with json.dumps"
	case strings.HasPrefix(rest, "/"), strings.HasPrefix(rest, "#"):
		cause = "JSON allows no comments"
	case rest[0] >= 0x80:
		cause = fmt.Sprintf("%#U cannot stand there; use plain quotes and spaces", []rune(rest[:min(len(rest), 4)])[0])
	}
	return fmt.Errorf("%s cannot be read at line %d: %s.", subject, fault.Line, cause)
}

// envelopes are the keys under which JSON-RPC, logs, batch files and HAR entries keep their content.
var envelopes = []string{"result", "request", "body", "postData.text"}

func (r *reader) readValue(value gjson.Result, depth int) {
	if value.Type == gjson.String && json.Valid([]byte(value.Str)) {
		value = gjson.Parse(value.Str)
	}
	switch {
	case depth > maxDepth:
	case value.IsArray():
		for _, item := range value.ForEach {
			r.readValue(item, depth+1)
		}
	case !value.IsObject():
	case value.Get("type").Str != "namespace" && (value.Get("tools").IsArray() || value.Get("functions").IsArray()):
		r.readRequest(value)
	case value.Get("jsonrpc").Exists() && value.Get("error").Exists():
		r.note("The MCP server answered with the error %d.", value.Get("error.code").Int())
	default:
		if at := slices.IndexFunc(envelopes, func(key string) bool { return value.Get(key).Exists() }); at >= 0 && !value.Get("parameters").Exists() {
			r.readAddress(value)
			r.readValue(value.Get(envelopes[at]), depth+1)
		} else if !value.Get("jsonrpc").Exists() && !value.Get("model").Exists() {
			r.readTool(value)
		}
	}
}

func (r *reader) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); len(r.Notes) < maxTools && !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}
