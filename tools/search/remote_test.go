package search_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/tools/internal/web/webtest"
	"loupe/tools/search"
)

const secret = "s3cr3t-key"

func withServer(t *testing.T, routes map[string]http.HandlerFunc) search.Options {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.Handle(pattern, handler)
	}
	options := withFiles(map[string]string{"a.txt": "a local lighthouse"})
	options.Fetch, options.GitHubToken, options.YouTubeKey, options.SimilarityThreshold = webtest.Serve(t, mux), secret, secret, 0
	return options
}

func ok(body string) http.HandlerFunc { return webtest.Answer(200, body) }

func TestWebsitesAndDocumentation(t *testing.T) {
	options := withServer(t, map[string]http.HandlerFunc{
		"docs.test/guide":      ok(`<html><a href="/guide/a#top">A</a><a href="/guide/gone">Gone</a><a href="/blog">Blog</a><a href="https://other.test/guide/a">Other</a>`),
		"docs.test/guide/a":    ok(`<html><a href="b">B</a><a href="/guide/">Back</a>`),
		"docs.test/guide/b":    ok("<html><script>lighthouse()</script>" + haystack("<p>%s")),
		"docs.test/blog":       func(http.ResponseWriter, *http.Request) { t.Error("the crawl left its folder") },
		"other.test/":          func(http.ResponseWriter, *http.Request) { t.Error("the crawl left its site") },
		"docs.test/app":        ok("<html><script>render()</script>"),
		"docs.test/report":     ok(pdf(needle)),
		"docs.test/ledger.csv": ok("id,note\n1," + needle),
	})
	for address, want := range map[string]string{
		"guide/b": needle, "report": `"place":"page 1"`, "ledger.csv": `"place":"row 1"`, "app": "has no text", "gone": "status 404",
	} {
		webtest.Contains(t, ask(t, "WebsiteSearchTool", options, `{"search_query":"lighthouse","website":"https://docs.test/`+address+`"}`), want)
	}
	webtest.Contains(t, ask(t, "PDFSearchTool", options, `{"query":"x","pdf":"https://docs.test/app"}`), "is a web page")

	const crawl = `{"search_query":"lighthouse","docs_url":"https://docs.test/guide"}`
	webtest.Contains(t, ask(t, "CodeDocsSearchTool", options, crawl), `"source":"https://docs.test/guide/b"`, needle, "guide/gone was not read")
	short := options
	short.MaxPages = 2
	webtest.Contains(t, ask(t, "CodeDocsSearchTool", short, crawl), "No passage matches", "at least 2 pages unread")

	options.Sources = []string{"a.txt", "https://docs.test/guide/b"}
	webtest.Equal(t, gjson.Get(ask(t, "RagTool", options, `{"query":"lighthouse"}`), "passages.#.source").Raw, `["a.txt","https://docs.test/guide/b"]`)
}

func TestGitHub(t *testing.T) {
	options := withServer(t, map[string]http.HandlerFunc{
		"api.github.com/repos/ann/lamp":               ok(`{"full_name":"ann/lamp","description":"Lighthouse software","html_url":"home"}`),
		"api.github.com/repos/ann/lamp/readme":        ok("# Run a lighthouse"),
		"api.github.com/repos/ann/lamp/git/blobs/abc": ok("func Lighthouse() {}"),
		"api.github.com/search/code":                  ok(`{"total_count":40,"items":[{"sha":"abc","html_url":"lamp.go"}]}`),
		"api.github.com/search/issues": func(w http.ResponseWriter, r *http.Request) {
			webtest.Equal(t, r.Header.Get("Authorization"), "Bearer "+secret)
			switch r.FormValue("q") {
			case "lighthouse or repo x is:issue in:title,body repo:ann/lamp":
				fmt.Fprint(w, `{"total_count":1,"items":[{"number":3,"state":"open","title":"Dark","body":"The lighthouse is off","html_url":"issues/3"}]}`)
			case "busy is:pr in:title,body repo:ann/lamp":
				w.Header().Set("X-RateLimit-Remaining", "0")
				webtest.Answer(403, `{"message":"Too much from `+secret+`"}`)(w, r)
			case "odd is:pr in:title,body repo:ann/lamp":
				fmt.Fprint(w, `{"message":"Down for repairs"}`)
			default:
				fmt.Fprint(w, `{"total_count":0,"items":[]}`)
			}
		},
	})
	call := func(query, repo, types string) string {
		return ask(t, "GithubSearchTool", options, fmt.Sprintf(`{"search_query":%q,"github_repo":%q,"content_types":[%s]}`, query, repo, types))
	}
	webtest.Contains(t, call("lighthouse OR repo:x", "https://github.com/ann/lamp.git", `"code","repo","pr","issue"`),
		"Lighthouse software", "Run a lighthouse", "func Lighthouse", `"place":"#3, open"`, "found 40 files", "no pull requests with every word")
	webtest.Contains(t, call("busy", "ann/lamp", `"pr"`), "Error", "rate limit", "Too much from [secret]")
	webtest.Contains(t, call("odd", "ann/lamp", `"pr"`), "Error", "Down for repairs")
	webtest.Contains(t, call("x", "ann/gone", `"repo"`), "no repository ann/gone")
	webtest.Contains(t, call("x", "ann/..", `"repo"`), "not a GitHub repository")
}

