package sample_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/sample"
)

func TestHackerNewsByHand(t *testing.T) {
	get := func(path string) gjson.Result {
		reply, err := web.Client{Fetch: sample.Fetch}.Get(t.Context(), "https://hacker-news.firebaseio.com/v0/"+path)
		if err != nil {
			t.Fatal(err)
		}
		webtest.Equal(t, reply.Header["x-sample"], sample.Notice)
		return gjson.ParseBytes(reply.Body)
	}
	ids := get("topstories.json?print=pretty").Array()
	if len(ids) < 10 {
		t.Errorf("%d stories are fewer than the ten that scripts ask for", len(ids))
	}
	for _, id := range ids {
		item := get("item/" + id.Raw + ".json")
		webtest.Equal(t, item.Get("id").Raw, id.Raw)
		webtest.Contains(t, item.Get("title").Str, "[Sample]")
		webtest.Equal(t, item.Get("sample").Str, sample.Notice)
	}
	webtest.Equal(t, get("item/999.json").Raw, "null")
}

func TestASearchFindsItsTopic(t *testing.T) {
	reply, err := web.Client{Fetch: sample.Fetch}.Do(t.Context(), fetch.Request{URL: sample.Origin + "/news", Body: []byte(`{"q":"Daily news on tech?"}`)})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"language model", "database", "Quantum"} {
		webtest.Contains(t, gjson.GetBytes(reply.Body, fmt.Sprintf("news.%d.title", i)).Str, want)
	}
}

func TestNothingElseIsAnswered(t *testing.T) {
	for address, want := range map[string]string{
		"https://hacker-news.firebaseio.com/v0/updates.json":           "status 404: the sample data has nothing at /v0/updates.json",
		"https://hacker-news.firebaseio.com.a.test/v0/topstories.json": "the sample data covers only",
	} {
		_, err := web.Client{Fetch: sample.Fetch}.Do(t.Context(), fetch.Request{URL: address})
		webtest.Contains(t, fmt.Sprint(err), want)
	}
}
