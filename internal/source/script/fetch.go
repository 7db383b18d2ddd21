package script

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
)

const (
	fetchStep = "fetch"
	// A larger response to a GET is left out of the log, and fetched again by a replay.
	maxRecordedBytes = 1 << 20
)

// fetched is the record of a reply. A body that is text is in Text, where the trace can show it.
type fetched struct {
	Response *protocol.Response `json:"response,omitempty"`
	Text     string             `json:"text,omitempty"`
	Error    string             `json:"error,omitempty"`
}

// isHarmless reports whether a request, given as its method and address, can be sent twice.
func isHarmless(line string) bool {
	return strings.HasPrefix(line, "GET ") || strings.HasPrefix(line, "HEAD ")
}

// Announces reports whether an event tells of an effect that is about to happen: a
// tool's call, or a script's request. It must be on record before the effect is.
func Announces(event agent.Event) bool {
	recorded, isRecord := event.(*Recorded)
	_, isCall := event.(*agent.ToolCallStarted)
	return isCall || isRecord && recorded.Request != "" && recorded.Answer == ""
}

// Fetch records the replies that the script gets, so that a replay sends nothing
// twice. A record answers only the same request: the script may have changed.
func (s *Session) Fetch(request protocol.Request, send func() (*protocol.Response, error)) (*protocol.Response, error) {
	line, kind := identify(request)
	harmless, step := isHarmless(line), s.journal.next(kind)
	record, found, othersLeft := s.journal.claim(step)
	if byPosition := s.journal.next(fetchStep); !found && !harmless {
		record, found, _ = s.journal.claim(byPosition) // a stored log may not say what was requested
	}
	switch {
	case found:
		return replyIn(record, line)
	case othersLeft && !harmless:
		return nil, fmt.Errorf("%s differs from the requests in the log, so a replay cannot tell whether it was sent. Start a new run", line)
	}

	defer s.clock.hold()() // the user may be asked about the origin
	if !harmless {
		s.trace.announce(&Recorded{Step: step, Request: line})
	}
	response, err := send()
	var reply fetched
	switch {
	case s.ctx.Err() != nil, err == nil && harmless && len(response.Body) > maxRecordedBytes:
		return response, err
	case err != nil:
		reply.Error = err.Error()
	case utf8.Valid(response.Body):
		reply = fetched{Response: &protocol.Response{Status: response.Status, Header: response.Header}, Text: string(response.Body)}
	default:
		reply.Response = response
	}
	record = string(jsonutil.Must(reply))
	s.journal.keep(step, record)
	s.trace.own(&Recorded{Step: step, Request: line, Answer: record})
	return response, err
}

// identify returns a request's method and address, and the kind of step that equal requests are.
func identify(request protocol.Request) (line, kind string) {
	line = request.Method + " " + request.URL
	digest := sha256.Sum256(append([]byte(line+"\n"), request.Body...))
	return line, fmt.Sprintf("%s_%x", fetchStep, digest[:8])
}

// Again directs the script when it is executed once more, after its runner was restarted.
func (s *Session) Again() runner.ScriptHandler { return rerun{s, map[string]int{}} }

type rerun struct {
	*Session
	counts map[string]int
}

func (rerun) Print(string)   {}
func (rerun) MayWrite() bool { return false }

func (r rerun) Fetch(request protocol.Request, send func() (*protocol.Response, error)) (*protocol.Response, error) {
	line, kind := identify(request)
	r.journal.mu.Lock()
	r.counts[kind]++
	record, found := r.journal.answers[fmt.Sprint(kind, "_", r.counts[kind])]
	r.journal.mu.Unlock()
	if !found && isHarmless(line) {
		return send()
	}
	return replyIn(record, line)
}

func replyIn(record, line string) (*protocol.Response, error) {
	var reply fetched
	switch {
	case json.Unmarshal([]byte(record), &reply) != nil:
		return nil, fmt.Errorf("the log does not hold the outcome of %s, which is not sent a second time", line)
	case reply.Response == nil:
		return nil, errors.New(reply.Error)
	case reply.Response.Body == nil:
		reply.Response.Body = []byte(reply.Text)
	}
	return reply.Response, nil
}
