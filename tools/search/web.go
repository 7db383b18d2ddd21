package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"loupe/internal/retrieval"
	"loupe/tools/internal/web"
	"loupe/tools/search/internal/format"
)

const (
	requestTimeout = 20 * time.Second
	// parallelRequests is within what a browser sends to one host at a time.
	parallelRequests = 4
)

func (s *searcher) client(service string) web.Client {
	return web.Client{Fetch: s.Fetch, Service: service, Timeout: requestTimeout, Secrets: []string{s.GitHubToken, s.YouTubeKey}}
}

func isURL(source string) bool { return strings.Contains(source, "://") }

func (s *searcher) website(ctx context.Context, r request) (corpus, error) {
	return s.download(ctx, r.source, format.ByExtension)
}

// get fetches an address that the options or the model gave. Every search does
// so anew, since what one toolkit or document may reach another may not.
func (s *searcher) get(ctx context.Context, address string) (web.Reply, error) {
	send := web.ForModel(s.Fetch, s.AllowPrivate, append([]string{s.fixed}, s.Sources...)...)
	return web.Client{Fetch: send, Timeout: requestTimeout}.Get(ctx, address)
}

func (s *searcher) download(ctx context.Context, address string, f format.Format) (corpus, error) {
	reply, err := s.get(ctx, address)
	if err != nil {
		return corpus{}, err
	}
	return s.Cache.corpus([]any{"download", address, f, sha256.Sum256(reply.Body)}, untilChanged, func() (content, error) {
		p, err := s.read(ctx, address, reply, f)
		if err == nil && p.passages == nil {
			err = errNoText(address)
		}
		return content{passages: p.passages}, err
	})
}

func errNoText(address string) error {
	return fmt.Errorf("%s has no text; a page that scripts fill in cannot be read without a browser", address)
}

// page is what a URL holds. Only HTML has links.
type page struct {
	passages []retrieval.Passage
	links    []*url.URL
}

func (s *searcher) page(ctx context.Context, address string) (page, error) {
	reply, err := s.get(ctx, address)
	if err != nil {
		return page{}, err
	}
	return s.read(ctx, address, reply, format.ByExtension)
}

func (s *searcher) read(ctx context.Context, address string, reply web.Reply, f format.Format) (page, error) {
	location, _ := url.Parse(address) // it has been fetched
	mediaType, _, _ := mime.ParseMediaType(reply.Header["content-type"])
	isHTML := strings.Contains(mediaType, "html")
	if isHTML && f != format.ByExtension {
		return page{}, fmt.Errorf("%s is a web page, not the file itself", address)
	}
	if f = cmp.Or(f, format.OfMediaType(mediaType), format.Of(location.Path)); !isHTML && f != format.Text && f != format.HTML {
		passages, err := reader(f, s.PDFReader)(ctx, address, reply.Body)
		if err != nil {
			return page{}, fmt.Errorf("%s cannot be searched: %w", address, err)
		}
		return page{passages: from(address, passages)}, nil
	}
	root, err := reply.HTML() // which reads plain text too, in the encoding that the server names
	if err != nil {
		return page{}, fmt.Errorf("%s cannot be searched: %w", address, err)
	}
	found := page{links: links(root, location)}
	if text := web.Text(root); strings.TrimSpace(text) != "" {
		found.passages = []retrieval.Passage{{Source: address, Text: text}}
	}
	return found, nil
}

func from(source string, passages []retrieval.Passage) []retrieval.Passage {
	for i := range passages {
		passages[i].Source = source
	}
	return passages
}

// links returns where a page leads, without queries and fragments, which mostly
// show the same page again.
func links(root *html.Node, base *url.URL) []*url.URL {
	var found []*url.URL
	for node := range root.Descendants() {
		if node.Type != html.ElementNode || node.Data != "a" && node.Data != "base" {
			continue
		}
		target, err := base.Parse(strings.TrimSpace(web.Attribute(node, "href")))
		switch {
		case err != nil:
		case node.Data == "base":
			base = target
		default:
			target.RawQuery, target.Fragment = "", ""
			found = append(found, target)
		}
	}
	return found
}

// codeDocs reads a page and those it leads to at or below its folder, nearest first.
func (s *searcher) codeDocs(ctx context.Context, r request) (corpus, error) {
	start, err := web.ParseURL(r.source)
	if err != nil {
		return corpus{}, err
	}
	first, err := s.page(ctx, r.source)
	if err != nil {
		return corpus{}, err
	}
	key := []any{"docs", r.source, s.MaxPages, s.AllowPrivate}
	return s.Cache.corpus(key, freshFor, func() (content, error) { return s.crawl(ctx, start, first) })
}

func (s *searcher) crawl(ctx context.Context, start *url.URL, first page) (content, error) {
	site := newSite(start, first.links)
	all := content{passages: first.passages}
	for budget := s.MaxPages - 1; budget > 0 && len(site.unread) > 0; {
		batch := site.take(min(budget, parallelRequests))
		budget -= len(batch)
		pages, errs := web.InParallel(parallelRequests, batch, func(address string) (page, error) { return s.page(ctx, address) })
		if ctx.Err() != nil {
			return content{}, ctx.Err()
		}
		for i, p := range pages {
			if refusal, ok := errors.AsType[*web.StatusError](errs[i]); ok && refusal.RateLimited() {
				return content{}, refusal
			} else if errs[i] != nil {
				all.note("%s was not read: %v", batch[i], errs[i])
			}
			all.passages = append(all.passages, p.passages...)
			site.follow(p.links)
		}
	}
	if all.passages == nil {
		return content{}, errNoText(start.String())
	}
	if len(site.unread) > 0 {
		all.note("max_pages is %d, which left at least %d pages unread. Start from a page nearer the subject to reach them.", s.MaxPages, len(site.unread))
	}
	return all, nil
}

// site is the part of a web site that a crawl keeps to.
type site struct {
	// prefix ends with a slash.
	prefix string
	met    map[string]bool
	unread []string
}

// newSite takes "/guide" for a folder if the page links to something below it,
// and otherwise for a page among its neighbours.
func newSite(start *url.URL, links []*url.URL) *site {
	address := start.Scheme + "://" + start.Host + cmp.Or(start.EscapedPath(), "/")
	s := &site{prefix: strings.TrimSuffix(address, "/") + "/", met: map[string]bool{canonical(address): true}}
	if !slices.ContainsFunc(links, s.holds) {
		s.prefix = address[:strings.LastIndex(address, "/")+1]
	}
	s.follow(links)
	return s
}

func (s *site) holds(link *url.URL) bool { return strings.HasPrefix(link.String(), s.prefix) }

var downloads = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".zip", ".gz", ".tgz", ".epub", ".mp4", ".css"}

func (s *site) follow(links []*url.URL) {
	for _, link := range links {
		if key := canonical(link.String()); s.holds(link) && !s.met[key] && !slices.Contains(downloads, path.Ext(link.Path)) {
			s.met[key] = true
			s.unread = append(s.unread, link.String())
		}
	}
}

func (s *site) take(most int) []string {
	batch := s.unread[:min(most, len(s.unread))]
	s.unread = s.unread[len(batch):]
	return batch
}

func canonical(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(address, "index.html"), "/")
}
