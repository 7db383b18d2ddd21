package websearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// SerperOptions configure [NewSerper]. Start from [DefaultSerperOptions].
type SerperOptions struct {
	NResults   int    `json:"n_results" jsonschema_description:"The most results to return. Every ten cost one request."`
	SearchType string `json:"search_type" jsonschema:"enum=search,enum=news" jsonschema_description:"search for the web, or news."`
	Country    string `json:"country" jsonschema_description:"A country code, such as fr."`
	Location   string `json:"location" jsonschema_description:"A place to search from, such as Paris, France."`
	Locale     string `json:"locale" jsonschema_description:"A language code, such as fr."`
	SaveFile   bool   `json:"save_file" jsonschema_description:"Also write each search's results to a JSON file."`

	// Fetch is fetch.Default if nil.
	Fetch fetch.Func `json:"-"`
	// Key is the key for Serper.
	Key string `json:"-"`
	// Save writes a file for SaveFile.
	Save func(ctx context.Context, name string, content []byte) error `json:"-"`
	// Sample answers from invented data, and sends nothing.
	Sample bool `json:"-"`
}

// DefaultSerperOptions ask for ten web results.
func DefaultSerperOptions() SerperOptions { return SerperOptions{NResults: 10, SearchType: "search"} }

// NewSerper returns SerperDevTool, as a toolkit of one tool.
func NewSerper(options SerperOptions) (tool.Toolkit, error) {
	switch {
	case options.SearchType != "search" && options.SearchType != "news":
		return tool.Toolkit{}, fmt.Errorf("search_type is %q, and must be search or news", options.SearchType)
	case options.NResults < 1 || options.NResults > maxResults:
		return tool.Toolkit{}, fmt.Errorf("n_results is %d, and must be from 1 to %d", options.NResults, maxResults)
	}
	const doc = "Search Google through Serper. Each result has a title, a URL and a snippet.\n\nArgs:\n  search_query: What to search for."
	return tool.Toolkit{Name: "SerperDevTool", Tools: []tool.Tool{tool.Must(tool.New("search_google", doc, options.search, "search_query"))}}, nil
}

type savedAnswer struct {
	answer
	File string `json:"saved_as,omitempty"`
}

func (o SerperOptions) search(ctx context.Context, text string) (savedAnswer, error) {
	if o.SaveFile && o.Save == nil {
		return savedAnswer{}, errors.New("the option save_file is set, but there is nowhere to write files")
	}
	source := newSerper(web.Client{Fetch: o.Fetch}, o.Key, serperFilter{Country: o.Country, Language: o.Locale, Location: o.Location})
	if o.Sample {
		source = sampleBackend()
	}
	found, err := search(ctx, source, query{text, o.NResults, o.SearchType == "news"})
	if err != nil || !o.SaveFile {
		return savedAnswer{answer: found}, err
	}
	content, err := json.MarshalIndent(found, "", "  ")
	if err != nil {
		return savedAnswer{}, err
	}
	// Named by content, so that searches of one turn do not overwrite each other.
	name := fmt.Sprintf("search_results_%08x.json", crc32.ChecksumIEEE(content))
	if err := o.Save(ctx, name, content); err != nil {
		return savedAnswer{}, fmt.Errorf("the results could not be saved as %s: %w", name, err)
	}
	return savedAnswer{found, name}, nil
}
