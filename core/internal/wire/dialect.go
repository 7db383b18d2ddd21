// Package wire is what the clients of all model APIs share: addresses and keys,
// redirects, retries, server-sent events, the assembly of a reply, limits and
// redaction. An API adds only a [Dialect].
package wire

import (
	"encoding/json"
	"regexp"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/endpoint"
	"loupe/internal/jsonutil"
)

// Dialect is one API: it turns a request into a body, and a stream into pieces.
type Dialect struct {
	// API is its name in a [chat.ModelInfo].
	API string
	// Route is added to the base URL. It may have a query, and {model} for the model's id.
	Route string
	// Pasted matches any of the API's routes at the end of a base URL, from which it is taken off.
	Pasted *regexp.Regexp
	// Version is the start of the path that the API's own SDKs add to a bare host, if they do.
	Version string
	// KeyHeader takes the key, if the service does not decide that. Headers go with every request.
	KeyHeader string
	Headers   map[string]string
	// CallIDs are the ids that it takes, as in [endpoint.Service].
	CallIDs *regexp.Regexp

	// Encode returns the entries of the conversation that a message becomes. It is
	// nil if they depend on the other messages, and Body then reads those.
	Encode func(message chat.Message) ([]json.RawMessage, error)
	// Body returns a request's body, over which the client lays what is left of its ExtraBody.
	Body func(request Request) (jsonutil.Object, error)
	// Sections are the body's fields that group settings. ExtraBody changes their members, not the whole.
	Sections []string
	// NewReader returns the reader of one response to the request.
	NewReader func(reply *Assembly, request chat.Request) Reader

	// Amend, if set, may answer a refusal of the body that was sent with a retry that
	// changes its fields. Those in changed, which earlier retries set, must be left alone.
	Amend func(refusal string, sent jsonutil.Object, changed map[string]json.RawMessage) (chat.Notice, bool)
	// Fallbacks are tried in order on a refusal that Amend has no answer to.
	Fallbacks []Fallback
}

// Request is what a dialect makes a body of.
type Request struct {
	chat.Request
	Model   string
	Service *endpoint.Service
	// Conversation is the request's messages, encoded.
	Conversation []json.RawMessage
}

// Take removes a field from ExtraBody, for the dialect to send in its own words.
// A project may be run on any API, and names such settings as Chat Completions does.
func (r Request) Take(field string) gjson.Result {
	value := gjson.ParseBytes(r.ExtraBody[field])
	if value.Type == gjson.Null {
		return gjson.Result{}
	}
	delete(r.ExtraBody, field)
	return value
}

// Reader puts the JSON of one response into an [Assembly].
type Reader interface {
	// Read takes one stream event, or a whole body that was not streamed. An event that
	// only calls Assembly.Write may be the pattern by which later ones are read without it.
	Read(event gjson.Result) error
	// Finish completes the reply after the last event.
	Finish()
}
