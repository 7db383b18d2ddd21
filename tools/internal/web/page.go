package web

import (
	"context"
	"fmt"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"loupe/core/fetch"
)

// Page is [Client.Do] for a web page. See [Reply.HTML].
func (c Client) Page(ctx context.Context, request fetch.Request) (*html.Node, error) {
	reply, err := c.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	return reply.HTML()
}

// HTML parses the body in whatever encoding it has. Other text, such as JSON or
// Markdown, becomes a page with one <pre>; anything else is an error.
func (r Reply) HTML() (*html.Node, error) {
	contentType := r.Header["content-type"]
	mediaType, _, _ := mime.ParseMediaType(contentType)
	isHTML := mediaType == "" || strings.Contains(mediaType, "html")
	if !isHTML && !strings.HasPrefix(mediaType, "text/") && !strings.HasSuffix(mediaType, "json") && !strings.HasSuffix(mediaType, "xml") {
		return nil, fmt.Errorf("the address holds %s, not a web page", mediaType)
	}
	body := r.Body
	// The guess looks at the first kilobyte only, so valid UTF-8 outweighs it.
	if encoding, name, certain := charset.DetermineEncoding(body, contentType); certain || !utf8.Valid(body) {
		var err error
		if body, err = encoding.NewDecoder().Bytes(body); err != nil {
			return nil, fmt.Errorf("the page is not valid %s: %w", name, err)
		}
	}
	source := strings.TrimPrefix(string(body), "\ufeff")
	if !isHTML {
		source = "<pre>" + html.EscapeString(source)
	}
	return ParseHTML(source)
}

// ParseHTML parses a page as a browser with scripts turned off does.
func ParseHTML(source string) (*html.Node, error) {
	page, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("the page cannot be parsed: %w", err)
	}
	return page, nil
}

// Attribute returns the value of an element's attribute, or "".
func Attribute(element *html.Node, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}
