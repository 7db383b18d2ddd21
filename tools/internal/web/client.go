// Package web is what the network toolkits share: requests with limits and
// plain errors, and the text of a web page.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
)

// MaxBodyBytes is the most of a reply that a [Client] reads.
const MaxBodyBytes = 16 << 20

// Client sends requests to one service. It adds no header of its own, so a
// request without any needs no CORS preflight. The zero value is ready to use.
type Client struct {
	// Fetch is fetch.Default if nil.
	Fetch fetch.Func
	// Service is what errors call the other side. Empty means the URL's host.
	Service string
	// Timeout limits each request, with the reading of its body. 0 means no limit.
	Timeout time.Duration
	// Secrets are blotted out of errors and bodies, since services quote a key that they refuse.
	Secrets []string
}

// Reply is a response that has been read. Header names are in lower case.
type Reply struct {
	Status int
	Header map[string]string
	Body   []byte
}

// Get is [Client.Do] for a GET with no headers.
func (c Client) Get(ctx context.Context, address string) (Reply, error) {
	return c.Do(ctx, fetch.Request{URL: address})
}

// Do sends a request, a GET unless it names a method, and reads the reply. A
// status outside 200 to 299 is a *[StatusError].
func (c Client) Do(ctx context.Context, request fetch.Request) (Reply, error) {
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("the timeout of %v passed", c.Timeout))
		defer cancel()
	}
	response, err := c.Open(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	body, err := c.Read(ctx, request, response)
	if err != nil {
		return Reply{}, err
	}
	return Reply{response.Status, response.Header, []byte(c.Redact(string(body)))}, nil
}

// Read reads and closes the body of a response that [Client.Open] gave. It redacts nothing.
func (c Client) Read(ctx context.Context, request fetch.Request, response *fetch.Response) ([]byte, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBodyBytes+1))
	switch {
	case err != nil:
		return nil, c.failure(ctx, "the reply of "+c.name(request)+" broke off", err)
	case len(body) > MaxBodyBytes:
		return nil, fmt.Errorf("the reply of %s is larger than the limit of %d MB", c.name(request), MaxBodyBytes>>20)
	}
	return body, nil
}

// Open is [Client.Do] for a reply that is read as it comes. The caller limits,
// redacts and closes the body, and Timeout does not apply.
func (c Client) Open(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if _, err := ParseURL(request.URL); err != nil {
		return nil, errors.New(c.Redact(err.Error()))
	}
	send := c.Fetch
	if send == nil {
		send = fetch.Default
	}
	request.Method = cmp.Or(request.Method, "GET")
	response, err := send(ctx, request)
	if err != nil {
		return nil, c.failure(ctx, "no answer from "+c.name(request), err)
	}
	if response.Status/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // the status is news enough without it
	return nil, &StatusError{c.name(request), Reply{response.Status, response.Header, []byte(c.Redact(string(body)))}}
}

// JSON is [Client.Do] for a reply that must be JSON.
func (c Client) JSON(ctx context.Context, request fetch.Request) (gjson.Result, error) {
	reply, err := c.Do(ctx, request)
	if err != nil {
		return gjson.Result{}, err
	}
	if !gjson.ValidBytes(reply.Body) {
		return gjson.Result{}, fmt.Errorf("the reply of %s is not JSON: %s", c.name(request), cmp.Or(reply.Explanation(), "it is empty"))
	}
	return gjson.ParseBytes(reply.Body), nil
}

// Redact returns text without the client's secrets, plain or escaped for a URL.
func (c Client) Redact(text string) string {
	for _, secret := range c.Secrets {
		if len(secret) >= 6 { // anything shorter is no key, and would match ordinary data
			text = strings.NewReplacer(secret, "[secret]", url.QueryEscape(secret), "[secret]").Replace(text)
		}
	}
	return text
}

func (c Client) name(request fetch.Request) string {
	if parsed, err := url.Parse(request.URL); err == nil && c.Service == "" {
		return parsed.Host
	}
	return c.Service
}

// failure wraps the transport's error only if it quotes no secret.
func (c Client) failure(ctx context.Context, what string, err error) error {
	err = cmp.Or(context.Cause(ctx), err)
	if clean := c.Redact(err.Error()); clean != err.Error() {
		err = errors.New(clean)
	}
	return fmt.Errorf("%s: %w", what, err)
}

// ParseURL accepts absolute http and https addresses only.
func ParseURL(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a web address: give a whole URL that starts with https:// or http://", address)
	}
	return parsed, nil
}

// Seconds converts an option that is given in seconds.
func Seconds(seconds float64) time.Duration {
	const year = 365 * 24 * 3600 // far from overflow, and as good as no limit
	return time.Duration(min(seconds, year) * float64(time.Second))
}

// InParallel loads at most so many items at a time, and returns the outcomes in their order.
func InParallel[In, Out any](most int, items []In, load func(In) (Out, error)) ([]Out, []error) {
	results, errs := make([]Out, len(items)), make([]error, len(items))
	slots := make(chan struct{}, most)
	var running sync.WaitGroup
	for i, item := range items {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			results[i], errs[i] = load(item)
		})
	}
	running.Wait()
	return results, errs
}
