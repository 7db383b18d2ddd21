package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/tools/search/internal/format"
)

// kind is what sets one toolkit apart from the others.
type kind struct {
	toolkit, tool string
	// subject completes "Find the passages of …".
	subject string
	// source is the key of both the option and the argument that say what to search.
	source, sourceDoc string
	// options are the keys that only this toolkit takes.
	options []string
	load    loader
}

type loader func(s *searcher, ctx context.Context, r request) (corpus, error)

const pathOrURL = "the path or URL of the file"

var kinds = []kind{
	{"TXTSearchTool", "search_txt", "a text file", "txt", pathOrURL, nil, document(format.Text)},
	{"CSVSearchTool", "search_csv", "a CSV table", "csv", pathOrURL, nil, document(format.CSV)},
	{"JSONSearchTool", "search_json", "a JSON file", "json_path", pathOrURL, nil, document(format.JSON)},
	{"MDXSearchTool", "search_mdx", "an MDX or Markdown file", "mdx", pathOrURL, nil, document(format.Markdown)},
	{"XMLSearchTool", "search_xml", "an XML file", "xml", pathOrURL, nil, document(format.XML)},
	{"DOCXSearchTool", "search_docx", "a Word document", "docx", pathOrURL, nil, document(format.DOCX)},
	{"PDFSearchTool", "search_pdf", "a PDF", "pdf", pathOrURL, nil, document(format.PDF)},
	{"DirectorySearchTool", "search_directory", "the files in a folder", "directory", `the path of the folder, or "." for the top one`, nil, (*searcher).directory},
	{"WebsiteSearchTool", "search_website", "a web page", "website", "the whole URL of the page", nil, (*searcher).website},
	{"CodeDocsSearchTool", "search_code_docs", "a documentation site", "docs_url", "the whole URL at which the documentation starts", []string{"max_pages"}, (*searcher).codeDocs},
	{"GithubSearchTool", "search_github", "a GitHub repository", "github_repo", "the repository, as owner/name", []string{"content_types"}, (*searcher).github},
	{"YoutubeVideoSearchTool", "search_youtube_video", "a YouTube video's captions and description", "youtube_video_url", "the URL of the video", []string{"language"}, (*searcher).youtubeVideo},
	{"YoutubeChannelSearchTool", "search_youtube_channel", "a YouTube channel's recent videos", "youtube_channel_handle", "the channel's handle, which starts with @", []string{"language"}, (*searcher).youtubeChannel},
	{"RagTool", "search_documents", "the user's documents", "", "", []string{"sources"}, (*searcher).sources},
	{"PGSearchTool", "search_postgres", "a database table", "", "", []string{"db_uri", "table_name"}, (*searcher).postgres},
}

// Names returns the names of the toolkits, such as "PDFSearchTool".
func Names() []string {
	var names []string
	for _, k := range kinds {
		names = append(names, k.toolkit)
	}
	return names
}

func kindNamed(name string) (kind, bool) {
	at := slices.IndexFunc(kinds, func(k kind) bool { return k.toolkit == name })
	return kinds[max(at, 0)], at >= 0
}

func (k kind) queryName() string {
	if k.toolkit == "PDFSearchTool" || k.toolkit == "RagTool" {
		return "query"
	}
	return "search_query"
}

const queryDoc = "What to look for, in words that the source is likely to use."

// tool returns the toolkit's one tool. Three of them have arguments of their own.
func (s *searcher) tool() (tool.Tool, error) {
	name, query, source := cmp.Or(s.Name, s.kind.tool), s.kind.queryName(), s.kind.source
	subject := s.kind.subject
	if named := cmp.Or(s.fixed, s.TableName, strings.Join(s.Sources, ", ")); named != "" {
		subject += " (" + named + ")"
	}
	summary := cmp.Or(s.Description, "Find the passages of "+subject+" that best match a query.")
	doc := fmt.Sprintf("%s\n\nArgs:\n  %s: %s", summary, query, queryDoc)
	withSource := fmt.Sprintf("%s\n  %s: Where to search: %s.", doc, source, s.kind.sourceDoc)

	switch {
	case s.kind.toolkit == "GithubSearchTool":
		return s.githubTool(name, doc)
	case s.kind.toolkit == "RagTool":
		return tool.New(name, doc, s.searchWithLimits)
	case s.kind.toolkit == "DOCXSearchTool":
		return tool.New(name, withSource, func(ctx context.Context, query string, source *string) (result, error) {
			return s.search(ctx, s.request(query, cmp.Or(*cmp.Or(source, &s.fixed), s.fixed)))
		}, query, source)
	case s.fixed != "" || source == "":
		return tool.New(name, doc, func(ctx context.Context, query string) (result, error) {
			return s.search(ctx, s.request(query, s.fixed))
		}, query)
	}
	return tool.New(name, withSource, func(ctx context.Context, query, source string) (result, error) {
		return s.search(ctx, s.request(query, source))
	}, query, source)
}

type ragArguments struct {
	Query               string   `json:"query"`
	SimilarityThreshold *float64 `json:"similarity_threshold" jsonschema:"minimum=0,maximum=1" jsonschema_description:"The least score of a passage to return. Raise it to leave out weaker matches."`
	Limit               *int     `json:"limit" jsonschema:"minimum=1,maximum=100" jsonschema_description:"The most passages to return."`
}

func (s *searcher) searchWithLimits(ctx context.Context, in ragArguments) (result, error) {
	r := s.request(in.Query, "")
	r.threshold, r.limit = *cmp.Or(in.SimilarityThreshold, &r.threshold), *cmp.Or(in.Limit, &r.limit)
	return s.search(ctx, r)
}

type githubArguments struct {
	SearchQuery  string   `json:"search_query"`
	GitHubRepo   string   `json:"github_repo" jsonschema_description:"The repository, as owner/name."`
	ContentTypes []string `json:"content_types" jsonschema:"enum=code,enum=repo,enum=pr,enum=issue,minItems=1" jsonschema_description:"What to search. repo is the description and the README, and pr is pull requests."`
}

func (s *searcher) githubTool(name, doc string) (tool.Tool, error) {
	t, err := tool.New(name, doc, func(ctx context.Context, in githubArguments) (result, error) {
		r := s.request(in.SearchQuery, cmp.Or(s.fixed, in.GitHubRepo))
		if len(r.contentTypes) == 0 {
			r.contentTypes = in.ContentTypes
		}
		return s.search(ctx, r)
	})
	if err != nil {
		return t, err
	}
	var fixed []string
	if s.fixed != "" {
		fixed = append(fixed, "github_repo")
	}
	if len(s.ContentTypes) > 0 {
		fixed = append(fixed, "content_types")
	}
	narrowed, err := schema.Function{Parameters: t.Parameters}.Without(fixed...)
	t.Parameters = narrowed.Parameters
	return t, err
}
