package toolkits

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits/server"
	"loupe/tools/article"
	"loupe/tools/calculator"
	"loupe/tools/files"
	"loupe/tools/finance"
	"loupe/tools/hackernews"
	"loupe/tools/scrape"
	"loupe/tools/search"
	"loupe/tools/websearch"
)

// What a toolkit needs.
const (
	aKey       = "a key"
	theRelay   = "the relay"
	relayOrKey = "the relay or a key"
	aWebDriver = "a WebDriver"
)

const corsNote = "Without the relay, only sites that allow pages to read them (CORS)."

// entries are the built-in toolkits, in the order in which the page lists them.
// After adding one, run: go test ./internal/source/toolkits -update
var entries = []entry{
	webSearch(about{Name: "DuckDuckGoTools", Summary: "Searches the web and the news.", Construct: "websearch.New(options)"}, websearch.New),
	webSearch(about{Name: "WebSearchTools", Summary: "The newer name of DuckDuckGoTools.", Construct: "websearch.New(options)"}, websearch.New),
	singleSearch("duckduckgo"),
	singleSearch("internet_search"),
	newEntry(about{
		Name: "SerperDevTool", Summary: "Searches Google through Serper.", Needs: aKey,
		Key: serperKey, KeyField: "Key", Construct: "websearch.NewSerper(options)",
	}, websearch.DefaultSerperOptions(), newSerper),
	newEntry(about{
		Name: "YFinanceTools", Summary: "Share prices, company figures and market news.", Needs: relayOrKey,
		Note: "Prices and news come from Yahoo through the relay, otherwise from Finnhub. Company figures need Finnhub.",
		Key:  finnhubKey, KeyField: "FinnhubKey", Construct: "finance.New(options)",
		Outside: "YFinanceTools asks Yahoo unless the option backend is set, as the page does only through the relay.",
	}, finance.DefaultOptions(), newFinance),
	newEntry(about{Name: "HackerNewsTools", Summary: "The top stories and the users of Hacker News.", Construct: "hackernews.New(options)"},
		hackernews.DefaultOptions(), plain(hackernews.New)),
	newEntry(about{
		Name: "Newspaper4kTools", Summary: "Reads the article in a web page.",
		Needs: theRelay, Note: corsNote, Construct: "article.New(options)",
	}, article.DefaultOptions(), plain(article.New)),
	newEntry(about{
		Name: "ScrapeWebsiteTool", Summary: "Reads the text of a web page.",
		Needs: theRelay, Note: corsNote, Construct: "scrape.NewWebsite(options)",
	}, scrape.Options{}, plain(scrape.NewWebsite)),
	newEntry(about{
		Name: "ScrapeElementFromWebsiteTool", Summary: "Reads the parts of a web page that match a CSS selector.",
		Needs: theRelay, Note: corsNote, Construct: "scrape.NewElement(options)",
	}, scrape.ElementOptions{}, plain(scrape.NewElement)),
	newEntry(about{
		Name: "SeleniumScrapingTool", Summary: "Reads a web page in a real browser, after its scripts have run.",
		Needs: aWebDriver, Note: "Run one, set driver_url, and let the relay reach it.", Construct: "scrape.NewSelenium(options)",
	}, scrape.DefaultSeleniumOptions(), newSelenium),
	newEntry(about{Name: "CalculatorTools", Summary: "Arithmetic, powers, roots, factorials and primes.", Construct: "calculator.New()"},
		struct{}{}, func(struct{}, *setup) (tool.Toolkit, error) { return calculator.New(), nil }),
	newEntry(about{
		Name: "FileTools", Summary: "Reads, writes, lists and searches the workspace's files.", Construct: "files.New(options)",
		Outside: "FileTools reads and writes the real files of the folder where the program runs.",
	}, files.DefaultOptions(), plain(files.New)),
	newEntry(about{Name: "FileReadTool", Summary: "Reads a file of the workspace, or some of its lines.", Construct: "files.NewFileRead(options)"},
		files.FileReadOptions{}, plain(files.NewFileRead)),
	newEntry(about{Name: "DirectoryReadTool", Summary: "Lists the files in a folder of the workspace.", Construct: "files.NewDirectoryRead(options)"},
		files.DirectoryReadOptions{}, plain(files.NewDirectoryRead)),
	ranked(about{Name: "TXTSearchTool", Summary: "Finds passages in a text file."}),
	ranked(about{Name: "CSVSearchTool", Summary: "Finds rows in a CSV file."}),
	ranked(about{Name: "JSONSearchTool", Summary: "Finds values in a JSON file."}),
	ranked(about{Name: "MDXSearchTool", Summary: "Finds sections in an MDX or Markdown file."}),
	ranked(about{Name: "XMLSearchTool", Summary: "Finds elements in an XML file."}),
	ranked(about{Name: "DOCXSearchTool", Summary: "Finds passages in a Word file."}),
	ranked(about{Name: "PDFSearchTool", Summary: "Finds passages in a PDF file.", Note: "Its first search downloads a PDF reader."}),
	ranked(about{Name: "DirectorySearchTool", Summary: "Finds passages in all the files of a folder."}),
	ranked(about{Name: "RagTool", Summary: "Finds passages in the files and web pages that you list."}),
	ranked(about{
		Name: "PGSearchTool", Summary: "Finds rows in a Postgres table, filled from a .sql or .csv file.", Note: "Its first search of a .sql file downloads Postgres.",
		Outside: "PGSearchTool has no Postgres of its own here. Remove db_uri, and set options.Database to search.SQL of your own connection.",
	}),
	ranked(about{Name: "WebsiteSearchTool", Summary: "Finds passages in a web page.", Needs: theRelay, Note: corsNote}),
	ranked(about{Name: "CodeDocsSearchTool", Summary: "Finds passages in a documentation site.", Needs: theRelay, Note: corsNote}),
	ranked(about{Name: "GithubSearchTool", Summary: "Searches a GitHub repository's code, issues and pull requests.", Needs: aKey, Key: gitHubToken, KeyField: "GitHubToken"}),
	ranked(about{Name: "YoutubeVideoSearchTool", Summary: "Finds passages in a YouTube video's captions.", Needs: theRelay}),
	ranked(about{Name: "YoutubeChannelSearchTool", Summary: "Finds videos of a YouTube channel.", Needs: aKey, Key: youTubeKey, KeyField: "YouTubeKey"}),
}