func TestYouTube(t *testing.T) {
	options := withServer(t, map[string]http.HandlerFunc{
		"www.youtube.com/watch": ok(`<script>{"INNERTUBE_API_KEY":"public"}</script>`),
		"POST www.youtube.com/youtubei/v1/player": func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			const playable = `{"playabilityStatus":{"status":"OK"},"videoDetails":{"title":"A lighthouse tour"},"captions":{"playerCaptionsTracklistRenderer":{"captionTracks":[%s]}}}`
			const track = `{"baseUrl":"https://www.youtube.com/api/timedtext?v=%s&fmt=srv3","languageCode":%q,"kind":%q}`
			switch gjson.GetBytes(body, "videoId").Str {
			case "captioned11":
				fmt.Fprintf(w, playable, fmt.Sprintf(track+","+track+","+track, "no", "de", "", "no", "en", "asr", "yes", "en-GB", ""))
			case "withheld111":
				fmt.Fprintf(w, playable, fmt.Sprintf(track, "no", "en", ""))
			case "silent11111":
				fmt.Fprintf(w, playable, "")
			default:
				fmt.Fprint(w, `{"playabilityStatus":{"status":"LOGIN_REQUIRED","reason":"This video is private"}}`)
			}
		},
		"www.youtube.com/api/timedtext": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "v=yes" {
				fmt.Fprint(w, `<transcript><text start="0">Hello</text><text start="75.5">the keeper&amp;#39;s</text><text start="78">herons</text></transcript>`)
			}
		},
		"www.googleapis.com/youtube/v3/channels": func(w http.ResponseWriter, r *http.Request) {
			switch r.FormValue("forHandle") {
			case "@lamps":
				fmt.Fprint(w, `{"items":[{"contentDetails":{"relatedPlaylists":{"uploads":"UU1"}}}]}`)
			case "@busy":
				webtest.Answer(403, `{"error":{"message":"No quota for `+r.FormValue("key")+`"}}`)(w, r)
			default:
				fmt.Fprint(w, `{"pageInfo":{"totalResults":0}}`)
			}
		},
		"www.googleapis.com/youtube/v3/playlistItems": func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("pageToken") == "" {
				fmt.Fprint(w, `{"nextPageToken":"2","items":[{"snippet":{"title":"Tour","resourceId":{"videoId":"captioned11"}}}]}`)
			} else {
				fmt.Fprint(w, `{"items":[{"snippet":{"title":"Feeding herons","resourceId":{"videoId":"private1111"}}}]}`)
			}
		},
	})
	const moment = `watch?v=captioned11&t=75s","place":"1:15","text":"the keeper's herons"`
	for address, want := range map[string]string{
		"https://www.youtube.com/watch?list=x&v=captioned11": moment, "youtu.be/silent11111?t=4": "has no captions",
		"withheld111": "did not send them", "https://youtube.com/shorts/private1111": "This video is private", "https://videos.test/a": "not the URL of a YouTube video",
	} {
		webtest.Contains(t, ask(t, "YoutubeVideoSearchTool", options, `{"search_query":"heron","youtube_video_url":"`+address+`"}`), want)
	}
	for handle, want := range map[string]string{
		"https://www.youtube.com/@lamps/videos": moment + "|Feeding herons|captions of private1111 were not read", "busy": "No quota for [secret]", "@gone": "no channel @gone",
	} {
		webtest.Contains(t, ask(t, "YoutubeChannelSearchTool", options, `{"search_query":"heron","youtube_channel_handle":"`+handle+`"}`), strings.Split(want, "|")...)
	}
}
