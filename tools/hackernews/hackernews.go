// Package hackernews is a toolkit for the front page and the users of Hacker News.
package hackernews

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
	"loupe/tools/sample"
)

// Options configure the toolkit. Start from [DefaultOptions].
type Options struct {
	EnableGetTopStories  bool    `json:"enable_get_top_stories" jsonschema_description:"Offer get_top_hackernews_stories."`
	EnableGetUserDetails bool    `json:"enable_get_user_details" jsonschema_description:"Offer get_user_details."`
	All                  bool    `json:"all" jsonschema_description:"Offer every tool."`
	Timeout              float64 `json:"timeout" jsonschema_description:"Seconds to wait for each request; 0 means no limit."`

	// Fetch is fetch.Default if nil.
	Fetch fetch.Func `json:"-"`
	// Sample answers from invented data, and sends nothing.
	Sample bool `json:"-"`
}

// DefaultOptions offer both tools.
func DefaultOptions() Options {
	return Options{EnableGetTopStories: true, EnableGetUserDetails: true, Timeout: 30}
}

// New returns the toolkit HackerNewsTools.
func New(options Options) (tool.Toolkit, error) {
	s := site{web.Client{Fetch: options.Fetch, Service: "Hacker News", Timeout: web.Seconds(options.Timeout)}}
	if options.Sample {
		s.client.Fetch = sample.Fetch
	}
	kit := tool.Toolkit{Name: "HackerNewsTools"}
	if options.All || options.EnableGetTopStories {
		kit.Tools = append(kit.Tools, tool.Must(tool.New("get_top_hackernews_stories", "List the stories now at the top of Hacker News, in rank order.", s.topStories)))
	}
	if options.All || options.EnableGetUserDetails {
		kit.Tools = append(kit.Tools, tool.Must(tool.New("get_user_details",
			"Look up the profile of a Hacker News user.\n\nArgs:\n  username: The user's name on the site. Case matters.", s.user, "username")))
	}
	return kit, nil
}

// concurrentRequests bounds the load, since every story is a request of its own.
const concurrentRequests = 10

type site struct{ client web.Client }

type story struct {
	ID       int64  `json:"id"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Username string `json:"username"`
	Score    int64  `json:"score"`
	Comments int64  `json:"comments"`
	Time     string `json:"time"`
	Text     string `json:"text,omitempty"`
	Sample   string `json:"sample,omitempty"`
}

type user struct {
	ID        string `json:"id"`
	Karma     int64  `json:"karma"`
	About     string `json:"about"`
	Submitted int64  `json:"total_items_submitted"`
	Sample    string `json:"sample,omitempty"`
}

type storiesArguments struct {
	Count int `json:"num_stories" jsonschema:"default=10,minimum=1,maximum=100" jsonschema_description:"How many stories to list."`
}

func (s site) topStories(ctx context.Context, arguments storiesArguments) ([]story, error) {
	list, err := s.get(ctx, "topstories")
	if err != nil {
		return nil, err
	}
	var stories []story
	for ids := list.Array(); len(ids) > 0 && len(stories) < arguments.Count; {
		batch := min(len(ids), arguments.Count-len(stories), concurrentRequests)
		items, errs := web.InParallel(batch, ids[:batch], func(id gjson.Result) (gjson.Result, error) {
			return s.get(ctx, fmt.Sprint("item/", id.Int()))
		})
		if err := cmp.Or(errs...); err != nil {
			return nil, err
		}
		for _, item := range items {
			// The list may still name an item that has been removed. The next one takes its place.
			if item.IsObject() && !item.Get("deleted").Bool() && !item.Get("dead").Bool() {
				stories = append(stories, storyOf(item))
			}
		}
		ids = ids[batch:]
	}
	if len(stories) == 0 {
		return nil, errors.New("Hacker News listed no stories")
	}
	return stories, nil
}

func storyOf(item gjson.Result) story {
	id := item.Get("id").Int()
	return story{
		ID:       id,
		Title:    html.UnescapeString(item.Get("title").Str),
		URL:      cmp.Or(item.Get("url").Str, fmt.Sprint("https://news.ycombinator.com/item?id=", id)),
		Username: item.Get("by").Str,
		Score:    item.Get("score").Int(),
		Comments: item.Get("descendants").Int(),
		Time:     time.Unix(item.Get("time").Int(), 0).UTC().Format(time.RFC3339),
		Text:     web.FragmentText(item.Get("text").Str),
		Sample:   item.Get("sample").Str,
	}
}

func (s site) user(ctx context.Context, name string) (user, error) {
	profile, err := s.get(ctx, "user/"+url.PathEscape(name))
	if err != nil {
		return user{}, err
	}
	if !profile.IsObject() {
		return user{}, fmt.Errorf("Hacker News has no user %q; names are case-sensitive", name)
	}
	return user{
		ID:        profile.Get("id").Str,
		Karma:     profile.Get("karma").Int(),
		About:     web.FragmentText(profile.Get("about").Str),
		Submitted: profile.Get("submitted.#").Int(),
		Sample:    profile.Get("sample").Str,
	}, nil
}

func (s site) get(ctx context.Context, path string) (gjson.Result, error) {
	reply, err := s.client.JSON(ctx, fetch.Request{URL: "https://hacker-news.firebaseio.com/v0/" + path + ".json"})
	if problem := reply.Get("error"); problem.Exists() {
		err = fmt.Errorf("Hacker News reported an error: %s", problem)
	}
	return reply, err
}
