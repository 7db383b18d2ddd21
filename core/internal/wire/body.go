package wire

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

const (
	byteOrderMark = "\uFEFF"
	// closingPatience is the wait for token counts and the end marker once a
	// reply has its finish reason. Some servers send neither and stay connected.
	closingPatience = 10 * time.Second
)

// readReply reads the body as an event stream or, if it opens like JSON, as
// one whole reply. The content type cannot be trusted to tell which.
func (t *transfer) readReply(opening string, to Reader, reply *Assembly) (err error) {
	defer reply.Flush() // even after a failure, what has arrived is kept
	stream := &eventStream{reader: to, reply: reply}
	if strings.HasPrefix(opening, "{") || strings.HasPrefix(opening, "[") {
		err = t.readWhole(opening, stream)
	} else {
		err = t.readStream(opening, stream)
	}
	if err != nil {
		return err
	}
	if !stream.begun {
		return t.notAReply()
	}
	to.Finish()
	return nil
}

// opening checks the status, and reads up to the first bytes that tell what the body is.
func (t *transfer) opening() (opening string, err error) {
	if err := t.checkStatus(); err != nil {
		return "", err
	}
	for strings.HasPrefix(byteOrderMark, opening) { // nothing yet, or part of a mark
		piece, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		opening = strings.TrimLeft(opening+piece, " \t\r\n"+byteOrderMark)
	}
	return opening, nil
}

func (t *transfer) readWhole(opening string, stream *eventStream) error {
	rest, err := t.rest(maxReplyBytes)
	if err != nil {
		return err
	}
	body, reply := opening+rest, stream.reply
	if !IsJSON(body) { // perhaps one event a line
		if err := stream.feed(body); err != nil {
			return err
		}
		return stream.end()
	}
	if err := stream.dispatch(body); err != nil {
		return err
	}
	if reply.Ended = true; reply.finishReason == "" && reply.Text.Len() == 0 && len(reply.Calls) == 0 {
		return t.notAReply()
	}
	return nil
}

func (t *transfer) readStream(piece string, stream *eventStream) error {
	for reply := stream.reply; ; {
		err := stream.feed(piece)
		if err != nil || reply.Ended {
			return err
		}
		reply.Flush() // once for each network read, not for each token
		if reply.finishReason != "" {
			t.patience = min(t.patience, closingPatience)
		}
		piece, err = t.next()
		_, broken := errors.AsType[*chat.Error](err)
		switch {
		case errors.Is(err, io.EOF):
			return stream.end()
		case broken && reply.finishReason != "" && t.evidence.size <= maxReplyBytes:
			return nil // only the token counts and the end marker were lost
		case err != nil:
			return err
		}
	}
}

// readJSON reads a body that is one JSON document.
func (t *transfer) readJSON() (gjson.Result, error) {
	if err := t.checkStatus(); err != nil {
		return gjson.Result{}, err
	}
	body, err := t.rest(maxReplyBytes)
	if err != nil {
		return gjson.Result{}, err
	}
	if body = strings.TrimPrefix(body, byteOrderMark); !IsJSON(body) {
		return gjson.Result{}, t.notAReply()
	}
	return gjson.Parse(body), ErrorIn(gjson.Parse(body))
}

func (t *transfer) notAReply() error {
	sent := Excerpt(t.evidence.String())
	if sent == "" {
		return &chat.Error{Status: t.Status, Message: fmt.Sprintf("the endpoint answered %d, but its stream was empty", t.Status)}
	}
	return &chat.Error{Status: t.Status, Message: fmt.Sprintf(
		"the endpoint answered %d, but not with a model's reply; check the base URL and the choice of API. It sent: %s", t.Status, sent)}
}
