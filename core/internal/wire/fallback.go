package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"loupe/core/chat"
	"loupe/internal/endpoint"
	"loupe/internal/jsonutil"
)

// Fallback is another way to put a request, for a model that refuses the usual one.
// It is switched on by a field of ExtraBody that is never sent, so a log records it.
type Fallback struct {
	// Name is that field, without its prefix.
	Name string
	// Signs are in lower case, and a refusal that calls for it holds one of them.
	Signs []string
	// How ends the sentence "The request goes again".
	How string
}

const fallbackPrefix = "loupe:"

// FallsBack says whether a request is to be put in the fallback's way.
func (r Request) FallsBack(to Fallback) bool { return r.ExtraBody[fallbackPrefix+to.Name] != nil }

func (f Fallback) retry(why string) chat.Notice {
	return chat.Notice{
		Message: fmt.Sprintf("The request goes again %s. %s", f.How, why),
		Changed: map[string]json.RawMessage{fallbackPrefix + f.Name: json.RawMessage("true")},
	}
}

// Unforced is for models that take no forced tool choice, as many do not while they think.
var Unforced = Fallback{
	Name: "unforced", Signs: []string{"tool_choice", "tool choice", "forced tool", "forced function"},
	How: `with the tool choice "auto", since this model cannot be forced to call a tool`,
}

// SchemaInPrompt is for a model whose refusal of an output schema, alone or beside tools, holds one of the signs.
func SchemaInPrompt(signs ...string) Fallback {
	return Fallback{Name: "schema_in_prompt", Signs: signs, How: "with the output schema in the system message"}
}

var errSchemaStopsCalls = errors.New("the output schema prevents calls")

// schemaStopsCalls tells from the opening of a reply what the server's address did not: that the model had no way to call a tool.
func (c *Client) schemaStopsCalls(request chat.Request, opening string) bool {
	if request.OutputSchema == "" || !endpoint.ServiceBehind(opening).SchemaStopsCalls {
		return false
	}
	sent, _ := c.prepare(request) // as it was for the body
	return sent.OutputSchema != "" && sent.mayCall()
}

// amend answers a refusal of the body that was sent with a retry that changes it.
func (c *Client) amend(refusal string, request chat.Request, sent []byte, changed map[string]json.RawMessage) (chat.Notice, bool) {
	if c.dialect.Amend != nil {
		if retry, ok := c.dialect.Amend(refusal, jsonutil.ParseObject(sent), changed); ok {
			return retry, true
		}
	}
	said, words := explain(parseLoosely(refusal)), Words(refusal)
	refusal = strings.ToLower(refusal)
	for _, field := range ownFields {
		given := request.ExtraBody[field] != nil && changed[field] == nil && jsonutil.ParseObject(sent).Get(field) != nil
		if given && slices.Contains(words, field) && holdsAny(refusal, unknownField...) {
			return Without(field), true
		}
	}
	for _, fallback := range c.dialect.Fallbacks {
		if !holdsAny(refusal, fallback.Signs...) {
			continue
		}
		other, retry := request, fallback.retry("The endpoint said: "+said)
		other.ExtraBody = merged(request.ExtraBody, retry.Changed)
		if body, err := c.Body(other); err == nil && !bytes.Equal(body, sent) {
			return retry, true
		}
	}
	return chat.Notice{}, false
}

var (
	// ownFields are settings of one API that a project still holds when it is forked to another.
	ownFields = strings.Fields(`generationConfig safetySettings output_config cache_control thinking top_k
		parallel_tool_calls seed stop presence_penalty frequency_penalty verbosity reasoning_effort`)
	unknownField = []string{"unknown name", "unknown parameter", "unrecognized", "extra inputs", "is unsupported"}
)

func holdsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Words splits a refusal so that a field's name is one word.
func Words(refusal string) []string {
	return strings.FieldsFunc(refusal, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Without is the retry that leaves out a field.
func Without(field string) chat.Notice {
	return chat.Notice{
		Message: fmt.Sprintf("The endpoint refused %s, so the request goes again without it.", field),
		Changed: map[string]json.RawMessage{field: json.RawMessage("null")},
	}
}
