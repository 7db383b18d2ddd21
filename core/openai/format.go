package openai

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// format is one wire format.
type format interface {
	// route is added to the base URL.
	route() string
	// encode returns the entries of the conversation that a message becomes.
	encode(message chat.Message) ([]json.RawMessage, error)
	// fields returns the part of a request's body that differs between formats.
	fields(to endpoint, conversation []json.RawMessage, request chat.Request) (jsonutil.Object, error)
	newReader(reply *assembly, request chat.Request) reader
}

// reader turns the JSON of one response into a reply.
type reader interface {
	// read takes one stream event, or a whole body that was not streamed.
	read(event gjson.Result) error
	// finish completes the reply after the last event.
	finish()
}

func formatNamed(api string) (format, error) {
	switch api {
	case "", "chat":
		return completions{}, nil
	case "responses":
		return responses{}, nil
	}
	return nil, fmt.Errorf(`the model's API is %q, but must be "chat" or "responses"`, api)
}
