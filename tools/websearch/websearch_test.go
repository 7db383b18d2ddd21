package websearch_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/tool"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/sample"
	"loupe/tools/websearch"
)

const key = "serper-key-123"

func optionsFor(t *testing.T, backend string, service http.HandlerFunc) websearch.Options {
	options := websearch.DefaultOptions()
	options.Backend, options.SerperKey, options.Fetch = backend, key, webtest.Serve(t, service)
	return options
}

func call(t *testing.T, options websearch.Options, call string) string {
	t.Helper()
	return webtest.Call(t, webtest.Must(websearch.New(options)), call)
}

func duckResult(class, href, title string) string {
	return fmt.Sprintf(`<div class="result %s"><div class="result__body"><h2><a class="result__a" href="%s">%s</a></h2>
		<a class="result__snippet" href="%[2]s">About <b>%[3]s</b></a></div></div>`, class, href, title)
}

const duckNext = `<form><input type="submit" value="Previous"><input type="hidden" name="s" value="0"></form>
	<form><input type="submit" value="Next"><input type="hidden" name="s" value="10"><input type="hidden" name="vqd" value="4-1"></form>`

func TestDuckDuckGoFollowsPagesAndDropsAdvertisements(t *testing.T) {
	options := optionsFor(t, "", func(w http.ResponseWriter, r *http.Request) {
		webtest.Equal(t, r.Method+" "+r.Host+r.URL.Path, "POST html.duckduckgo.com/html/")
		if r.PostFormValue("s") == "" {
			webtest.Equal(t, r.PostForm.Encode(), "df=w&kl=de-de&l=de-de&q=site%3Aa.test+herons")
			fmt.Fprint(w, duckResult("result--ad", "https://shop.test/", "Ad"), duckResult("", "https://duckduckgo.com/y.js?ad=1", "Ad"),
				duckResult("", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2F1&amp;rut=x", "One"), duckNext)
			return
		}
		webtest.Equal(t, r.PostForm.Encode(), "s=10&vqd=4-1")
		fmt.Fprint(w, duckResult("", "https://a.test/1", "One again"), duckResult("", "https://a.test/2", "Two"), duckResult("", "https://a.test/3", "Three"), duckNext)
	})
	options.Modifier, options.Region, options.Timelimit, options.FixedMaxResults = "site:a.test", "de-de", "w", 2
	webtest.Equal(t, call(t, options, `web_search {"query":"herons","max_results":9}`),
		`{"backend":"DuckDuckGo","results":[{"title":"One","url":"https://a.test/1","snippet":"About One"},{"title":"Two","url":"https://a.test/2","snippet":"About Two"}]}`)
}

func TestFailureOnALaterPageKeepsTheResultsAndSaysSo(t *testing.T) {
	options := optionsFor(t, "", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("s") != "" {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		fmt.Fprint(w, duckResult("", "https://a.test/1", "One"), duckNext)
	})
	webtest.Contains(t, call(t, options, `web_search {"query":"herons"}`), `"note":"Further results could not be fetched: DuckDuckGo has hit its rate limit`, `"title":"One"`)
}

func TestDuckDuckGoNews(t *testing.T) {
	options := optionsFor(t, websearch.DuckDuckGo, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path + " " + r.FormValue("vqd") + " " + r.FormValue("s") {
		case "/  ":
			fmt.Fprint(w, `<script>var vqd="4-77";</script>`)
		case "/news.js 4-77 ":
			fmt.Fprint(w, `{"results":[{"title":"Cats &amp; herons","url":"https://a.test/1","excerpt":"<b>Herons</b> won","source":"Gazette","date":1700000000}]}`)
		case "/news.js 4-77 1":
			fmt.Fprint(w, `{"results":[]}`)
		default:
			t.Errorf("unexpected request for %s", r.URL)
		}
	})
	webtest.Equal(t, call(t, options, `search_news {"query":"herons"}`),
		`{"backend":"DuckDuckGo","results":[{"title":"Cats & herons","url":"https://a.test/1","snippet":"Herons won","date":"2023-11-14T22:13:20Z","source":"Gazette"}]}`)
}

func TestWikipediaAsTheHostsDefault(t *testing.T) {
	options := optionsFor(t, "auto", func(w http.ResponseWriter, r *http.Request) {
		webtest.Equal(t, r.Host+r.URL.Path+" "+r.FormValue("origin")+" "+r.FormValue("srsearch"), "ja.wikipedia.org/w/api.php * herons")
		if r.FormValue("sroffset") == "" {
			fmt.Fprint(w, `{"continue":{"sroffset":1},"query":{"search":[{"title":"Grey heron?","snippet":"A <span class=\"searchmatch\">heron</span>"}]}}`)
			return
		}
		fmt.Fprint(w, `{"query":{"search":[{"title":"Egret"}]}}`)
	})
	options.DefaultBackend, options.Region = websearch.Wikipedia, "jp-jp"
	webtest.Contains(t, webtest.Call(t, webtest.Must(websearch.NewSingle("internet_search", options)), `internet_search {"query":"herons"}`), `{"backend":"Wikipedia"`,
		`[{"title":"Grey heron?","url":"https://ja.wikipedia.org/wiki/Grey_heron%3F","snippet":"A heron"},{"title":"Egret","url":"https://ja.wikipedia.org/wiki/Egret"}]`)
	webtest.Contains(t, call(t, options, `search_news {"query":"herons"}`), "Error: the backend Wikipedia has no news")
}

// serperService gives one result a page, and notes each request.
func serperService(t *testing.T, requests *[]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		webtest.Equal(t, r.Method+" "+r.Host+" "+r.Header.Get("X-API-KEY"), "POST google.serper.dev "+key)
		body, _ := io.ReadAll(r.Body)
		*requests = append(*requests, r.URL.Path+" "+string(body))
		list := map[string]string{"/search": "organic", "/news": "news"}[r.URL.Path]
		fmt.Fprintf(w, `{%q:[{"title":%[1]q,"link":"https://a.test/%s","snippet":"s"}]}`, list, gjson.GetBytes(body, "page"))
	}
}

