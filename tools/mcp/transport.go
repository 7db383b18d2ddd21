package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

type object = map[string]any

// exchange is one JSON-RPC request that waits for its response.
type exchange struct {
	client  *Client
	session *session
	id      int64
	stream  eventStream
}

// request returns the result of a JSON-RPC request. For initialize, it also notes the session's id in s.
func (c *Client) request(ctx context.Context, s *session, method string, params object) (gjson.Result, error) {
	e := exchange{client: c, session: s, id: c.lastID.Add(1), stream: eventStream{retry: time.Second}}
	var message gjson.Result
	response, err := c.post(ctx, s, object{"id": e.id, "method": method, "params": params})
	if err == nil {
		if method == "initialize" {
			s.id = response.Header["mcp-session-id"]
		}
		message, err = e.await(ctx, response)
	}
	if err != nil && ctx.Err() != nil && method != "initialize" {
		go e.cancel(context.WithoutCancel(ctx))
	}
	if problem := message.Get("error"); problem.IsObject() {
		err = fmt.Errorf("the MCP server refused %s: %s (code %s)", method, problem.Get("message"), problem.Get("code"))
	}
	return message.Get("result"), err
}

// cancel tells the server to stop, which a dropped connection does not. Nobody waits for the outcome.
func (e *exchange) cancel(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, 5*time.Second)
	defer stop()
	_ = e.client.tell(ctx, e.session, object{"method": "notifications/cancelled", "params": object{"requestId": e.id}})
}

// await reads the response. A server may close an event stream early and expect to be asked for the rest.
func (e *exchange) await(ctx context.Context, response *fetch.Response) (gjson.Result, error) {
	for {
		message, err := e.read(ctx, response)
		if err != nil || message.Exists() {
			return message, err
		}
		if e.stream.lastID == "" {
			return gjson.Result{}, errors.New("the MCP server ended its reply without an answer")
		}
		select {
		case <-time.After(e.stream.retry):
		case <-ctx.Done():
			return gjson.Result{}, ctx.Err()
		}
		resume := e.client.httpRequest(e.session, "GET")
		resume.Header["last-event-id"] = e.stream.lastID
		if response, err = e.client.web.Open(ctx, resume); err != nil {
			// Not wrapped: a 404 here must not send again a call that has already run.
			return gjson.Result{}, errors.New("the MCP server's reply broke off and could not be resumed: " + err.Error())
		}
	}
}

// read returns the response to the request, or nothing if an event stream ends without it.
func (e *exchange) read(ctx context.Context, response *fetch.Response) (gjson.Result, error) {
	defer response.Body.Close()
	body := &io.LimitedReader{R: response.Body, N: web.MaxBodyBytes + 1}
	read := e.readJSON
	if strings.HasPrefix(response.Header["content-type"], "text/event-stream") {
		read = e.readEvents
	}
	message, err := read(ctx, body)
	if body.N == 0 {
		return gjson.Result{}, fmt.Errorf("the reply of the MCP server is larger than the limit of %d MB", web.MaxBodyBytes>>20)
	}
	return message, err
}

func (e *exchange) readJSON(_ context.Context, body io.Reader) (gjson.Result, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("the reply of the MCP server broke off: %w", err)
	}
	text := e.client.web.Redact(string(data))
	if message := gjson.Parse(text); gjson.Valid(text) && e.isAnswer(message) {
		return message, nil
	}
	return gjson.Result{}, fmt.Errorf("the reply is not an MCP answer: %s", cmp.Or(web.Reply{Body: []byte(text)}.Explanation(), "it is empty"))
}

func (e *exchange) readEvents(ctx context.Context, body io.Reader) (gjson.Result, error) {
	for data := range e.stream.events(body) {
		data = e.client.web.Redact(data)
		switch message := gjson.Parse(data); {
		case !gjson.Valid(data):
			return gjson.Result{}, fmt.Errorf("the MCP server sent an event that is not JSON: %s", web.Shorten(data, 100))
		case e.isAnswer(message):
			return message, nil
		case message.Get("method").Exists() && message.Get("id").Exists():
			if err := e.client.tell(ctx, e.session, answerTo(message)); err != nil {
				return gjson.Result{}, errors.New("a request from the MCP server could not be answered: " + err.Error())
			}
		}
	}
	return gjson.Result{}, ctx.Err()
}

// isAnswer also accepts an error with no id, which a server sends for a request that it could not read.
func (e *exchange) isAnswer(message gjson.Result) bool {
	id, failed := message.Get("id"), message.Get("error").IsObject()
	return id.Int() == e.id && (failed || message.Get("result").Exists()) || failed && id.Type == gjson.Null
}

// answerTo answers a request from the server, which would otherwise wait for ever.
func answerTo(request gjson.Result) object {
	id := json.RawMessage(request.Get("id").Raw)
	if request.Get("method").Str == "ping" {
		return object{"id": id, "result": object{}}
	}
	const methodNotFound = -32601
	return object{"id": id, "error": object{"code": methodNotFound, "message": "this client only calls tools"}}
}

// tell sends a message that gets no response.
func (c *Client) tell(ctx context.Context, s *session, message object) error {
	response, err := c.post(ctx, s, message)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func (c *Client) post(ctx context.Context, s *session, message object) (*fetch.Response, error) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	request := c.httpRequest(s, "POST")
	request.Header["content-type"], request.Body = "application/json", body
	return c.web.Open(ctx, request)
}

func (c *Client) httpRequest(s *session, method string) fetch.Request {
	header := maps.Clone(c.header)
	header["accept"] = "application/json, text/event-stream"
	if s.id != "" {
		header["mcp-session-id"] = s.id
	}
	if s.version != "" {
		header["mcp-protocol-version"] = s.version
	}
	return fetch.Request{Method: method, URL: c.url, Header: header}
}
