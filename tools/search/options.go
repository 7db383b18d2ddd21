package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"loupe/core/fetch"
	"loupe/core/knowledge"
)

const (
	maxLimit    = 100
	maxMaxPages = 200
)

// Options configure any of the toolkits; [Keys] says which of them one takes.
// Start from [DefaultOptions].
type Options struct {
	// A source that is set here leaves the model's schema.
	TXT                  string   `json:"txt" jsonschema_description:"The path or URL of the text file. Unset, the model chooses one."`
	CSV                  string   `json:"csv" jsonschema_description:"The path or URL of the CSV file. Unset, the model chooses one."`
	JSONPath             string   `json:"json_path" jsonschema_description:"The path or URL of the JSON file. Unset, the model chooses one."`
	MDX                  string   `json:"mdx" jsonschema_description:"The path or URL of the MDX or Markdown file. Unset, the model chooses one."`
	XML                  string   `json:"xml" jsonschema_description:"The path or URL of the XML file. Unset, the model chooses one."`
	DOCX                 string   `json:"docx" jsonschema_description:"The path or URL of the Word document to search when the model names none."`
	PDF                  string   `json:"pdf" jsonschema_description:"The path or URL of the PDF. Unset, the model chooses one."`
	Directory            string   `json:"directory" jsonschema_description:"The path of the folder. Unset, the model chooses one."`
	Website              string   `json:"website" jsonschema_description:"The URL of the page. Unset, the model chooses one."`
	DocsURL              string   `json:"docs_url" jsonschema_description:"The URL at which the documentation starts. Unset, the model chooses one."`
	GitHubRepo           string   `json:"github_repo" jsonschema_description:"The repository, as owner/name or its URL. Unset, the model chooses one."`
	ContentTypes         []string `json:"content_types" jsonschema_description:"What to search: any of code, repo, pr and issue. Unset, the model chooses."`
	YouTubeVideoURL      string   `json:"youtube_video_url" jsonschema_description:"The URL of the video. Unset, the model chooses one."`
	YouTubeChannelHandle string   `json:"youtube_channel_handle" jsonschema_description:"The channel's handle, such as @golang. Unset, the model chooses one."`
	Sources              []string `json:"sources" jsonschema_description:"The files, folders and URLs to search. Unset, all the files."`
	DBURI                string   `json:"db_uri" jsonschema_description:"The path of a .sql file to fill a new database from, or of a .csv file that is the table."`
	TableName            string   `json:"table_name" jsonschema_description:"The table or view to search."`

	MaxPages int    `json:"max_pages" jsonschema_description:"The most pages of the documentation to read, up to 200."`
	Language string `json:"language" jsonschema_description:"The language code of the captions to prefer."`

	Name                string  `json:"name" jsonschema_description:"Another name for the tool, so that an agent can have two of this kind."`
	Description         string  `json:"description" jsonschema_description:"Another description of the tool for the model."`
	Limit               int     `json:"limit" jsonschema_description:"The most passages to return, up to 100."`
	SimilarityThreshold float64 `json:"similarity_threshold" jsonschema_description:"The least score, from 0 to 1, of a passage that is returned. Ranked by words, the best passage scores 1."`

	// These are known so that setting one gets an explanation.
	Summarize bool `json:"summarize" jsonschema_description:"Not supported: passages are returned as they are."`
	Adapter   any  `json:"adapter" jsonschema_description:"Not supported: the search is built in."`
	Config    any  `json:"config" jsonschema_description:"Not supported: there is no vector store to configure."`

	// Files is the working directory if nil.
	Files fs.FS `json:"-"`
	// AllowHidden also searches names that start with a dot, such as .env.
	AllowHidden bool `json:"-"`
	// Fetch, unless nil, sends every request, and decides where one may go.
	Fetch fetch.Func `json:"-"`
	// AllowPrivate lets the model choose an address on this machine or a private network.
	AllowPrivate bool `json:"-"`
	// GitHubToken is the secret gh_token, and YouTubeKey is youtube_api_key.
	GitHubToken string `json:"-"`
	YouTubeKey  string `json:"-"`
	// Embedder, unless nil, ranks by meaning. Otherwise BM25 ranks by words.
	Embedder knowledge.Embedder `json:"-"`
	// Cache lets indexes outlive the toolkit. If it is nil, the toolkit has its own.
	Cache *Cache `json:"-"`
	// Progress, unless nil, is told now and then how many bytes of a source's text have been indexed.
	Progress func(source string, done, total int) `json:"-"`
	// PDFReader is PDFium if nil, except in WebAssembly, which has no default.
	PDFReader PDFReader `json:"-"`
	// Database is searched if DBURI is not set. It is only read, and never closed.
	Database Database `json:"-"`
	// NewDatabase starts an empty database to fill from DBURI. It is closed once the table is read.
	NewDatabase func(ctx context.Context) (Database, error) `json:"-"`
}

