package wire

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"loupe/core/chat"
	"loupe/core/fetch"
)

const maxRedirects = 5

// withinOrigin sends a request and follows redirects, but none to another
// origin: the headers, the query and the body are all for this one alone.
func withinOrigin(ctx context.Context, send fetch.Func, request fetch.Request) (*fetch.Response, error) {
	request.NoRedirect = true
	for redirects := 0; ; redirects++ {
		response, err := send(ctx, request)
		if err != nil || !slices.Contains([]int{301, 302, 303, 307, 308}, response.Status) {
			return response, err
		}
		_ = response.Body.Close() // a redirect's body is of no use
		refuse := func(format string, args ...any) (*fetch.Response, error) {
			return nil, &chat.Error{Status: response.Status, Message: "the endpoint redirects " + fmt.Sprintf(format, args...)}
		}
		from, err := url.Parse(request.URL)
		if err != nil {
			return nil, err
		}
		to, err := from.Parse(response.Header["location"])
		switch {
		case err != nil || response.Header["location"] == "":
			return refuse("to an address that cannot be seen from here; set the base URL to where it leads, which curl -i shows")
		case to.Scheme != from.Scheme || to.Host != from.Host:
			return refuse("to another origin, where the key and the prompt do not follow; if you trust it, set the base URL to %s", address{url: *to}.public(""))
		case redirects == maxRedirects:
			return refuse("more than %d times; check the base URL", maxRedirects)
		}
		if response.Status == 303 {
			request.Method, request.Body = "GET", nil
		}
		if to.RawQuery == "" {
			to.RawQuery = from.RawQuery
		}
		request.URL = to.String()
	}
}
