package openai

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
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

	// unreported are the calls that have news for the next flush.
	unreported []*draftCall
	shortcut   shortcut
}

type draftCall struct {
	position   int
	id, name   string
	arguments  growing
	echo       jsonutil.Object
	unreported bool
}

// growing is text that arrives and is reported in pieces.
type growing struct {
	unquoter
	text     strings.Builder
	reported int
	// paragraph says that more text, if any comes, needs a blank line first.
	paragraph bool
}

func (g *growing) Len() int        { return g.text.Len() }
func (g *growing) String() string  { return g.text.String() }
func (g *growing) startParagraph() { g.paragraph = g.Len() > 0 }

func (g *growing) add(piece string) {
	if g.paragraph && piece != "" {
		g.paragraph = false
		g.text.WriteString("\n\n")
	}
	g.text.WriteString(piece)
}

// replace corrects the text. What was reported cannot be taken back, so none of it is news.
func (g *growing) replace(text string) {
	*g = growing{reported: len(text)}
	g.add(text)
}

func (g *growing) news() string {
	piece := g.String()[g.reported:]
	g.reported = g.Len()
	return piece
}

// write adds a string of the current event to the text or the reasoning.
func (a *assembly) write(into *growing, value gjson.Result) {
	if value.Str != "" {
		into.add(into.unquote(value))
		a.shortcut.note(into, value)
	}
}

func (a *assembly) startCall() *draftCall {
	call := &draftCall{position: len(a.calls)}
	a.calls = append(a.calls, call)
	return call
}

// extend adds to a call's arguments. Even with nothing to add, the call is reported.
func (a *assembly) extend(call *draftCall, arguments string) {
	call.arguments.add(arguments)
	if !call.unreported {
		call.unreported, a.unreported = true, append(a.unreported, call)
	}
}

// readUsage takes counts under either format's names. Where they come more
// than once they are running totals.
func (a *assembly) readUsage(usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	count := func(name string) int { return int(max(0, usage.Get(name).Int())) }
	a.usage.Input = cmp.Or(count("prompt_tokens"), count("input_tokens"), a.usage.Input)
	a.usage.Output = cmp.Or(count("completion_tokens"), count("output_tokens"), a.usage.Output)
}

// flush reports what has arrived since the last flush.
func (a *assembly) flush() {
	if piece := a.reasoning.news(); piece != "" {
		a.progress(chat.Reasoning(piece))
	}
	if piece := a.text.news(); piece != "" {
		a.progress(chat.Text(piece))
	}
	for _, call := range a.unreported {
		if call.unreported = false; !call.isPhantom() {
			a.progress(chat.CallPiece{Index: call.position, Name: call.name, Arguments: call.arguments.news()})
		}
	}
	a.unreported = a.unreported[:0]
}

// isPhantom recognises a call that a server opened and never filled in.
func (c *draftCall) isPhantom() bool { return c.name == "" && c.arguments.Len() == 0 }

func (a *assembly) notice(format string, args ...any) {
	a.progress(chat.Notice{Message: fmt.Sprintf(format, args...)})
}

// reply judges how the stream ended and, if the reply can be used, returns it.
// Its echoes are for url alone.
func (a *assembly) reply(url string) (chat.Reply, error) {
	calls := slices.DeleteFunc(a.calls, (*draftCall).isPhantom)
	message := chat.Message{Role: chat.Assistant, Text: a.text.String(), Echo: echoText(a.echo)}
	empty := strings.TrimSpace(message.Text) == "" && len(calls) == 0
	if err := a.judgeEnding(empty); err != nil {
		return chat.Reply{}, err
	}
	for _, call := range calls {
		written := call.arguments.String()
		arguments, repair := mendArguments(written)
		if a.cutOff() && (strings.TrimSpace(written) == "" || !isJSON(arguments)) {
			return chat.Reply{}, &Error{Message: fmt.Sprintf(
				`the output limit was reached inside the arguments of %s (finish reason "length"), so nothing ran; raise it`, call.name)}
		}
		if repair != "" {
			a.notice("The arguments of %s %s, and were mended.", call.name, repair)
		}
		message.Calls = append(message.Calls, chat.Call{ID: call.id, Name: call.name, Arguments: arguments, Echo: echoText(call.echo)})
	}
	switch {
	case a.cutOff():
		a.notice(`The reply was cut short by the output limit (finish reason "length").`)
	case empty:
		a.notice("The model's reply is empty.")
	case len(calls) == 0 && holdsCall(message.Text):
		a.notice("The model wrote a call into its text, where it is not run. The server may lack a tool-call parser for this model.")
	case len(calls) == 0 && a.finishReason == "tool_calls":
		a.notice("The endpoint said that the model called a tool, but sent no call.")
	}
	if message.Echo != "" || slices.ContainsFunc(message.Calls, func(call chat.Call) bool { return call.Echo != "" }) {
		message.EchoTo = url
	}
	return chat.Reply{Message: message, FinishReason: a.finishReason, Usage: a.usage}, nil
}

// holdsCall looks for the markup in which open models write calls.
func holdsCall(text string) bool {
	return slices.ContainsFunc([]string{"<tool_call>", "[TOOL_CALLS]", "<function=", "<|python_tag|>"},
		func(marker string) bool { return strings.Contains(text, marker) })
}

func echoText(fields jsonutil.Object) string {
	if len(fields) == 0 {
		return ""
	}
	return string(fields.JSON())
}
