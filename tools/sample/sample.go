// Package sample is a small, invented data set for a classroom with no network.
// A toolkit uses it only when its Sample option is set, never as a fallback.
package sample

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"

	"loupe/core/fetch"
)

// Notice is the mark on every result that comes from this package.
const Notice = "Sample data, invented for practice. None of it is real."

// Origin is where [Fetch] has its search and market data, in the formats of
// Serper and Finnhub, so that the real clients read it. No such host can exist.
const Origin = "https://sample.invalid"

const hackerNewsOrigin = "https://hacker-news.firebaseio.com"

type object = map[string]any

// Covers reports whether an address is on a host that [Fetch] stands in for.
func Covers(address string) bool {
	return strings.HasPrefix(address, hackerNewsOrigin+"/") || strings.HasPrefix(address, Origin+"/")
}

// Fetch is a [fetch.Func] that answers from the sample data and sends nothing.
// It has the story lists, items and users of the Hacker News API; titles start
// with "[Sample]". Every JSON object has [Notice] as "sample", and every
// response has it as the header x-sample.
func Fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	address, err := url.Parse(request.URL)
	if err != nil || !Covers(request.URL) {
		return nil, fmt.Errorf("the sample data covers only %s and %s", hackerNewsOrigin, Origin)
	}
	var answer any
	var found bool
	switch {
	case strings.HasPrefix(request.URL, hackerNewsOrigin):
		answer, found = hackerNews(address.Path)
	case address.Path == "/search" || address.Path == "/news":
		answer, found = search(address.Path, request.Body), true
	default:
		answer, found = market(address.Path, address.Query())
	}
	status := 200
	if !found {
		status, answer = 404, object{"error": "the sample data has nothing at " + address.Path}
	}
	if fields, ok := answer.(object); ok {
		fields["sample"] = Notice
	}
	body, err := json.Marshal(answer)
	if err != nil {
		return nil, err
	}
	header := map[string]string{"content-type": "application/json", "x-sample": Notice}
	return &fetch.Response{Status: status, Header: header, Body: io.NopCloser(bytes.NewReader(body))}, nil
}
