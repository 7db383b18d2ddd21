package relay

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// withheld are the headers that pass in neither direction: cookies, and those
// that describe one connection or the sender rather than the request.
var (
	withheld = []string{
		"cookie", "cookie2", "set-cookie", "set-cookie2", "host", "origin", "referer",
		"accept-encoding", "connection", "content-length", "expect", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade",
	}
	withheldPrefixes = []string{"proxy-", "sec-", "x-relay-"}
)

func passes(name string) bool {
	name = strings.ToLower(name)
	return !slices.Contains(withheld, name) &&
		!slices.ContainsFunc(withheldPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func decodeHeaders(encoded string) (header http.Header, ok bool) {
	var values map[string]string
	text, err := url.PathUnescape(encoded)
	if err != nil || text != "" && json.Unmarshal([]byte(text), &values) != nil {
		return nil, false
	}
	header = http.Header{}
	for name, value := range values {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, false
		}
		if passes(name) {
			header.Set(name, value)
		}
	}
	return header, true
}

func encodeHeaders(header http.Header) string {
	values := map[string]string{}
	for name, given := range header {
		if passes(name) {
			values[strings.ToLower(name)] = strings.Join(given, ", ")
		}
	}
	text, _ := json.Marshal(values) // strings always encode
	return url.PathEscape(string(text))
}
