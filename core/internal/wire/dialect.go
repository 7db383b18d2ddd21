// Package wire is what the clients of all model APIs share: addresses and keys,
// redirects, retries, server-sent events, the assembly of a reply, limits and
// redaction. An API adds only a [Dialect].
package wire

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/endpoint"
	"loupe/internal/jsonutil"
)

// Dialect is one API: it turns a request into a body, and a stream into pieces.
type Dialect struct {
	// API is its name in a [chat.ModelInfo].
	API string
	// Route is added to the base URL. It is first taken off one that ends in it, as are OtherRoutes.
	Route       string
	OtherRoutes []string
	// KeyHeader takes the key, if the service does not decide that. Headers go with every request.
	KeyHeader string
	Headers   map[string]string

	// Encode returns the entries of the conversation that a message becomes.
	Encode func(message chat.Message) ([]json.RawMessage, error)
	// Body returns a request's body, over which the client lays its ExtraBody.
	Body func(request Request) (jsonutil.Object, error)
	// NewReader returns the reader of one response to the request.
	NewReader func(reply *Assembly, request chat.Request) Reader
	// Amend, if set, may answer a refusal of the body that was sent with a retry that
	// changes its fields. Those in changed, which earlier retries set, must be left alone.
	Amend func(refusal string, sent jsonutil.Object, changed map[string]json.RawMessage) (chat.Notice, bool)
}

// Request is what a dialect makes a body of.
type Request struct {
	chat.Request
	Model   string
	Service *endpoint.Service
	// Conversation is the request's messages, encoded.
	Conversation []json.RawMessage
}

// Reader puts the JSON of one response into an [Assembly].
type Reader interface {
	// Read takes one stream event, or a whole body that was not streamed. An event that
	// only calls Assembly.Write may be the pattern by which later ones are read without it.
	Read(event gjson.Result) error
	// Finish completes the reply after the last event.
	Finish()
}
