package toolkits

import (
	"cmp"
	"context"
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
	nothing    = "nothing"
	aKey       = "a key"
	theRelay   = "the relay"
	relayOrKey = "the relay or a key"
	aWebDriver = "a WebDriver"
)

const corsNote = "Without the relay, only sites that allow pages to read them (CORS)."

type about = protocol.CatalogEntry

// entries are the built-in toolkits, in the order in which the page lists them.
// After adding one, run: go test ./internal/source/toolkits -update
var entries = []entry{
	webSearch("DuckDuckGoTools", "Searches the web and the news.", websearch.New),
	webSearch("WebSearchTools", "The newer name of DuckDuckGoTools.", websearch.New),
	singleSearch("duckduckgo"),
	singleSearch("internet_search"),
	offer(about{Name: "SerperDevTool", Summary: "Searches Google through Serper.", Needs: aKey, Keys: []string{serperKey}, HasSample: true},
		websearch.DefaultSerperOptions(), newSerper),
	offer(about{
		Name: "YFinanceTools", Summary: "Share prices, company figures and market news.", Needs: relayOrKey, Keys: []string{finnhubKey}, HasSample: true,
		Note: "Prices and news come from Yahoo through the relay, otherwise from Finnhub. Company figures need Finnhub.",
	}, finance.DefaultOptions(), newFinance),
	offer(about{Name: "HackerNewsTools", Summary: "The top stories and the users of Hacker News.", Needs: nothing, HasSample: true},
		hackernews.DefaultOptions(), func(o hackernews.Options, i *setup) (tool.Toolkit, error) {
			o.Fetch, o.Sample = server.Fetch, i.Sample
			return hackernews.New(o)
		}),

	offer(about{Name: "Newspaper4kTools", Summary: "Reads the article in a web page.", Needs: theRelay, Note: corsNote},
		article.DefaultOptions(), func(o article.Options, _ *setup) (tool.Toolkit, error) {
			o.Fetch = server.Fetch
			return article.New(o)
		}),
	offer(about{Name: "ScrapeWebsiteTool", Summary: "Reads the text of a web page.", Needs: theRelay, Note: corsNote},
		scrape.Options{Fetch: server.Fetch}, func(o scrape.Options, _ *setup) (tool.Toolkit, error) { return scrape.NewWebsite(o) }),
	offer(about{Name: "ScrapeElementFromWebsiteTool", Summary: "Reads the parts of a web page that match a CSS selector.", Needs: theRelay, Note: corsNote},
		scrape.ElementOptions{Fetch: server.Fetch}, func(o scrape.ElementOptions, _ *setup) (tool.Toolkit, error) { return scrape.NewElement(o) }),
	offer(about{
		Name: "SeleniumScrapingTool", Summary: "Reads a web page in a real browser, after its scripts have run.", Needs: aWebDriver,
		Note: "Run one, set driver_url, and let the relay reach it.",
	}, scrape.DefaultSeleniumOptions(), func(o scrape.SeleniumOptions, i *setup) (tool.Toolkit, error) {
		o.Fetch, o.Permit = server.Fetch, reachable
		i.lacks(o.DriverURL == "", "the option driver_url")
		return scrape.NewSelenium(o)
	}),

	offer(about{Name: "CalculatorTools", Summary: "Arithmetic, powers, roots, factorials and primes.", Needs: nothing},
		struct{}{}, func(struct{}, *setup) (tool.Toolkit, error) { return calculator.New(), nil }),
	offer(about{Name: "FileTools", Summary: "Reads, writes, lists and searches the workspace's files.", Needs: nothing},
		files.DefaultOptions(), func(o files.Options, i *setup) (tool.Toolkit, error) {
			o.Files = i.files()
			return files.New(o)
		}),
	offer(about{Name: "FileReadTool", Summary: "Reads a file of the workspace, or some of its lines.", Needs: nothing},
		files.FileReadOptions{}, func(o files.FileReadOptions, i *setup) (tool.Toolkit, error) {
			o.Files = i.files()
			return files.NewFileRead(o)
		}),
	offer(about{Name: "DirectoryReadTool", Summary: "Lists the files in a folder of the workspace.", Needs: nothing},
		files.DirectoryReadOptions{}, func(o files.DirectoryReadOptions, i *setup) (tool.Toolkit, error) {
			o.Files = i.files()
			return files.NewDirectoryRead(o)
		}),

	ranked(about{Name: "TXTSearchTool", Summary: "Finds passages in a text file."}),
	ranked(about{Name: "CSVSearchTool", Summary: "Finds rows in a CSV file."}),
	ranked(about{Name: "JSONSearchTool", Summary: "Finds values in a JSON file."}),
	ranked(about{Name: "MDXSearchTool", Summary: "Finds sections in an MDX or Markdown file."}),
	ranked(about{Name: "XMLSearchTool", Summary: "Finds elements in an XML file."}),
	ranked(about{Name: "DOCXSearchTool", Summary: "Finds passages in a Word file."}),
	ranked(about{Name: "PDFSearchTool", Summary: "Finds passages in a PDF file.", Note: "Its first search downloads a PDF reader."}),
	ranked(about{Name: "DirectorySearchTool", Summary: "Finds passages in all the files of a folder."}),
	ranked(about{Name: "RagTool", Summary: "Finds passages in the files and web pages that you list."}),
	ranked(about{Name: "PGSearchTool", Summary: "Finds rows in a Postgres table, filled from a .sql or .csv file.", Note: "Its first search of a .sql file downloads Postgres."}),
	ranked(about{Name: "WebsiteSearchTool", Summary: "Finds passages in a web page.", Needs: theRelay, Note: corsNote}),
	ranked(about{Name: "CodeDocsSearchTool", Summary: "Finds passages in a documentation site.", Needs: theRelay, Note: corsNote}),
	ranked(about{Name: "GithubSearchTool", Summary: "Searches a GitHub repository's code, issues and pull requests.", Needs: aKey, Keys: []string{gitHubToken}}),
	ranked(about{Name: "YoutubeVideoSearchTool", Summary: "Finds passages in a YouTube video's captions.", Needs: theRelay}),
	ranked(about{Name: "YoutubeChannelSearchTool", Summary: "Finds videos of a YouTube channel.", Needs: aKey, Keys: []string{youTubeKey}}),
}

