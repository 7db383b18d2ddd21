package wire

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

const maxPages = 100

// Listing is the form in which an API lists its models.
type Listing struct {
	// Member holds a page's entries, and ID gives an entry's id, or "" to skip it.
	Member string
	ID     func(entry gjson.Result) string
	// Next gives the value of the query's Cursor that asks for the page after this one, or "".
	Cursor string
	Next   func(page gjson.Result) string
}

// DataListing is OpenAI's form, with the pages that Anthropic adds to it.
var DataListing = Listing{
	Member: "data", Cursor: "after_id",
	ID: func(entry gjson.Result) string {
		if entry.IsObject() {
			entry = entry.Get("id")
		}
		return entry.Str
	},
	Next: func(page gjson.Result) string {
		if !page.Get("has_more").Bool() {
			return ""
		}
		return page.Get("last_id").Str
	},
}

// Models lists the ids on all pages, sorted. It makes no retry.
func (c *Client) Models(ctx context.Context, form Listing) ([]string, error) {
	ids, asked := []string{}, []string{""}
	for query := ""; len(asked) <= maxPages; {
		page, err := c.Exchange(ctx, "/models"+query, nil)
		if err != nil {
			return nil, err
		}
		entries := page
		if !page.IsArray() {
			// Ollama with no models has null here.
			if entries = page.Get(form.Member); !entries.Exists() && query == "" {
				return nil, &chat.Error{Message: "the endpoint's answer is not a list of models; check the base URL"}
			}
		}
		for _, entry := range entries.Array() {
			if id := form.ID(entry); id != "" {
				ids = append(ids, id)
			}
		}
		next := form.Next(page)
		if slices.Contains(asked, next) { // the end, or a gateway that does not pass the cursor on
			slices.Sort(ids)
			return slices.Compact(ids), nil
		}
		asked, query = append(asked, next), "?"+form.Cursor+"="+url.QueryEscape(next)
	}
	return nil, &chat.Error{Message: fmt.Sprintf("the list of models has more pages than the limit of %d", maxPages)}
}
