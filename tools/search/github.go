package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/internal/web"
)

const (
	githubAPI = "https://api.github.com"
	// GitHub's search picks the candidates. Each file costs a request, and an issue none.
	maxCodeFiles = 10
	maxIssues    = 50
	// GitHub refuses a query with more characters.
	maxGitHubQuery = 256
)

var repositoryName = regexp.MustCompile(`^(?:(?:https?://)?(?:www\.)?github\.com/)?([\w-]+/\.?[\w-][\w.-]*?)(?:\.git)?(?:[/?#].*)?$`)

type repository struct {
	client      web.Client
	token, name string
}

func (s *searcher) github(ctx context.Context, r request) (corpus, error) {
	if s.GitHubToken == "" {
		return corpus{}, errors.New("the secret gh_token is not set: GitHub's search needs an access token")
	}
	match := repositoryName.FindStringSubmatch(r.source)
	if match == nil {
		return corpus{}, fmt.Errorf("%q is not a GitHub repository: give it as owner/name", r.source)
	}
	repo := repository{s.client("GitHub"), s.GitHubToken, match[1]}
	words, contentTypes := plainWords(r.query), slices.Compact(slices.Sorted(slices.Values(r.contentTypes)))
	if words == "" {
		return corpus{}, errors.New("search_query has no word in it")
	}
	return s.Cache.corpus([]any{"github", repo.token, repo.name, words, contentTypes}, freshFor, func() (all content, _ error) {
		for _, contentType := range contentTypes {
			found, err := repo.load(ctx, contentType, words)
			if err != nil {
				return content{}, err
			}
			all.add(found)
		}
		return all, nil
	})
}

// plainWords keeps a query from being read as GitHub's operators and qualifiers,
// one of which could widen the search to other repositories.
func plainWords(query string) string {
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	characters := []rune(strings.Join(words, " "))
	return string(characters[:min(len(characters), maxGitHubQuery)])
}

func (r repository) load(ctx context.Context, contentType, words string) (content, error) {
	switch contentType {
	case "repo":
		return r.overview(ctx)
	case "code":
		return r.code(ctx, words)
	case "pr":
		return r.threads(ctx, "pull requests", words+" is:pr")
	}
	return r.threads(ctx, "issues", words+" is:issue")
}

func (r repository) request(path, mediaType string) fetch.Request {
	return fetch.Request{URL: githubAPI + path, Header: map[string]string{"accept": mediaType, "authorization": "Bearer " + r.token}}
}

func (r repository) json(ctx context.Context, path string) (gjson.Result, error) {
	return r.client.JSON(ctx, r.request(path, "application/vnd.github+json"))
}

func (r repository) raw(ctx context.Context, path string) (web.Reply, error) {
	return r.client.Do(ctx, r.request("/repos/"+r.name+path, "application/vnd.github.raw"))
}

func unexpected(service string, reply gjson.Result) error {
	return fmt.Errorf("%s gave an unexpected reply: %s", service, web.Reply{Body: []byte(reply.Raw)}.Explanation())
}

func (r repository) overview(ctx context.Context) (all content, _ error) {
	about, err := r.json(ctx, "/repos/"+r.name)
	switch {
	case web.HasStatus(err, 404):
		return all, fmt.Errorf("GitHub has no repository %s that gh_token may read", r.name)
	case err != nil:
		return all, err
	case !about.Get("full_name").Exists():
		return all, unexpected("GitHub", about)
	}
	var facts strings.Builder
	for _, key := range []string{"full_name", "description", "language", "topics", "license.name", "stargazers_count", "forks_count", "homepage"} {
		if value := about.Get(key).String(); value != "" {
			fmt.Fprintf(&facts, "%s: %s\n", key, value)
		}
	}
	address := about.Get("html_url").Str
	all.passages = []retrieval.Passage{{Source: address, Place: "about", Text: facts.String()}}
	readme, err := r.raw(ctx, "/readme")
	if web.HasStatus(err, 404) {
		return all, nil
	}
	all.addFile(address+"#readme", readme.Body)
	return all, err
}

func (c *content) addFile(address string, data []byte) {
	if text, err := userfiles.Text(data); err != nil {
		c.note("%s was not read: %v", address, err)
	} else {
		c.passages = append(c.passages, retrieval.Passage{Source: address, Line: 1, Text: text})
	}
}

// candidates returns the first page of a search, and notes what it leaves out.
func (r repository) candidates(ctx context.Context, endpoint, things, query string, most int) (items []gjson.Result, all content, _ error) {
	reply, err := r.json(ctx, fmt.Sprintf("/search/%s?per_page=%d&q=%s", endpoint, most, url.QueryEscape(query+" repo:"+r.name)))
	switch {
	case web.HasStatus(err, 422):
		return nil, all, fmt.Errorf("%s may not exist, or gh_token may not read it: %w", r.name, err)
	case err != nil:
		return nil, all, err
	case !reply.Get("items").IsArray():
		return nil, all, unexpected("GitHub", reply)
	}
	items = reply.Get("items").Array()
	items = items[:min(len(items), most)]
	switch total := int(reply.Get("total_count").Int()); {
	case reply.Get("incomplete_results").Bool():
		all.note("GitHub's search of %s ran out of time, so some may be missing.", things)
	case len(items) == 0:
		all.note("GitHub found no %s with every word of the query. Try fewer words.", things)
	case total > len(items):
		all.note("GitHub found %d %s, and its best %d were searched.", total, things, len(items))
	}
	return items, all, nil
}

func (r repository) code(ctx context.Context, words string) (content, error) {
	items, all, err := r.candidates(ctx, "code", "files", words, maxCodeFiles)
	blobs, errs := web.InParallel(parallelRequests, items, func(item gjson.Result) (web.Reply, error) {
		return r.raw(ctx, "/git/blobs/"+url.PathEscape(item.Get("sha").Str))
	})
	for i, blob := range blobs {
		all.addFile(items[i].Get("html_url").Str, blob.Body)
	}
	return all, cmp.Or(err, cmp.Or(errs...))
}

func (r repository) threads(ctx context.Context, things, query string) (content, error) {
	items, all, err := r.candidates(ctx, "issues", things, query+" in:title,body", maxIssues)
	for _, item := range items {
		all.passages = append(all.passages, retrieval.Passage{
			Source: item.Get("html_url").Str,
			Place:  fmt.Sprintf("#%d, %s", item.Get("number").Int(), item.Get("state").Str),
			Text:   item.Get("title").Str + "\n" + item.Get("body").Str,
		})
	}
	return all, err
}
