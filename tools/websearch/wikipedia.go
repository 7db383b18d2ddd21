package websearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

// wikipedia is the backend that a page can call with no key and no relay.
type wikipedia struct {
	client          web.Client
	host, timelimit string
}

func newWikipedia(client web.Client, language, timelimit string) wikipedia {
	client.Service = "Wikipedia"
	return wikipedia{client, cmp.Or(language, "en") + ".wikipedia.org", timelimit}
}

func (w wikipedia) label() (name, note string) {
	note = "These are encyclopedia articles, not results from the whole web."
	if w.timelimit != "" {
		note += " The option timelimit does not apply to them."
	}
	return w.client.Service, note
}

func (w wikipedia) pages(ctx context.Context, q query, take func([]result) bool) error {
	if q.news {
		return errors.New("the backend Wikipedia has no news: use web_search, or set the option backend to serper or duckduckgo")
	}
	parameters := url.Values{
		"action": {"query"}, "list": {"search"}, "format": {"json"}, "srsearch": {q.text}, "srlimit": {strconv.Itoa(q.count)},
		"origin": {"*"}, // asks for the CORS header
	}
	for {
		reply, err := w.client.JSON(ctx, fetch.Request{URL: "https://" + w.host + "/w/api.php?" + parameters.Encode(), Header: web.PlainHeader()})
		if err != nil {
			return err
		}
		if problem := reply.Get("error"); problem.Exists() {
			return fmt.Errorf("Wikipedia reported the error %s: %s", problem.Get("code"), problem.Get("info"))
		}
		var results []result
		for _, item := range reply.Get("query.search").Array() {
			title := item.Get("title").Str
			address := url.URL{Scheme: "https", Host: w.host, Path: "/wiki/" + strings.ReplaceAll(title, " ", "_")}
			results = append(results, result{Title: title, URL: address.String(), Snippet: web.FragmentText(item.Get("snippet").Str)})
		}
		next := reply.Get("continue.sroffset")
		if !take(results) || !next.Exists() {
			return nil
		}
		parameters.Set("sroffset", next.String())
	}
}
