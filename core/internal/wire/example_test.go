package wire_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

type talkReader struct{ *wire.Assembly }

func (r talkReader) Read(event gjson.Result) error {
	r.Write(&r.Text, event.Get("say"))
	if use := event.Get("use"); use.Exists() {
		r.ForbidShortcut()
		call := r.StartCall()
		call.Name = use.Str
		r.Extend(call, event.Get("with").Raw)
	}
	r.SetFinishReason(event.Get("end").Str)
	return wire.ErrorIn(event)
}

func (talkReader) Finish() {}

// A made-up API, which has nothing in common with OpenAI's.
func ExampleDialect() {
	talk := &wire.Dialect{
		API: "talk", Route: "/talk", Pasted: regexp.MustCompile(`/talk$`), KeyHeader: "x-key", Headers: map[string]string{"x-version": "1"},
		Encode: func(message chat.Message) ([]json.RawMessage, error) {
			return []json.RawMessage{jsonutil.Must(message.Text)}, nil
		},
		Body: func(request wire.Request) (jsonutil.Object, error) {
			return wire.Object("to", request.Model, "said", jsonutil.Array(request.Conversation)), nil
		},
		NewReader: func(reply *wire.Assembly, _ chat.Request) wire.Reader { return talkReader{reply} },
	}
	endpoint := func(_ context.Context, request fetch.Request) (*fetch.Response, error) {
		fmt.Println(request.URL, request.Header, string(request.Body))
		return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(`data: {"say":"One "}

data: {"say":"moment."}

data: {"use":"get_time","with":{"city":"Oslo"},"end":"tool_use"}
`))}, nil
	}

	client := wire.New(talk, wire.Settings{BaseURL: "models.test/v1/talk", Model: "m", APIKey: "k", Fetch: endpoint})
	reply, err := client.Complete(context.Background(), chat.Request{Messages: []*chat.Message{{Role: chat.User, Text: "Time?"}}}, nil)
	fmt.Println(reply.Message.Text, reply.Message.Calls, reply.FinishReason, err)
	// Output:
	// https://models.test/v1/talk map[content-type:application/json x-key:k x-version:1] {"to":"m","said":["Time?"]}
	// One moment. [{ get_time {"city":"Oslo"} }] tool_calls <nil>
}
