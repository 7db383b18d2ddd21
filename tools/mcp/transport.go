package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

// standIn is the endpoint that the SDK is told of. Its errors quote the URL, and the real one may hold a key.
const standIn = "http://mcp.invalid"

// transport carries the SDK's requests through a [fetch.Func], always to the server's own URL.
type transport struct {
	web    web.Client
	url    string
	header map[string]string
}

// undelivered is a failure of HTTP rather than of MCP. It leaves the session usable.
type undelivered struct{ error }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	outgoing := fetch.Request{Method: request.Method, URL: t.url, Header: maps.Clone(t.header)}
	for name := range request.Header {
		outgoing.Header[strings.ToLower(name)] = request.Header.Get(name)
	}
	if request.Body != nil {
		outgoing.Body, _ = io.ReadAll(request.Body) // it is in memory
	}
	response, err := t.web.Open(request.Context(), outgoing)
	if refusal, ok := errors.AsType[*web.StatusError](err); ok && isForTheSDK(request, refusal) {
		response, err = &fetch.Response{Status: refusal.Status, Header: refusal.Header, Body: io.NopCloser(bytes.NewReader(refusal.Body))}, nil
	}
	if err != nil {
		return nil, undelivered{t.withHint(err)}
	}
	answer := &http.Response{StatusCode: response.Status, Header: http.Header{}, Body: response.Body}
	for name, value := range response.Header {
		answer.Header.Set(name, value)
	}
	if !strings.HasPrefix(response.Header["content-type"], "text/event-stream") { // whose events the SDK limits
		body, err := t.web.Read(request.Context(), outgoing, response)
		if err != nil {
			return nil, undelivered{err}
		}
		answer.Body = io.NopCloser(bytes.NewReader(body))
	}
	return answer, nil
}

// isForTheSDK picks the refusals that it acts on: those of resuming and closing,
// and the JSON-RPC errors with which a revision is agreed.
func isForTheSDK(request *http.Request, refusal *web.StatusError) bool {
	if request.Method != http.MethodPost {
		return refusal.Status >= 400
	}
	return refusal.Status == 400 && gjson.GetBytes(refusal.Body, "id").Type == gjson.Number
}

func (t transport) withHint(err error) error {
	switch {
	case web.HasStatus(err, 401) && len(t.header) == 0:
		return fmt.Errorf(`%w (give it a token in a header, such as "Authorization: Bearer TOKEN"; signing in by OAuth is not supported)`, err)
	case web.HasStatus(err, 401):
		return fmt.Errorf("%w (it did not accept the headers that were sent; the token may be wrong or have expired)", err)
	case web.HasStatus(err, 404, 405):
		return fmt.Errorf("%w (the url must be a Streamable HTTP endpoint; the older HTTP+SSE transport is not supported)", err)
	}
	return err
}
