package websearch

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// maxResults is the most that an option may ask for.
const maxResults = 100

type query struct {
	text  string
	count int
	news  bool
}

type result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet,omitempty"`
	Date    string `json:"date,omitempty"`
	Source  string `json:"source,omitempty"`
}

type answer struct {
	Backend string   `json:"backend"`
	Note    string   `json:"note,omitempty"`
	Results []result `json:"results"`
}

type backend interface {
	// label returns the backend's name, and what a reader must know about its results.
	label() (name, note string)
	// pages hands over one page of results after another, until take returns false or there are no more.
	pages(ctx context.Context, q query, take func([]result) bool) error
}

// search gathers distinct results. If a later page fails, it keeps the earlier
// ones and says why there are no more.
func search(ctx context.Context, source backend, q query) (answer, error) {
	if strings.TrimSpace(q.text) == "" {
		return answer{}, errors.New("the query is empty")
	}
	var found answer
	found.Backend, found.Note = source.label()
	seen := map[string]bool{"": true}
	err := source.pages(ctx, q, func(page []result) bool {
		before := len(found.Results)
		for _, r := range page {
			if !seen[r.URL] && len(found.Results) < q.count {
				seen[r.URL] = true
				found.Results = append(found.Results, r)
			}
		}
		return before < len(found.Results) && len(found.Results) < q.count
	})
	switch {
	case err != nil && (len(found.Results) == 0 || ctx.Err() != nil):
		return answer{}, err
	case err != nil:
		found.Note = strings.TrimSpace(fmt.Sprintf("%s Further results could not be fetched: %v", found.Note, err))
	case len(found.Results) == 0:
		return answer{}, fmt.Errorf("%s found nothing for %q; try fewer or other words", found.Backend, q.text)
	}
	return found, nil
}