func TestSerperBackend(t *testing.T) {
	var requests []string
	options := optionsFor(t, websearch.Serper, serperService(t, &requests))
	options.Region, options.Timelimit = "uk-en", "d"
	webtest.Equal(t, call(t, options, `search_news {"query":"herons","max_results":1}`), `{"backend":"Serper","results":[{"title":"news","url":"https://a.test/1","snippet":"s"}]}`)
	webtest.Equal(t, strings.Join(requests, "\n"), `/news {"q":"herons","num":10,"page":1,"gl":"gb","hl":"en","tbs":"qdr:d"}`)
}

func TestSerperDevTool(t *testing.T) {
	var requests []string
	options := websearch.DefaultSerperOptions()
	options.Fetch, options.NResults, options.Location = webtest.Serve(t, serperService(t, &requests)), 2, "Paris"
	search := func() string {
		return webtest.Call(t, webtest.Must(websearch.NewSerper(options)), `search_google {"search_query":"herons"}`)
	}
	webtest.Contains(t, search(), "Error: Serper needs a key", "SERPER_API_KEY")
	options.Key, options.SaveFile = key, true
	webtest.Contains(t, search(), "Error: the option save_file")

	files := map[string]string{}
	options.Save = func(_ context.Context, name string, content []byte) error {
		files[name] = string(content)
		return nil
	}
	result := gjson.Parse(search())
	webtest.Equal(t, result.Get("results.#.url").Raw, `["https://a.test/1","https://a.test/2"]`)
	webtest.Contains(t, files[result.Get("saved_as").Str], "https://a.test/2")
	webtest.Equal(t, requests[1], `/search {"q":"herons","num":10,"page":2,"location":"Paris"}`)
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		backend    string
		status     int
		body, want string
	}{
		{websearch.DuckDuckGo, 202, "", "DuckDuckGo asks for a human check"},
		{websearch.DuckDuckGo, 200, `<!doctype html><form id="challenge-form"></form>`, "DuckDuckGo asks for a human check"},
		{websearch.DuckDuckGo, 200, `<div class="no-results">None</div>`, `DuckDuckGo found nothing for "herons"`},
		{websearch.DuckDuckGo, 200, `<main>A new design</main>`, "DuckDuckGo sent a page that this client does not recognise"},
		{websearch.Wikipedia, 200, `{"error":{"code":"ratelimited","info":"Slow down"}}`, "Wikipedia reported the error ratelimited: Slow down"},
		{websearch.Wikipedia, 200, `{"query":{"search":[]}}`, "Wikipedia found nothing"},
		{websearch.Serper, 403, `{"message":"Unknown key ` + key + `"}`, "Serper answered with status 403: Unknown key [secret]"},
		{websearch.Serper, 200, `{"message":"Not enough credits"}`, "Serper reported an error: Not enough credits"},
		{websearch.Serper, 429, "", "Serper has hit its rate limit"},
	} {
		webtest.Contains(t, call(t, optionsFor(t, c.backend, webtest.Answer(c.status, c.body)), `web_search {"query":"herons"}`), "Error: "+c.want)
	}
}

func TestOptionsThatCannotWorkAreNamed(t *testing.T) {
	for name, change := range map[string]func(*websearch.Options){
		"proxy":             func(o *websearch.Options) { o.Proxy = "http://proxy.test" },
		"verify_ssl":        func(o *websearch.Options) { o.VerifySSL = false },
		"timelimit":         func(o *websearch.Options) { o.Timelimit = "week" },
		"region":            func(o *websearch.Options) { o.Region = "us-a.test/" },
		"backend":           func(o *websearch.Options) { o.Backend = "bing" },
		"fixed_max_results": func(o *websearch.Options) { o.FixedMaxResults = -1 },
	} {
		options := websearch.DefaultOptions()
		change(&options)
		_, err := websearch.New(options)
		webtest.Contains(t, fmt.Sprint(err), name)
	}
}

func TestSampleIsRankedAndMarked(t *testing.T) {
	options, serper := websearch.DefaultOptions(), websearch.DefaultSerperOptions()
	options.Sample, options.Fetch = true, webtest.Offline(t)
	serper.Sample, serper.Fetch = true, webtest.Offline(t)
	kits := tool.List{webtest.Must(websearch.New(options)), webtest.Must(websearch.NewSerper(serper))}
	for _, call := range []string{`web_search {"query":"quantum news"}`, `search_news {"query":"Quantum","max_results":50}`, `search_google {"search_query":"qubits"}`} {
		webtest.Contains(t, webtest.Call(t, kits, call), `{"backend":"sample","note":"`+sample.Notice+`","results":[{"title":"[Sample] Quantum`)
	}
}
