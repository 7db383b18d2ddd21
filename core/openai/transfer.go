package openai

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"loupe/core/fetch"
)

const (
	maxReplyBytes       = 64 << 20
	maxReadBytes        = 256 << 10
	defaultStallTimeout = 2 * time.Minute
)

// transfer is an HTTP response being read under the client's limits.
type transfer struct {
	*fetch.Response
	ctx    context.Context
	cancel context.CancelCauseFunc
	// watchdog runs only while the endpoint is waited for, so that a slow
	// consumer of the progress is not taken for a stalled stream.
	watchdog *time.Timer
	patience time.Duration
	buffer   []byte
	readErr  error
	evidence evidence
}

// send posts a body to a route or, with no body, gets it.
func (c *Client) send(ctx context.Context, to endpoint, route string, body []byte) (*transfer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	request := fetch.Request{Method: "GET", URL: to.address(route), Header: to.headers(), Body: body}
	if body != nil {
		request.Method, request.Header["content-type"] = "POST", "application/json"
	}
	for name, value := range c.Headers {
		request.Header[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	if err := checkHeaders(request.Header); err != nil {
		return nil, err
	}

	patience := c.StallTimeout
	if patience <= 0 {
		patience = defaultStallTimeout
	}
	t := &transfer{patience: patience, buffer: make([]byte, 4<<10)}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	t.watchdog = time.AfterFunc(patience, func() {
		t.cancel(&Error{Message: fmt.Sprintf("the stream stalled: the endpoint sent nothing for %v", patience)})
	})
	do := c.Fetch
	if do == nil {
		do = fetch.Default
	}
	response, err := withinOrigin(t.ctx, do, request)
	t.watchdog.Stop()
	if err == nil {
		t.Response = response
		return t, nil
	}
	defer t.cancel(nil)
	if t.ctx.Err() != nil {
		return nil, context.Cause(t.ctx)
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return nil, refusal
	}
	cause := strings.ReplaceAll(err.Error(), request.URL, to.public(route))
	return nil, &Error{Unreachable: true, Message: fmt.Sprintf("could not reach %s: %s", to.public(route), cause)}
}

// checkHeaders finds what a browser would report as if the network had failed.
func checkHeaders(headers map[string]string) error {
	unsendable := func(r rune) bool { return r < ' ' || r > '~' }
	for name, value := range headers {
		if name == "" || strings.ContainsFunc(name, unsendable) || strings.ContainsAny(name, ` "(),/:;<=>?@[\]{}`) {
			return errors.New("the name of a header is empty or holds a space or punctuation that HTTP cannot send")
		}
		if strings.ContainsFunc(value, unsendable) {
			return fmt.Errorf("the key or header %s holds a character that HTTP cannot send; paste it again", name)
		}
	}
	return nil
}

func (t *transfer) close() {
	_ = t.Body.Close() // nothing was written, so nothing can be lost
	t.cancel(nil)
}

// next returns what one network read brings, and io.EOF after the last.
func (t *transfer) next() (string, error) {
	if t.readErr == nil && t.ctx.Err() == nil {
		t.watchdog.Reset(t.patience)
		n, err := t.Body.Read(t.buffer)
		t.watchdog.Stop()
		piece := string(t.buffer[:n])
		if t.readErr = err; n == len(t.buffer) && n < maxReadBytes {
			t.buffer = make([]byte, 4*n)
		}
		if t.evidence.keep(piece); t.evidence.size > maxReplyBytes {
			return "", &Error{Message: "the reply is larger than the limit of 64 MB"}
		}
		return piece, nil
	}
	switch {
	case t.ctx.Err() != nil:
		return "", context.Cause(t.ctx)
	case errors.Is(t.readErr, io.EOF):
		return "", io.EOF
	}
	return "", &Error{Message: fmt.Sprintf("the stream was cut before the reply was complete: %v", t.readErr)}
}

// rest reads on to the end of the body, or until it has more than limit bytes.
func (t *transfer) rest(limit int) (string, error) {
	var all strings.Builder
	for all.Len() <= limit {
		piece, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return all.String(), err
		}
		all.WriteString(piece)
	}
	return all.String(), nil
}

// checkStatus turns a status other than success into an error.
func (t *transfer) checkStatus() error {
	if t.Status >= 200 && t.Status < 300 {
		return nil
	}
	body, _ := t.rest(evidenceEndBytes) // the status matters more than a cut explanation
	return statusError(t.Status, t.Header, body)
}
