package wire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// Assembly is a reply in the making, in any dialect.
type Assembly struct {
	Text, Reasoning Growing
	Calls           []*DraftCall
	// Echo is what the endpoint needs back with the message.
	Echo  jsonutil.Object
	Usage chat.Usage
	// Ended says that the endpoint marked the end of the stream.
	Ended bool

	progress func(chat.Progress)
	// finishReason is in the words of Chat Completions.
	finishReason string
	// unreported are the calls that have news for the next flush.
	unreported []*DraftCall
	shortcut   shortcut
}

// DraftCall is a call in the making.
type DraftCall struct {
	ID, Name  string
	Arguments Growing
	Echo      jsonutil.Object

	position   int
	unreported bool
}

// Growing is text that arrives and is reported in pieces.
type Growing struct {
	Unquoter
	text     strings.Builder
	reported int
	// paragraph says that more text, if any comes, needs a blank line first.
	paragraph bool
}

// Len is the length of the text so far.
func (g *Growing) Len() int       { return g.text.Len() }
func (g *Growing) String() string { return g.text.String() }

// StartParagraph puts a blank line before any more text.
func (g *Growing) StartParagraph() { g.paragraph = g.Len() > 0 }

// Add appends a piece.
func (g *Growing) Add(piece string) {
	if g.paragraph && piece != "" {
		g.paragraph = false
		g.text.WriteString("\n\n")
	}
	g.text.WriteString(piece)
}

// Replace corrects the text. What was reported cannot be taken back, so none of it is news.
func (g *Growing) Replace(text string) {
	*g = Growing{reported: len(text)}
	g.Add(text)
}

func (g *Growing) news() string {
	piece := g.String()[g.reported:]
	g.reported = g.Len()
	return piece
}

// Write adds a string of the current event to the text or the reasoning.
func (a *Assembly) Write(into *Growing, value gjson.Result) {
	if value.Str != "" {
		into.Add(into.Unquote(value))
		a.shortcut.note(into, value)
	}
}

// StartCall adds an empty call.
func (a *Assembly) StartCall() *DraftCall {
	call := &DraftCall{position: len(a.Calls)}
	a.Calls = append(a.Calls, call)
	return call
}

// Extend adds to a call's arguments. Even with nothing to add, the call is reported.
func (a *Assembly) Extend(call *DraftCall, arguments string) {
	call.Arguments.Add(arguments)
	if !call.unreported {
		call.unreported, a.unreported = true, append(a.unreported, call)
	}
}

// Flush reports what has arrived since the last flush.
func (a *Assembly) Flush() {
	if piece := a.Reasoning.news(); piece != "" {
		a.progress(chat.Reasoning(piece))
	}
	if piece := a.Text.news(); piece != "" {
		a.progress(chat.Text(piece))
	}
	for _, call := range a.unreported {
		if call.unreported = false; !call.isPhantom() {
			a.progress(chat.CallPiece{Index: call.position, Name: call.Name, Arguments: call.Arguments.news()})
		}
	}
	a.unreported = a.unreported[:0]
}

// isPhantom recognises a call that a server opened and never filled in.
func (c *DraftCall) isPhantom() bool { return c.Name == "" && c.Arguments.Len() == 0 }

// Notice reports a repair, or something odd about the reply.
func (a *Assembly) Notice(format string, args ...any) {
	a.progress(chat.Notice{Message: fmt.Sprintf(format, args...)})
}

// reply judges how the stream ended and, if the reply can be used, returns it.
// Its echoes are for url alone.
func (a *Assembly) reply(url string) (chat.Reply, error) {
	calls := slices.DeleteFunc(a.Calls, (*DraftCall).isPhantom)
	message := chat.Message{Role: chat.Assistant, Text: a.Text.String(), Echo: echoText(a.Echo)}
	empty := strings.TrimSpace(message.Text) == "" && len(calls) == 0
	if err := a.judgeEnding(empty); err != nil {
		return chat.Reply{}, err
	}
	for _, call := range calls {
		written := call.Arguments.String()
		arguments, repair := mendArguments(written)
		if a.CutOff() && (strings.TrimSpace(written) == "" || !IsJSON(arguments)) {
			return chat.Reply{}, &chat.Error{Message: fmt.Sprintf(
				`the output limit was reached inside the arguments of %s (finish reason "length"), so nothing ran; raise it`, call.Name)}
		}
		if repair != "" {
			a.Notice("The arguments of %s %s, and were mended.", call.Name, repair)
		}
		message.Calls = append(message.Calls, chat.Call{ID: call.ID, Name: call.Name, Arguments: arguments, Echo: echoText(call.Echo)})
	}
	switch {
	case a.CutOff():
		a.Notice(`The reply was cut short by the output limit (finish reason "length").`)
	case empty:
		a.Notice("The model's reply is empty.")
	case len(calls) == 0 && a.finishReason == "tool_calls":
		a.Notice("The endpoint said that the model called a tool, but sent no call.")
	}
	if message.Echo != "" || slices.ContainsFunc(message.Calls, func(call chat.Call) bool { return call.Echo != "" }) {
		message.EchoTo = url
	}
	return chat.Reply{Message: message, FinishReason: a.finishReason, Usage: a.Usage}, nil
}

func echoText(fields jsonutil.Object) string {
	if len(fields) == 0 {
		return ""
	}
	return string(fields.JSON())
}