func webSearch(name, summary string, build func(websearch.Options) (tool.Toolkit, error)) entry {
	described := about{
		Name: name, Summary: summary, Needs: nothing, Keys: []string{serperKey}, HasSample: true,
		Note: "It asks DuckDuckGo through the relay, otherwise Serper if you give a key, otherwise Wikipedia.",
	}
	return offer(described, websearch.DefaultOptions(), func(o websearch.Options, i *setup) (tool.Toolkit, error) {
		o.Fetch, o.Sample, o.SerperKey = server.Fetch, i.Sample, i.key(serperKey)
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
	single := webSearch(name, "One web search that takes only a query.", func(o websearch.Options) (tool.Toolkit, error) {
		return websearch.NewSingle(name, o)
	})
	single.Options = slices.DeleteFunc(single.Options, func(o protocol.CatalogOption) bool {
		return o.Name == "enable_search" || o.Name == "enable_news"
	})
	return single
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
	if o.Fetch, o.Sample = server.Fetch, i.Sample; !i.Sample {
		o.Key = i.needsKey(serperKey)
	}
	if o.SaveFile {
		saved := i.files()
		o.Save = func(_ context.Context, name string, content []byte) error { return saved.WriteFile(name, content) }
	}
	return websearch.NewSerper(o)
}

func newFinance(o finance.Options, i *setup) (tool.Toolkit, error) {
	o.Fetch, o.Sample, o.FinnhubKey, o.DefaultBackend = server.Fetch, i.Sample, i.key(finnhubKey), finance.Finnhub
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
	described.Needs = cmp.Or(described.Needs, nothing)
	e := offer(described, search.DefaultOptions(), func(o search.Options, i *setup) (tool.Toolkit, error) {
		o.Files, o.Fetch, o.Cache, o.Progress, o.NewDatabase = i.files(), server.Fetch, &i.indexes, i.showIndexing, newPGlite
		if inPage {
			o.PDFReader = pdfJS{}
		}
		switch i.Name {
		case "GithubSearchTool":
			o.GitHubToken = i.needsKey(gitHubToken)
		case "YoutubeChannelSearchTool":
			o.YouTubeKey = i.needsKey(youTubeKey)
		case "YoutubeVideoSearchTool":
			i.lacks(!i.Relay, "the relay to reach YouTube")
		case "PGSearchTool":
			i.lacks(o.DBURI == "", "the option db_uri")
			i.lacks(o.TableName == "" && strings.HasSuffix(o.DBURI, ".sql"), "the option table_name")
		}
		return search.New(i.Name, o)
	})
	all := e.Options
	e.Options = nil
	for _, key := range append(search.Keys(described.Name), "summarize", "adapter", "config") {
		e.Options = append(e.Options, all[slices.IndexFunc(all, func(o protocol.CatalogOption) bool { return o.Name == key })])
	}
	return e
}
