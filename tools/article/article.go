// Package article is a toolkit that reads the article in a web page, without
// the menus and advertisements around it.
package article

import (
	"context"
	"fmt"
	"time"

	"codeberg.org/readeck/go-readability/v2"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// Options configure the toolkit. Start from [DefaultOptions].
type Options struct {
	IncludeSummary    bool `json:"include_summary" jsonschema_description:"Add the page's own description, or else its first paragraph."`
	ArticleLength     int  `json:"article_length" jsonschema_description:"Cut the text after this many characters; 0 keeps it all."`
	EnableReadArticle bool `json:"enable_read_article" jsonschema_description:"Offer read_article."`
	All               bool `json:"all" jsonschema_description:"Offer every tool."`

	// Fetch, unless nil, sends every request, and decides where one may go.
	Fetch fetch.Func `json:"-"`
	// AllowPrivate lets the model choose an address on this machine or a private network.
	AllowPrivate bool `json:"-"`
}

// DefaultOptions offer read_article.
func DefaultOptions() Options { return Options{EnableReadArticle: true} }

// New returns the toolkit Newspaper4kTools.
func New(options Options) (tool.Toolkit, error) {
	if options.ArticleLength < 0 {
		return tool.Toolkit{}, fmt.Errorf("article_length is %d, and cannot be negative", options.ArticleLength)
	}
	kit := tool.Toolkit{Name: "Newspaper4kTools"}
	if options.All || options.EnableReadArticle {
		kit.Tools = []tool.Tool{tool.Must(tool.New("read_article",
			"Read the article at a web address: its title, author, date and text.\n\nArgs:\n  url: The whole URL of the article.", options.read, "url"))}
	}
	return kit, nil
}

type article struct {
	Title     string   `json:"title,omitempty"`
	Authors   []string `json:"authors,omitempty"`
	Published string   `json:"publish_date,omitempty"`
	Summary   string   `json:"summary,omitempty"`
	Text      string   `json:"text"`
}

func (o Options) read(ctx context.Context, address string) (article, error) {
	base, err := web.ParseURL(address)
	if err != nil {
		return article{}, err
	}
	page, err := web.Client{Fetch: web.ForModel(o.Fetch, o.AllowPrivate)}.Page(ctx, fetch.Request{URL: address, Header: web.PlainHeader()})
	if err != nil {
		return article{}, err
	}
	found, err := readability.FromDocument(page, base)
	if err != nil {
		return article{}, fmt.Errorf("no article could be read at %s: %w", address, err)
	}
	result := article{Title: found.Title()}
	if found.Node != nil {
		result.Text = web.Text(found.Node)
	}
	if result.Text == "" {
		return article{}, fmt.Errorf("%s has no article text; the page may need scripts or a login", address)
	}
	if o.ArticleLength > 0 {
		result.Text = web.Shorten(result.Text, o.ArticleLength)
	}
	if o.IncludeSummary {
		result.Summary = found.Excerpt()
	}
	if byline := found.Byline(); byline != "" {
		result.Authors = []string{byline}
	}
	if published, err := found.PublishedTime(); err == nil {
		result.Published = published.Format(time.RFC3339)
	}
	return result, nil
}
