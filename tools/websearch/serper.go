package websearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
	"loupe/tools/sample"
)

// serperPageSize is what one credit buys. Larger pages are not always honoured.
const serperPageSize = 10

type serper struct {
	client      web.Client
	origin, key string
	filter      serperFilter
	note        string
}

type serperFilter struct {
	Country  string `json:"gl,omitempty"`
	Language string `json:"hl,omitempty"`
	Location string `json:"location,omitempty"`
	Age      string `json:"tbs,omitempty"`
}

func serperAge(timelimit string) string {
	if timelimit == "" {
		return ""
	}
	return "qdr:" + timelimit
}

func newSerper(client web.Client, key string, filter serperFilter) serper {
	client.Service, client.Secrets = "Serper", []string{key}
	return serper{client: client, origin: "https://google.serper.dev", key: key, filter: filter}
}

// sampleBackend reads the sample data, which is in Serper's format.
func sampleBackend() serper {
	return serper{client: web.Client{Fetch: sample.Fetch, Service: "sample"}, origin: sample.Origin, key: "unused", note: sample.Notice}
}

func (s serper) label() (name, note string) { return s.client.Service, s.note }

func (s serper) pages(ctx context.Context, q query, take func([]result) bool) error {
	if s.key == "" {
		return errors.New("Serper needs a key: supply the secret SERPER_API_KEY")
	}
	path, list := "/search", "organic"
	if q.news {
		path, list = "/news", "news"
	}
	for page := 1; ; page++ {
		body, err := json.Marshal(struct {
			Query string `json:"q"`
			Size  int    `json:"num"`
			Page  int    `json:"page"`
			serperFilter
		}{q.text, serperPageSize, page, s.filter})
		if err != nil {
			return err
		}
		reply, err := s.client.JSON(ctx, fetch.Request{
			Method: "POST", URL: s.origin + path, Body: body,
			Header: map[string]string{"content-type": "application/json", "x-api-key": s.key},
		})
		if err != nil {
			return err
		}
		if !reply.Get(list).Exists() && (reply.Get("message").Exists() || reply.Get("error").Exists()) {
			return fmt.Errorf("Serper reported an error: %s", web.Reply{Body: []byte(reply.Raw)}.Explanation())
		}
		var results []result
		for _, item := range reply.Get(list).Array() {
			results = append(results, result{item.Get("title").Str, item.Get("link").Str, item.Get("snippet").Str, item.Get("date").Str, item.Get("source").Str})
		}
		if !take(results) {
			return nil
		}
	}
}