// PDFReader extracts the text of a PDF.
type PDFReader interface {
	// Pages returns the text of each page. Its error should speak of the file as "it".
	Pages(ctx context.Context, data []byte) ([]string, error)
}

// Database is a connection to Postgres.
type Database interface {
	// Exec runs a script of any number of statements.
	Exec(ctx context.Context, script string) error
	// Query runs a statement whose result is one column of text with no nulls.
	Query(ctx context.Context, statement string) ([]string, error)
	Close() error
}

// DefaultOptions are the same for every toolkit.
func DefaultOptions() Options {
	return Options{Limit: 5, MaxPages: 20, Language: "en"}
}

// Keys returns the JSON keys of the options that a toolkit supports, in the
// order for a form, or nil if there is no such toolkit.
func Keys(name string) []string {
	k, ok := kindNamed(name)
	if !ok {
		return nil
	}
	keys := slices.Concat([]string{k.source}, k.options, []string{"limit", "similarity_threshold", "name", "description"})
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

// changed returns, by key, the options that are neither zero nor the default.
func (o Options) changed() map[string]any {
	changed, defaults := map[string]any{}, reflect.ValueOf(DefaultOptions())
	for field, value := range reflect.ValueOf(o).Fields() {
		key := field.Tag.Get("json")
		if key != "-" && !value.IsZero() && !reflect.DeepEqual(value.Interface(), defaults.FieldByIndex(field.Index).Interface()) {
			changed[key] = value.Interface()
		}
	}
	return changed
}

func (o Options) check(name string) error {
	var foreign []string
	for key := range o.changed() {
		if !slices.Contains(Keys(name), key) {
			foreign = append(foreign, key)
		}
	}
	slices.Sort(foreign)
	switch {
	case o.Summarize:
		return errors.New("summarize is not supported: the tool returns passages as they are, and the agent's model can sum them up")
	case o.Adapter != nil || o.Config != nil:
		return errors.New("adapter and config are not supported: the search is built in, and ranks by meaning when it is given an embedding model")
	case foreign != nil:
		return fmt.Errorf("%s does not take %s; it takes %s", name, strings.Join(foreign, " or "), strings.Join(Keys(name), ", "))
	case o.Limit < 0 || o.Limit > maxLimit:
		return fmt.Errorf("limit is %d, and must be from 1 to %d", o.Limit, maxLimit)
	case o.MaxPages < 0 || o.MaxPages > maxMaxPages:
		return fmt.Errorf("max_pages is %d, and must be from 1 to %d", o.MaxPages, maxMaxPages)
	case o.SimilarityThreshold < 0 || o.SimilarityThreshold > 1:
		return fmt.Errorf("similarity_threshold is %v, and must be from 0 to 1", o.SimilarityThreshold)
	case o.DBURI != "" && !isDatabaseFile(o.DBURI): // not quoted: it may hold a password
		return errors.New("db_uri must be the path of a .sql or .csv file: a page cannot connect to a Postgres server, and a Go program gives its connection as Options.Database")
	}
	for _, given := range o.ContentTypes {
		if !slices.Contains([]string{"code", "repo", "pr", "issue"}, given) {
			return fmt.Errorf("content_types has %q, and takes code, repo, pr and issue", given)
		}
	}
	return nil
}
