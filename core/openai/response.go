package openai

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/core/internal/jsonutil"
)

const (
	maxEventBytes = 8 << 20
	maxReplyBytes = 64 << 20
	// Of a longer response, the evidence is its first and its last rawEndBytes.
	rawEndBytes  = 128 << 10
	maxJSONDepth = 200
)

// response is an HTTP response being read under the client's limits.
type response struct {
	*fetch.Response
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer
	patience time.Duration
	buffer   []byte

	size int
	head string
	tail []string
}

func (c *Client) send(ctx context.Context, method, route string, body []byte) (*response, error) {
	to, err := parseEndpoint(c.BaseURL)
	if err != nil {
		return nil, err
	}
	headers := to.headers(c.APIKey)
	if body != nil {
		headers["content-type"] = "application/json"
	}
	for name, value := range c.Headers {
		headers[strings.ToLower(name)] = value
	}
	for name, value := range headers {
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
			return nil, fmt.Errorf("the key or header %s holds a character that HTTP cannot send; paste it again", name)
		}
	}

	r := &response{patience: c.StallTimeout, buffer: make([]byte, 4<<10)}
	if r.patience <= 0 {
		r.patience = defaultStallTimeout
	}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.watchdog = time.AfterFunc(r.patience, func() {
		r.cancel(&Error{Message: fmt.Sprintf("the stream stalled: the endpoint sent nothing for %v", r.patience)})
	})
	do := c.Fetch
	if do == nil {
		do = fetch.Default
	}
	if r.Response, err = do(r.ctx, fetch.Request{Method: method, URL: to.address(route), Header: headers, Body: body}); err != nil {
		defer r.close()
		if r.ctx.Err() != nil {
			return nil, context.Cause(r.ctx)
		}
		return nil, &Error{Unreachable: true, Message: c.redact(fmt.Sprintf("could not reach %s: %v", to.public(route), err))}
	}
	return r, nil
}

func (r *response) close() {
	r.watchdog.Stop()
	if r.Response != nil {
		_ = r.Body.Close() // nothing was written, so nothing can be lost
	}
	r.cancel(nil)
}

// next returns what one network read brings, and io.EOF after the last.
func (r *response) next() (string, error) {
	n, err := r.Body.Read(r.buffer)
	r.watchdog.Reset(r.patience)
	piece := string(r.buffer[:n])
	if n == len(r.buffer) && n < 1<<20 {
		r.buffer = make([]byte, 4*n)
	}
	r.keep(piece)
	switch {
	case r.size > maxReplyBytes:
		return "", &Error{Message: "the reply is larger than the limit of 64 MB"}
	case n > 0 || err == nil:
		return piece, nil // an error that came with data comes again
	case r.ctx.Err() != nil:
		return "", context.Cause(r.ctx)
	case errors.Is(err, io.EOF):
		return "", io.EOF
	}
	return "", &Error{Message: fmt.Sprintf("the stream was cut before the reply was complete: %v", err)}
}

func (r *response) keep(piece string) {
	r.size += len(piece)
	room := min(rawEndBytes-len(r.head), len(piece))
	if r.head += piece[:room]; room < len(piece) {
		r.tail = append(r.tail, piece[room:])
	}
	if len(r.tail) > 1024 || len(r.tail) > 1 && len(piece) > rawEndBytes {
		r.tail = []string{r.lastBytes()}
	}
}

func (r *response) lastBytes() string {
	tail := strings.Join(r.tail, "")
	return tail[max(0, len(tail)-rawEndBytes):]
}

// raw is the body as far as it was read.
func (r *response) raw() string {
	tail, gap := r.lastBytes(), ""
	if missing := r.size - len(r.head) - len(tail); missing > 0 {
		gap = fmt.Sprintf("\n[… %d bytes not kept …]\n", missing)
	}
	return strings.ToValidUTF8(r.head+gap+tail, "\uFFFD")
}

// rest reads on to the end of the body, or until it has limit bytes.
func (r *response) rest(limit int) (string, error) {
	var all strings.Builder
	for all.Len() < limit {
		piece, err := r.next()
		if all.WriteString(piece); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return all.String(), err
		}
	}
	return all.String(), nil
}

// check turns a status other than success into an error.
func (r *response) check() error {
	if r.Status >= 200 && r.Status < 300 {
		return nil
	}
	body, _ := r.rest(rawEndBytes) // the status matters more than a cut explanation
	return statusError(r.Status, r.Header, body)
}

// readEvents reads the body as an event stream or, if it opens like JSON, as
// one whole reply. The content type cannot be trusted to tell which.
func (r *response) readEvents(to reader, reply *assembly) error {
	defer reply.flush()
	var opening string
	for len(opening) < len(byteOrderMark) {
		piece, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		opening = strings.TrimLeft(opening+piece, " \t\r\n")
	}
	switch opening = strings.TrimPrefix(opening, byteOrderMark); {
	case strings.HasPrefix(opening, "{"), strings.HasPrefix(opening, "["), strings.HasPrefix(opening, "<"):
		whole, err := r.readJSON(opening)
		if err == nil {
			err = to.read(whole)
		}
		reply.ended = true
		to.finish()
		return err
	default:
		return r.readStream(opening, to, reply)
	}
}

const byteOrderMark = "\uFEFF"

func (r *response) readStream(piece string, to reader, reply *assembly) error {
	defer to.finish()
	stream := eventStream{handle: to.read}
	for {
		if err := stream.feed(piece); err != nil {
			return err
		}
		if reply.ended = reply.ended || stream.done; reply.ended {
			return nil
		}
		reply.flush() // once for each network read, not for each token
		var err error
		if piece, err = r.next(); errors.Is(err, io.EOF) {
			err = stream.end()
			reply.ended = reply.ended || stream.done
			return err
		} else if err != nil {
			if reply.finishReason != "" && r.ctx.Err() == nil {
				return nil // only the token counts and the end marker were lost
			}
			return err
		}
	}
}

// readJSON reads a whole JSON body, of which opening has been read already.
func (r *response) readJSON(opening string) (gjson.Result, error) {
	rest, err := r.rest(maxReplyBytes + 1)
	if err != nil {
		return gjson.Result{}, err
	}
	body := strings.TrimPrefix(opening+rest, byteOrderMark)
	if !isJSON(body) {
		return gjson.Result{}, &Error{Status: r.Status, Message: fmt.Sprintf(
			"the endpoint answered %d, but not with a model's reply; check the base URL. It sent: %s", r.Status, excerpt(body))}
	}
	whole := gjson.Parse(body)
	if whole.IsArray() && whole.Get("0.error").Exists() {
		whole = whole.Get("0")
	}
	if problem := whole.Get("error"); problem.Exists() && problem.Type != gjson.Null {
		return whole, reportedError(problem)
	}
	return whole, nil
}

func isJSON(text string) bool {
	return (len(text) <= maxJSONDepth || jsonutil.Depth(text) <= maxJSONDepth) && gjson.Valid(text)
}
