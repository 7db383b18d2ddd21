package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"time"

	"loupe/core/chat"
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
func (c *Client) send(ctx context.Context, route string, body []byte) (*transfer, error) {
	if err := cmp.Or(c.err, ctx.Err()); err != nil {
		return nil, err
	}
	request := fetch.Request{Method: "GET", URL: c.base.of(route), Header: map[string]string{}, Body: body}
	if body != nil {
		request.Method, request.Header["content-type"] = "POST", "application/json"
	}
	maps.Copy(request.Header, c.headers)

	patience := c.settings.StallTimeout
	t := &transfer{patience: patience, buffer: make([]byte, 4<<10)}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	t.watchdog = time.AfterFunc(patience, func() {
		t.cancel(&chat.Error{Message: fmt.Sprintf("the stream stalled: the endpoint sent nothing for %v", patience)})
	})
	response, err := withinOrigin(t.ctx, c.settings.Fetch, request)
	t.watchdog.Stop()
	if err == nil {
		t.Response = response
		return t, nil
	}
	defer t.cancel(nil)
	if t.ctx.Err() != nil {
		return nil, context.Cause(t.ctx)
	}
	if refusal, ok := errors.AsType[*chat.Error](err); ok {
		return nil, refusal
	}
	public := c.base.public(route)
	cause := strings.ReplaceAll(err.Error(), request.URL, public)
	return nil, &chat.Error{Unreachable: true, Message: fmt.Sprintf("could not reach %s: %s", public, cause)}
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
			return "", &chat.Error{Message: "the reply is larger than the limit of 64 MB"}
		}
		return piece, nil
	}
	switch {
	case t.ctx.Err() != nil:
		return "", context.Cause(t.ctx)
	case errors.Is(t.readErr, io.EOF):
		return "", io.EOF
	}
	return "", &chat.Error{Cut: true, Message: fmt.Sprintf("the stream was cut before the reply was complete: %v", t.readErr)}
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
	return statusError(t.Status, body)
}
