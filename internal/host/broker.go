package host

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"loupe/core/agent"
	"loupe/core/fetch"
)

const maxRedirects = 10

// RedirectedTo names the entry among a response's headers that has its address, if a redirect led there.
const RedirectedTo = ":url"

// Broker is the [fetch.Func] of tools. It reaches only the origins that the
// user allows, and knows nothing of the model's key.
func Broker(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	for hops := range maxRedirects + 1 {
		resume := agent.Untimed(ctx)
		err := From(ctx).Permit(ctx, request.URL)
		if resume(); err != nil {
			return nil, err
		}
		response, err := From(ctx).FetchForTool(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("the request failed (%w): the server may be down, may refuse pages (CORS), or may redirect to an origin that is not allowed", err)
		}
		next, ok := redirected(request, response)
		if !ok {
			if hops > 0 && response.Header != nil && response.Header[RedirectedTo] == "" {
				response.Header[RedirectedTo] = request.URL
			}
			return response, nil
		}
		_ = response.Body.Close() // a redirect's body is of no use
		request = next
	}
	return nil, errors.New("the request was redirected more than ten times")
}

// redirected returns the request that a response asks for, as a browser would make it.
func redirected(request fetch.Request, response *fetch.Response) (fetch.Request, bool) {
	location := response.Header["location"]
	from, err := url.Parse(request.URL)
	if err != nil || location == "" || !slices.Contains([]int{301, 302, 303, 307, 308}, response.Status) {
		return request, false
	}
	to, err := from.Parse(location)
	if err != nil {
		return request, false
	}
	request.URL = to.String()
	if response.Status == 303 || response.Status < 303 && request.Method == "POST" {
		request.Method, request.Body = "GET", nil
	}
	if to.Scheme != from.Scheme || to.Host != from.Host {
		request.Header = nil // it may hold the first host's key
	}
	return request, true
}
