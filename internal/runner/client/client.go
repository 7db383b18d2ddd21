// Package client lets a script's own model client talk to the project's model. It
// reads each request as a turn of a run, and writes the reply in the request's format:
// Chat Completions, Responses or Anthropic's Messages.
//
// A request carries its whole conversation. If that is what an earlier request had,
// with its reply and then results or a prompt, the earlier run goes on or is followed.
package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

// Take makes one turn of a run.
type Take func(protocol.RunCall) (protocol.Taken, error)

// Endpoint serves the requests of one script.
type Endpoint struct {
	// Model is the project's.
	Model chat.ModelInfo

	mu       sync.Mutex
	answered []*exchange
}

// exchange is a request with its reply.
type exchange struct {
	id, runID, body string
	// seen are the messages as the script has them. The reply is the last.
	seen []chat.Message
	// followed says that a later request has gone on from here.
	followed     bool
	main, inTool bool
}

func (e *exchange) isOpen() bool { return !e.followed && len(e.seen[len(e.seen)-1].Calls) > 0 }

// Declare fills in a run call from its request.
func (e *Endpoint) Declare(call *protocol.RunCall) ([]chat.Message, error) {
	earlier, err := e.recall(call.Request)
	if err != nil {
		return nil, err
	}
	c, body := conversation{messages: earlier}, gjson.Parse(call.Request.Body)
	err = c.read(body)
	declare(&call.Declaration, body, c, call.Request.Line, e.Model.API)
	if len(c.messages) == 0 {
		c.last(chat.User)
	}
	if last := c.messages[len(c.messages)-1]; last.Role == chat.User {
		call.Prompt, call.Media = last.Text, last.Media
	}
	return c.messages, err
}

// recall returns the messages that a request leaves to the endpoint's memory. A thread
// of Anthropic's also remembers its tools and system message, which go back into the request.
func (e *Endpoint) recall(request *protocol.ClientRequest) ([]chat.Message, error) {
	given := gjson.Parse(request.Body)
	id := first(given, "previous_response_id", "thread.previous_message_id").Str
	if id == "" {
		return nil, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	at := slices.IndexFunc(e.answered, func(earlier *exchange) bool { return earlier.id == id })
	if at < 0 {
		return nil, fmt.Errorf("the request follows the response %q, which this script has not had", id)
	}
	body := jsonutil.ParseObject([]byte(request.Body))
	for _, field := range []string{"tools", "system"} {
		if kept := gjson.Get(e.answered[at].body, field); given.Get("thread").Exists() && kept.Exists() && body.Get(field) == nil {
			body.Set(field, []byte(kept.Raw))
		}
	}
	request.Body = string(body.JSON())
	return slices.Clone(e.answered[at].seen), nil
}

// Answer serves a request. The call must have a Turn.
func (e *Endpoint) Answer(call protocol.RunCall, inTool bool, take Take) (protocol.Answer, error) {
	write := formats[call.Request.Route]
	if write == nil {
		return protocol.Answer{}, errors.New("Loupe passes on requests to /chat/completions, /responses and /messages, and no others")
	}
	messages, err := e.Declare(&call)
	if err != nil {
		return protocol.Answer{}, err
	}
	left, err := e.place(&call, messages, inTool)
	if left != nil && !inTool {
		_, err = take(*left)
	}
	if err != nil {
		return protocol.Answer{}, err
	}
	taken, err := take(call)
	if err != nil {
		return protocol.Answer{}, err
	}
	e.mu.Lock()
	id := fmt.Sprint("resp_", len(e.answered)+1)
	e.answered = append(e.answered, &exchange{id: id, body: call.Request.Body, runID: taken.RunID, seen: append(messages, taken.Message), main: call.Main, inTool: inTool})
	e.mu.Unlock()

	whole, events := write(reply{taken.Reply, id, e.Model.ID})
	if gjson.Get(call.Request.Body, "stream").Bool() {
		return protocol.Answer{ContentType: "text/event-stream", Body: stream(events), Settled: taken.Settled}, nil
	}
	return protocol.Answer{ContentType: "application/json", Body: string(jsonutil.Must(whole)), Settled: taken.Settled}, nil
}

// place says in the call which run it goes on with. If it takes an open run's
// results elsewhere, the call that closes that run is returned.
func (e *Endpoint) place(call *protocol.RunCall, messages []chat.Message, inTool bool) (left *protocol.RunCall, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	call.Turn.Later = slices.ContainsFunc(e.answered, func(earlier *exchange) bool { return earlier.main })
	call.Turn.Given = messages
	for _, earlier := range slices.Backward(e.answered) {
		if earlier.followed || earlier.inTool != inTool || len(messages) <= len(earlier.seen) || !slices.EqualFunc(messages[:len(earlier.seen)], earlier.seen, alike) {
			continue
		}
		rest, results := messages[len(earlier.seen):], map[string]string{}
		for ; len(rest) > 0 && rest[0].Role == chat.Tool; rest = rest[1:] {
			results[rest[0].CallID] = rest[0].Text
		}
		for _, asked := range earlier.seen[len(earlier.seen)-1].Calls {
			if _, given := results[asked.ID]; !given {
				return nil, fmt.Errorf("the request has no result for the call %s of %s", asked.ID, asked.Name)
			}
		}
		wasOpen := earlier.isOpen()
		earlier.followed = true
		if wasOpen && len(rest) == 0 {
			call.Continue, call.Turn.Results, call.Turn.Given = earlier.runID, results, nil
			return nil, nil
		}
		if len(rest) == 1 && rest[0].Role == chat.User && (!wasOpen || !inTool) {
			call.Previous, call.Turn.Given = earlier.runID, nil
		}
		if wasOpen {
			return earlier.closing(results), nil
		}
		break
	}
	return nil, nil
}

// alike allows for a script that keeps only the calls of a reply, or spells their arguments anew.
func alike(a, b chat.Message) bool {
	sameCalls := slices.EqualFunc(a.Calls, b.Calls, func(a, b chat.Call) bool { return a.ID == b.ID })
	return a.Role == b.Role && sameCalls && len(a.Media) == len(b.Media) && (len(a.Calls) > 0 || strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text))
}

func (e *exchange) closing(results map[string]string) *protocol.RunCall {
	return &protocol.RunCall{Continue: e.runID, Turn: &protocol.Turn{Closes: true, Results: results}}
}

// Close ends the runs whose results the script never sent.
func (e *Endpoint) Close(take Take) (err error) {
	e.mu.Lock()
	answered := e.answered
	e.mu.Unlock()
	for _, left := range answered {
		if left.isOpen() && !left.inTool && err == nil {
			_, err = take(*left.closing(nil))
		}
	}
	return err
}
