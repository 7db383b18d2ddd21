package importer

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/provider"
)

// replyPaths are where the forms have the model's message. Anthropic's response is the message itself.
var replyPaths = []string{
	"choices.0.message", "candidates.0.content", "output.message", "generations.0.0.message", "generations.0.message", "message", "output", "@this",
}

// readResponse adds the reply to the messages, or else says why there is none.
func (c *conversation) readResponse(response gjson.Result) {
	if !response.Exists() {
		return
	}
	form := c.form
	switch text := strings.TrimSpace(response.Str); {
	case eventField.MatchString(text):
		events, _ := splitJSON(eventData(text)) // of a stream that was cut, the reader says so
		c.readStream(text, events)
	case response.Get("0.candidates").Exists():
		c.readStream(response.Raw, response.Array())
	default:
		c.readReply(response)
	}
	c.form = form
	c.refusal = cmp.Or(response.Get("error.message").Str, response.Get("0.error.message").Str, response.Get("error").Str)
	if len(c.messages) > c.asked {
		c.dropped.add("all of the response but its first message")
	} else if c.refusal == "" {
		c.notes.add("The response holds no reply that can be read.")
	}
}

func (c *conversation) readReply(response gjson.Result) {
	for _, path := range replyPaths {
		switch reply := response.Get(path); {
		case reply.IsObject() && reply.Get("role").Exists():
			members := fieldsOf(reply)
			members.skip("id", "model", "usage", "stop_reason")
			c.number++
			c.readMessage(members)
		case isMessage(reply), areMessages(reply.Array()):
			c.readMessages(reply)
		default:
			continue
		}
		return
	}
}

// readStream gives a logged stream to Loupe's own client, as if it were arriving. Nothing is sent.
func (c *conversation) readStream(stream string, events []gjson.Result) {
	if len(events) == 0 {
		return
	}
	c.number++
	form := chatForm
	switch kind := events[0].Get("type").Str; {
	case kind == "message_start":
		form = anthropicForm
	case events[0].Get("candidates").Exists():
		form = geminiForm
	case strings.HasPrefix(kind, "response."):
		form = responsesForm
	}
	logged := project.Model{BaseURL: UnnamedEndpoint, ID: "logged", API: formAPIs[form]}
	if (form == anthropicForm || form == geminiForm) && !opensJSON(stream) { // loggers leave out the closing events
		stream += "\n\ndata: [DONE]"
	}
	answer := func(context.Context, fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(stream + "\n\n"))}, nil
	}
	model, _ := provider.New(&logged, provider.Access{Fetch: answer, NoRetries: true}) // it has these APIs
	reply, err := model.Complete(context.Background(), chat.Request{}, func(chat.Progress) {})
	if err != nil {
		return
	}
	echo := func(text string) jsonutil.Object {
		if form == responsesForm {
			return object(project.ResponsesKey, gjson.Parse(text))
		}
		return jsonutil.ParseObject([]byte(text))
	}
	m := &message{role: "assistant", extra: echo(reply.Message.Echo)}
	m.addText(reply.Message.Text)
	for _, asked := range reply.Message.Calls {
		m.calls = append(m.calls, &call{id: asked.ID, name: asked.Name, arguments: asked.Arguments, extra: echo(asked.Echo)})
	}
	c.add(m)
}

// UnnamedEndpoint stands for the endpoint of a log that names none.
const UnnamedEndpoint = "https://logged.invalid/v1"