func webSearch(described about, build func(websearch.Options) (tool.Toolkit, error)) entry {
	described.Key, described.KeyField = serperKey, "SerperKey"
	described.Note = "It asks DuckDuckGo through the relay, otherwise Serper if you give a key, otherwise Wikipedia."
	described.Outside = "Web search asks DuckDuckGo unless the option backend is set, as the page does only through the relay."
	return newEntry(described, websearch.DefaultOptions(), func(o websearch.Options, i *setup) (tool.Toolkit, error) {
		switch {
		case i.Relay:
			o.DefaultBackend = websearch.DuckDuckGo
		case o.SerperKey != "":
			o.DefaultBackend = websearch.Serper
		default:
			o.DefaultBackend = websearch.Wikipedia
		}
		i.lacks(!i.Sample && o.Backend == websearch.DuckDuckGo && !i.Relay, "the relay to reach DuckDuckGo")
		i.lacks(!i.Sample && o.Backend == websearch.Serper && o.SerperKey == "", "the service key "+serperKey)
		return build(o)
	})
}

func singleSearch(name string) entry {
	described := about{Name: name, Summary: "One web search that takes only a query.", Construct: fmt.Sprintf("websearch.NewSingle(%q, options)", name)}
	single := webSearch(described, func(o websearch.Options) (tool.Toolkit, error) { return websearch.NewSingle(name, o) })
	single.options = slices.DeleteFunc(single.options, func(o protocol.CatalogOption) bool {
		return o.Name == "enable_search" || o.Name == "enable_news"
	})
	return single
}

func newSelenium(o scrape.SeleniumOptions, i *setup) (tool.Toolkit, error) {
	o.Permit = reachable
	i.lacks(o.DriverURL == "", "the option driver_url")
	return scrape.NewSelenium(o)
}

// reachable holds a browser, which makes its own requests, to the addresses that a tool may fetch.
func reachable(ctx context.Context, address string) error {
	response, err := server.Fetch(ctx, fetch.Request{Method: "HEAD", URL: address})
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func newSerper(o websearch.SerperOptions, i *setup) (tool.Toolkit, error) {
	if !i.Sample {
		i.needsKey(serperKey)
	}
	if o.SaveFile {
		saved := i.files()
		o.Save = func(_ context.Context, name string, content []byte) error { return saved.WriteFile(name, content) }
	}
	return websearch.NewSerper(o)
}

func newFinance(o finance.Options, i *setup) (tool.Toolkit, error) {
	o.DefaultBackend = finance.Finnhub
	if i.Relay {
		o.DefaultBackend = finance.Yahoo
	}
	switch {
	case i.Sample:
	case o.Backend == finance.Yahoo:
		i.lacks(!i.Relay, "the relay to reach Yahoo")
	case o.Backend == finance.Finnhub || !i.Relay:
		i.needsKey(finnhubKey)
	}
	return finance.New(o)
}

// ranked is one of the search tools, which share their options but each take only some.
func ranked(described about) entry {
	described.Construct = fmt.Sprintf("search.New(%q, options)", described.Name)
	e := newEntry(described, search.DefaultOptions(), func(o search.Options, i *setup) (tool.Toolkit, error) {
		o.Cache, o.Progress, o.NewDatabase = &i.indexes, i.showIndexing, newPGlite
		if inPage {
			o.PDFReader = pdfJS{}
		}
		switch i.Name {
		case "GithubSearchTool", "YoutubeChannelSearchTool":
			i.needsKey(described.Key)
		case "YoutubeVideoSearchTool":
			i.lacks(!i.Relay, "the relay to reach YouTube")
		case "PGSearchTool":
			i.lacks(o.DBURI == "", "the option db_uri")
			i.lacks(o.TableName == "" && strings.HasSuffix(o.DBURI, ".sql"), "the option table_name")
		}
		return search.New(i.Name, o)
	})
	all := e.options
	e.options = nil
	for _, key := range append(search.Keys(described.Name), "summarize", "adapter", "config") {
		e.options = append(e.options, all[slices.IndexFunc(all, func(o protocol.CatalogOption) bool { return o.Name == key })])
	}
	return e
}
