package article_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"loupe/tools/article"
	"loupe/tools/internal/web/webtest"
)

func TestReadArticle(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/herons", webtest.Answer(200, `<!doctype html><title>Herons return to the harbour</title>
		<meta name="author" content="Harbour Desk"><meta name="description" content="The birds are back.">
		<meta property="article:published_time" content="2024-05-01T08:00:00Z">
		<nav><a href="/">Front page</a></nav><article>`+
		strings.Repeat("<p>Seventeen grey herons came back to the café by the harbour this week, and stood in the shallows all day.</p>", 8)+
		`</article><footer>Subscribe now</footer>`))
	site.Handle("/app", webtest.Answer(200, `<!doctype html><div id="root"></div><script>start()</script>`))
	read := func(options article.Options, path string) string {
		options.All, options.Fetch = true, webtest.Serve(t, site)
		return webtest.Call(t, webtest.Must(article.New(options)), `read_article {"url":"https://news.test`+path+`"}`)
	}

	whole := read(article.Options{}, "/herons")
	webtest.Contains(t, whole, `all day.\n\nSeventeen`)
	for _, unwanted := range []string{"Front page", "Subscribe", "summary"} {
		if strings.Contains(whole, unwanted) {
			t.Errorf("%q is in %s", unwanted, whole)
		}
	}
	webtest.Equal(t, read(article.Options{IncludeSummary: true, ArticleLength: 43}, "/herons"),
		`{"title":"Herons return to the harbour","authors":["Harbour Desk"],"publish_date":"2024-05-01T08:00:00Z","summary":"The birds are back.","text":"Seventeen grey herons came back to the café…"}`)
	webtest.Contains(t, read(article.Options{}, "/app"), "Error: https://news.test/app has no article text")
	webtest.Contains(t, read(article.Options{}, "/gone"), "Error: news.test answered with status 404")
}

func TestAPrivateAddressNeedsThePermissionOfTheProgram(t *testing.T) {
	site := httptest.NewServer(webtest.Answer(200, "<p>Herons nest here."))
	defer site.Close()
	for allowed, want := range map[bool]string{false: "private network", true: "Herons"} {
		kit := webtest.Must(article.New(article.Options{All: true, AllowPrivate: allowed}))
		webtest.Contains(t, webtest.Call(t, kit, `read_article {"url":"`+site.URL+`"}`), want)
	}
}
