package hackernews_test

import (
	"net/http"
	"strings"
	"testing"

	"loupe/core/tool"
	"loupe/tools/hackernews"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/sample"
)

func toolkit(t *testing.T, replies map[string]string) tool.Toolkit {
	site := http.NewServeMux()
	site.Handle("GET hacker-news.firebaseio.com/", webtest.Answer(200, "null"))
	for path, body := range replies {
		site.Handle("GET hacker-news.firebaseio.com/v0/"+path+".json", webtest.Answer(200, body))
	}
	options := hackernews.DefaultOptions()
	options.Fetch = webtest.Serve(t, site)
	return webtest.Must(hackernews.New(options))
}

func TestTopStoriesKeepRankAndSkipRemovedItems(t *testing.T) {
	kit := toolkit(t, map[string]string{
		"topstories": "[5,4,3,2,1,6]",
		"item/5":     `{"id":5,"title":"Vec<T> &amp; you","url":"https://a.test/","by":"u5","score":9,"descendants":2,"time":1700000000}`,
		"item/4":     `{"id":4,"deleted":true}`,
		"item/2":     `{"id":2,"title":"Spam","dead":true}`,
		"item/1":     `{"id":1,"title":"Ask","text":"It&#x27;s <i>here</i>","by":"u1","time":1700000060}`,
		"item/6":     `{"id":6,"title":"One too many"}`,
	})
	webtest.Equal(t, webtest.Call(t, kit, `get_top_hackernews_stories {"num_stories":2}`),
		`[{"id":5,"title":"Vec<T> & you","url":"https://a.test/","username":"u5","score":9,"comments":2,"time":"2023-11-14T22:13:20Z"},`+
			`{"id":1,"title":"Ask","url":"https://news.ycombinator.com/item?id=1","username":"u1","score":0,"comments":0,"time":"2023-11-14T22:14:20Z","text":"It's here"}]`)
}

func TestUserDetails(t *testing.T) {
	kit := toolkit(t, map[string]string{"user/u1": `{"id":"u1","karma":7,"about":"one<p>two","submitted":[1,2,3]}`})
	webtest.Equal(t, webtest.Call(t, kit, `get_user_details {"username":"u1"}`), `{"id":"u1","karma":7,"about":"one\n\ntwo","total_items_submitted":3}`)
	webtest.Contains(t, webtest.Call(t, kit, `get_user_details {"username":"U1"}`), `Error: Hacker News has no user "U1"`)
}

func TestFailures(t *testing.T) {
	for want, replies := range map[string]map[string]string{
		"Error: Hacker News listed no stories":                    {"topstories": "[]"},
		"Error: Hacker News reported an error: Permission denied": {"topstories": "[1]", "item/1": `{"error":"Permission denied"}`},
	} {
		webtest.Equal(t, webtest.Call(t, toolkit(t, replies), "get_top_hackernews_stories {}"), want)
	}
}

func TestSampleIsMarked(t *testing.T) {
	kit := webtest.Must(hackernews.New(hackernews.Options{All: true, Sample: true, Fetch: webtest.Offline(t)}))
	if stories := webtest.Call(t, kit, "get_top_hackernews_stories {}"); strings.Count(stories, sample.Notice) != 10 {
		t.Errorf("want ten marked stories: %s", stories)
	}
	webtest.Contains(t, webtest.Call(t, kit, `get_user_details {"username":"u1"}`), sample.Notice)
}
