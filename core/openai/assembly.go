package openai

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/internal/jsonutil"
)

// assembly is a reply in the making, in any wire format.
type assembly struct {
	progress  func(chat.Progress)
	text      growing
	reasoning growing
	calls     []*draftCall
	echo      jsonutil.Object
	usage     chat.Usage
	// finishReason is in the words of Chat Completions.
	finishReason string
	// ended says that the endpoint marked the end of the stream.
	ended bool
}

// growing is text that is reported in pieces.
type growing struct {
	strings.Builder
	reported int
}

func (g *growing) news() string {
	piece := g.String()[g.reported:]
	g.reported = g.Len()
	return piece
}

type draftCall struct {
	id, name  string
	arguments growing
	echo      jsonutil.Object
	announced bool
}

// flush reports what has arrived since the last flush.
func (a *assembly) flush() {
	if piece := a.reasoning.news(); piece != "" {
		a.progress(chat.Reasoning(piece))
	}
	if piece := a.text.news(); piece != "" {
		a.progress(chat.Text(piece))
	}
	for i, call := range a.calls {
		if piece := call.arguments.news(); piece != "" || !call.announced {
			call.announced = true
			a.progress(chat.CallPiece{Index: i, Name: call.name, Arguments: piece})
		}
	}
}

func (a *assembly) notice(format string, args ...any) {
	a.progress(chat.Notice{Message: fmt.Sprintf(format, args...)})
}

// reply judges how the stream ended and, if the reply can be used, returns it.
func (a *assembly) reply(url string) (chat.Reply, error) {
	message := chat.Message{Role: chat.Assistant, Text: strings.ToValidUTF8(a.text.String(), "\uFFFD"), Echo: echoText(a.echo)}
	cutOff := a.finishReason == "length" || a.finishReason == "model_length" || a.finishReason == "max_tokens"
	empty := strings.TrimSpace(message.Text) == "" && len(a.calls) == 0
	switch {
	case a.finishReason == "" && !a.ended:
		return chat.Reply{}, &Error{Message: "the stream ended before the reply was complete"}
	case a.finishReason == "content_filter":
		return chat.Reply{}, &Error{Message: "the endpoint's content filter stopped the reply"}
	case a.finishReason == "error", a.finishReason == "insufficient_system_resource", empty && strings.Contains(strings.ToLower(a.finishReason), "malformed"):
		return chat.Reply{}, &Error{Message: fmt.Sprintf("the endpoint ended the reply with the finish reason %q", a.finishReason)}
	case cutOff && empty:
		return chat.Reply{}, &Error{Message: `the output limit was reached before any answer (finish reason "length"); raise it`}
	case empty && a.finishReason == "":
		return chat.Reply{}, &Error{Message: "the endpoint's response holds no reply; check the base URL"}
	}

	for _, call := range a.calls {
		written := call.arguments.String()
		arguments, repair := mendArguments(written)
		if cutOff && (written == "" || !isJSON(arguments)) {
			return chat.Reply{}, &Error{Message: fmt.Sprintf(
				`the output limit was reached inside the arguments of %s (finish reason "length"), so nothing ran; raise it`, call.name)}
		}
		if repair != "" {
			a.notice("The arguments of %s %s, and were mended.", call.name, repair)
		}
		message.Calls = append(message.Calls, chat.Call{ID: call.id, Name: call.name, Arguments: arguments, Echo: echoText(call.echo)})
	}
	switch {
	case cutOff:
		a.notice(`The reply was cut short by the output limit (finish reason "length").`)
	case empty:
		a.notice("The model's reply is empty.")
	case len(a.calls) == 0 && strings.Contains(message.Text, "<tool_call>"):
		a.notice("The model wrote a call into its text, where it is not run. The server may lack a tool-call parser for this model.")
	}
	if message.Echo != "" || slices.ContainsFunc(message.Calls, func(call chat.Call) bool { return call.Echo != "" }) {
		message.EchoTo = url
	}
	return chat.Reply{Message: message, FinishReason: a.finishReason, Usage: a.usage}, nil
}

func echoText(fields jsonutil.Object) string {
	if len(fields) == 0 {
		return ""
	}
	return string(fields.JSON())
}

// mendArguments undoes what servers do to whole arguments, and says what that
// was. It never completes arguments that are cut off.
func mendArguments(written string) (arguments, repair string) {
	written = strings.TrimSpace(strings.ToValidUTF8(written, "\uFFFD"))
	switch {
	case written == "" || written == "null" || written == `""`:
		return "{}", ""
	case isJSON(written):
		if inner := gjson.Parse(written).Str; isJSON(inner) && gjson.Parse(inner).IsObject() {
			return inner, "were encoded twice"
		}
		return written, ""
	case jsonutil.Depth(written) > maxJSONDepth:
		return written, ""
	}
	// Copies of one object, perhaps with empty ones as placeholders.
	kept := "{}"
	for decoder := json.NewDecoder(strings.NewReader(written)); decoder.InputOffset() < int64(len(written)); {
		var piece json.RawMessage
		if decoder.Decode(&piece) != nil || piece[0] != '{' {
			return written, ""
		}
		if compact := string(jsonutil.Must(piece)); kept == "{}" {
			kept = compact
		} else if compact != kept && compact != "{}" {
			return written, ""
		}
	}
	return kept, "were sent twice"
}
