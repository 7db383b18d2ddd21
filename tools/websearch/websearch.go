// Package websearch has tools that search the web through DuckDuckGo, Wikipedia
// or Serper. Every result names the backend that gave it.
package websearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// The backends. DuckDuckGo refuses calls from a page, and Serper needs a key.
const (
	DuckDuckGo = "duckduckgo"
	Wikipedia  = "wikipedia"
	Serper     = "serper"
)

// Options configure [New] and [NewSingle]. Start from [DefaultOptions].
type Options struct {
	EnableSearch    bool    `json:"enable_search" jsonschema_description:"Offer web_search."`
	EnableNews      bool    `json:"enable_news" jsonschema_description:"Offer search_news."`
	Backend         string  `json:"backend" jsonschema_description:"duckduckgo (needs the relay in a page), wikipedia (no news), serper (needs a key) or auto."`
	Modifier        string  `json:"modifier" jsonschema_description:"Words to put before every web search, such as site:go.dev."`
	FixedMaxResults int     `json:"fixed_max_results" jsonschema_description:"Replaces the number of results that the model asks for; 0 leaves it to the model."`
	Timelimit       string  `json:"timelimit" jsonschema_description:"Only results from the last day, week, month or year: d, w, m or y."`
	Region          string  `json:"region" jsonschema_description:"Country and language, such as us-en or de-de."`
	Timeout         float64 `json:"timeout" jsonschema_description:"Seconds to wait for each request; 0 means no limit."`
	Proxy           string  `json:"proxy" jsonschema_description:"Not supported: leave it empty."`
	VerifySSL       bool    `json:"verify_ssl" jsonschema_description:"Must stay on: certificates are always checked."`

	// DefaultBackend is used if Backend is empty or "auto". Empty means [DuckDuckGo].
	DefaultBackend string `json:"-"`
	// Fetch is fetch.Default if nil.
	Fetch fetch.Func `json:"-"`
	// SerperKey is for the backend [Serper].
	SerperKey string `json:"-"`
	// Sample answers from invented data whatever the backend, and sends nothing.
	Sample bool `json:"-"`
}

// DefaultOptions offer both tools.
func DefaultOptions() Options {
	return Options{EnableSearch: true, EnableNews: true, Timeout: 10, VerifySSL: true}
}

// New returns the toolkit DuckDuckGoTools, which is also known as WebSearchTools.
func New(options Options) (tool.Toolkit, error) {
	source, err := options.backend()
	if err != nil {
		return tool.Toolkit{}, err
	}
	type arguments struct {
		Query      string `json:"query" jsonschema_description:"What to search for."`
		MaxResults int    `json:"max_results" jsonschema:"default=5,minimum=1,maximum=50" jsonschema_description:"The most results to return."`
	}
	kit := tool.Toolkit{Name: "DuckDuckGoTools"}
	add := func(name, description string, news bool) {
		kit.Tools = append(kit.Tools, tool.Must(tool.New(name, description, func(ctx context.Context, a arguments) (answer, error) {
			return search(ctx, source, options.query(a.Query, a.MaxResults, news))
		})))
	}
	if options.EnableSearch {
		add("web_search", searchDescription, false)
	}
	if options.EnableNews {
		add("search_news", "Search recent news. Each result has a headline, a URL, a date and a source.", true)
	}
	return kit, nil
}

// NewSingle returns a toolkit of one web search that takes only a query, as
// duckduckgo and internet_search do. EnableSearch and EnableNews play no part.
func NewSingle(name string, options Options) (tool.Toolkit, error) {
	source, err := options.backend()
	if err != nil {
		return tool.Toolkit{}, err
	}
	single, err := tool.New(name, searchDescription+"\n\nArgs:\n  query: What to search for.", func(ctx context.Context, text string) (answer, error) {
		return search(ctx, source, options.query(text, 5, false))
	}, "query")
	if err != nil {
		return tool.Toolkit{}, err
	}
	return tool.Toolkit{Name: name, Tools: []tool.Tool{single}}, nil
}

const searchDescription = "Search the web. Each result has a title, a URL and a snippet of the page."

var regionPattern = regexp.MustCompile(`^([a-z]{2}-[a-z]{2,3})?$`)

func (o Options) check() error {
	switch {
	case o.Proxy != "":
		return errors.New("the option proxy is not supported; outside a browser, set HTTPS_PROXY instead")
	case !o.VerifySSL:
		return errors.New("the option verify_ssl cannot be turned off")
	case !slices.Contains([]string{"", "d", "w", "m", "y"}, o.Timelimit):
		return fmt.Errorf("timelimit is %q, and must be d, w, m or y", o.Timelimit)
	case !regionPattern.MatchString(o.Region):
		return fmt.Errorf("region is %q, and must be a country and a language, such as us-en", o.Region)
	case o.FixedMaxResults < 0 || o.FixedMaxResults > maxResults:
		return fmt.Errorf("fixed_max_results is %d, and must be from 0 to %d", o.FixedMaxResults, maxResults)
	}
	return nil
}

func (o Options) backend() (backend, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.Sample {
		return sampleBackend(), nil
	}
	name := o.Backend
	if name == "" || name == "auto" {
		name = cmp.Or(o.DefaultBackend, DuckDuckGo)
	}
	client := web.Client{Fetch: o.Fetch, Timeout: web.Seconds(o.Timeout)}
	country, language := splitRegion(o.Region)
	switch name {
	case DuckDuckGo, "api", "html", "lite": // older scripts name one of DuckDuckGo's front ends
		return newDuckDuckGo(client, o.Region, o.Timelimit), nil
	case Wikipedia:
		return newWikipedia(client, language, o.Timelimit), nil
	case Serper:
		return newSerper(client, o.SerperKey, serperFilter{Country: country, Language: language, Age: serperAge(o.Timelimit)}), nil
	}
	return nil, fmt.Errorf("backend is %q, and must be duckduckgo, wikipedia, serper or auto", name)
}

func (o Options) query(text string, count int, news bool) query {
	q := query{text: text, count: cmp.Or(o.FixedMaxResults, count), news: news}
	if o.Modifier != "" && !news {
		q.text = o.Modifier + " " + text
	}
	return q
}

// splitRegion turns one of DuckDuckGo's region codes into ISO codes.
func splitRegion(region string) (country, language string) {
	if region == "wt-wt" { // everywhere
		return "", ""
	}
	country, language, _ = strings.Cut(region, "-")
	if country == "uk" {
		country = "gb"
	}
	return country, cmp.Or(map[string]string{"jp": "ja", "kr": "ko", "tzh": "zh"}[language], language)
}
