// Package scrape has tools that return the text of a web page, or of parts of it.
package scrape

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/andybalholm/cascadia"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// Options configure [NewWebsite].
type Options struct {
	WebsiteURL string            `json:"website_url" jsonschema_description:"Always read this page; the model is then not asked for one."`
	Cookies    map[string]string `json:"cookies" jsonschema_description:"Cookies for website_url, by name. A browser cannot send them."`

	// Fetch, unless nil, sends every request, and decides where one may go.
	Fetch fetch.Func `json:"-"`
	// AllowPrivate lets the model choose an address on this machine or a private network.
	AllowPrivate bool `json:"-"`
}

// ElementOptions configure [NewElement].
type ElementOptions struct {
	WebsiteURL string            `json:"website_url" jsonschema_description:"Always read this page; the model is then not asked for one."`
	CSSElement string            `json:"css_element" jsonschema_description:"Always use this CSS selector; the model is then not asked for one."`
	Cookies    map[string]string `json:"cookies" jsonschema_description:"Cookies for website_url, by name. A browser cannot send them."`

	// These are as in [Options].
	Fetch        fetch.Func `json:"-"`
	AllowPrivate bool       `json:"-"`
}

// NewWebsite returns ScrapeWebsiteTool, as a toolkit of one tool.
func NewWebsite(options Options) (tool.Toolkit, error) {
	return options.toolkit(label{"ScrapeWebsiteTool", "scrape_website", "Read all the text of a web page."}, wholePage)
}

// NewElement returns ScrapeElementFromWebsiteTool, as a toolkit of one tool.
func NewElement(options ElementOptions) (tool.Toolkit, error) {
	l := label{"ScrapeElementFromWebsiteTool", "scrape_element", "Read the text of the elements of a web page that match a CSS selector."}
	return Options{options.WebsiteURL, options.Cookies, options.Fetch, options.AllowPrivate}.toolkit(l, options.CSSElement)
}

const wholePage = ":root"

func (o Options) toolkit(l label, selector string) (tool.Toolkit, error) {
	if len(o.Cookies) > 0 && web.InBrowser {
		return tool.Toolkit{}, errors.New("the option cookies cannot work in a browser: neither a page nor the relay sends cookies")
	}
	return newToolkit(l, target{o.WebsiteURL, selector}, o.read)
}

func (o Options) read(ctx context.Context, t target) (string, error) {
	selector, err := cascadia.Compile(t.selector)
	if err != nil {
		return "", fmt.Errorf("css_element %q is not a CSS selector: %w", t.selector, err)
	}
	cookies, err := cookiesFor(o.WebsiteURL, o.Cookies)
	if err != nil {
		return "", err
	}
	header := web.PlainHeader()
	if len(cookies) > 0 {
		header["cookie"] = cookieHeader(cookies)
	}
	page, err := web.Client{Fetch: web.ForModel(o.Fetch, o.AllowPrivate, o.WebsiteURL)}.Page(ctx, fetch.Request{URL: t.address, Header: header})
	if err != nil {
		return "", err
	}
	var texts []string
	for _, element := range selector.MatchAll(page) {
		texts = append(texts, web.Text(element))
	}
	return t.join(texts)
}

func cookieHeader(cookies []cookie) string {
	var pairs []string
	for _, c := range cookies {
		pairs = append(pairs, c.Name+"="+c.Value)
	}
	return strings.Join(pairs, "; ")
}
