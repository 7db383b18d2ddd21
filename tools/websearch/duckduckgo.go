package websearch

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

// duckDuckGo has no search API. This reads its script-free page, and the JSON behind its news tab.
type duckDuckGo struct {
	client            web.Client
	region, timelimit string
}

var (
	resultBlocks  = cascadia.MustCompile(".result:not(.result--ad)")
	resultLink    = cascadia.MustCompile("h2 a[href]")
	resultSnippet = cascadia.MustCompile(".result__snippet")
	noResults     = cascadia.MustCompile(".no-results, .result--no-result")
	nextPageForm  = cascadia.MustCompile(`form:has(input[type="submit"][value^="Next"]) input[name]`)
	botCheck      = cascadia.MustCompile("#challenge-form, .anomaly-modal__mask")
	searchToken   = regexp.MustCompile(`vqd=["']?([\w-]+)`)

	errBotCheck = errors.New("DuckDuckGo asks for a human check, which is how it limits the rate of searches; try again later or choose another backend")
	errLayout   = errors.New("DuckDuckGo sent a page that this client does not recognise; choose another backend")
)

func newDuckDuckGo(client web.Client, region, timelimit string) duckDuckGo {
	client.Service = "DuckDuckGo"
	return duckDuckGo{client, cmp.Or(region, "wt-wt"), timelimit}
}

func (d duckDuckGo) label() (name, note string) { return d.client.Service, "" }

func (d duckDuckGo) pages(ctx context.Context, q query, take func([]result) bool) error {
	form := url.Values{"q": {q.text}, "l": {d.region}}
	if d.timelimit != "" {
		form.Set("df", d.timelimit)
	}
	if q.news {
		return d.newsPages(ctx, form, take)
	}
	form.Set("kl", d.region) // the page's own form has this name for it
	for len(form) > 0 {
		page, err := d.page(ctx, form)
		if err != nil {
			return err
		}
		results := resultsIn(page)
		if len(results) == 0 && noResults.MatchFirst(page) == nil {
			return errLayout
		}
		if !take(results) {
			break
		}
		form = url.Values{}
		for _, field := range nextPageForm.MatchAll(page) {
			form.Set(web.Attribute(field, "name"), web.Attribute(field, "value"))
		}
	}
	return nil
}

func (d duckDuckGo) page(ctx context.Context, form url.Values) (*html.Node, error) {
	reply, err := d.client.Do(ctx, fetch.Request{
		Method: "POST", URL: "https://html.duckduckgo.com/html/", Body: []byte(form.Encode()),
		Header: map[string]string{"content-type": "application/x-www-form-urlencoded", "user-agent": web.UserAgent},
	})
	if err != nil {
		return nil, err
	}
	page, err := reply.HTML()
	if reply.Status == 202 || err == nil && botCheck.MatchFirst(page) != nil {
		return nil, errBotCheck
	}
	return page, err
}

func resultsIn(page *html.Node) []result {
	var results []result
	for _, block := range resultBlocks.MatchAll(page) {
		link := resultLink.MatchFirst(block)
		if link == nil {
			continue
		}
		found := result{Title: web.Text(link), URL: destination(web.Attribute(link, "href"))}
		if snippet := resultSnippet.MatchFirst(block); snippet != nil {
			found.Snippet = web.Text(snippet)
		}
		results = append(results, found)
	}
	return results
}

// destination unwraps DuckDuckGo's redirect. It is empty for an advertisement.
func destination(href string) string {
	link, err := url.Parse(href)
	if err != nil || link.Host != "duckduckgo.com" && link.Host != "" {
		return href
	}
	switch {
	case link.Path == "/y.js":
		return ""
	case strings.HasPrefix(link.Path, "/l/"):
		return destination(link.Query().Get("uddg"))
	}
	return href
}

func (d duckDuckGo) newsPages(ctx context.Context, form url.Values, take func([]result) bool) error {
	header := map[string]string{"user-agent": web.UserAgent}
	front, err := d.client.Do(ctx, fetch.Request{URL: "https://duckduckgo.com/?q=" + url.QueryEscape(form.Get("q")), Header: header})
	if err != nil {
		return err
	}
	token := searchToken.FindSubmatch(front.Body) // the news of a query is given only with that query's token
	switch {
	case front.Status == 202:
		return errBotCheck
	case token == nil:
		return errLayout
	}
	form.Set("vqd", string(token[1]))
	form.Set("o", "json")
	form.Set("noamp", "1")
	for offset := 0; ; {
		reply, err := d.client.JSON(ctx, fetch.Request{URL: "https://duckduckgo.com/news.js?" + form.Encode(), Header: header})
		if err != nil {
			return err
		}
		if !reply.Get("results").IsArray() {
			return errLayout
		}
		var results []result
		for _, item := range reply.Get("results").Array() {
			found := result{Title: html.UnescapeString(item.Get("title").Str), URL: item.Get("url").Str, Snippet: web.FragmentText(item.Get("excerpt").Str), Source: item.Get("source").Str}
			if seconds := item.Get("date").Int(); seconds > 0 {
				found.Date = time.Unix(seconds, 0).UTC().Format(time.RFC3339)
			}
			results = append(results, found)
		}
		if !take(results) {
			return nil
		}
		offset += len(results)
		form.Set("s", strconv.Itoa(offset))
	}
}
