package scrape_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"loupe/core/tool"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/scrape"
)

func shop() http.Handler {
	site := http.NewServeMux()
	site.Handle("/{$}", webtest.Answer(200, `<!doctype html><title>Shop</title><p>Welcome<p class="price">42 crowns<p class="price">7 <b>crowns</b></p>
		<div id="late"></div><script>late.textContent = "made by a script"</script>`))
	site.Handle("/blank", webtest.Answer(200, "<script>start()</script>"))
	site.HandleFunc("/cookies", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<p>got ", r.Header.Get("Cookie")) })
	return site
}

func TestScraping(t *testing.T) {
	send := webtest.Serve(t, shop())
	kits := tool.List{webtest.Must(scrape.NewWebsite(scrape.Options{Fetch: send})), webtest.Must(scrape.NewElement(scrape.ElementOptions{Fetch: send}))}
	const element = `scrape_element {"website_url":"https://shop.test/","css_element":`
	webtest.Equal(t, webtest.Call(t, kits, `scrape_website {"website_url":"https://shop.test/"}`), "Shop\n\nWelcome\n\n42 crowns\n\n7 crowns")
	webtest.Equal(t, webtest.Call(t, kits, element+`"p.price"}`), "42 crowns\n7 crowns")
	for call, want := range map[string]string{
		element + `"h1"}`:    `no element of https://shop.test/ matches "h1"`,
		element + `"#late"}`: `the elements of https://shop.test/ that match "#late" have no text`,
		element + `"p["}`:    `css_element "p[" is not a CSS selector`,
		`scrape_website {"website_url":"https://shop.test/blank"}`: "https://shop.test/blank has no text",
		`scrape_website {"website_url":"https://shop.test/gone"}`:  "shop.test answered with status 404",
		`scrape_website {"website_url":"shop.test"}`:               `"shop.test" is not a web address`,
	} {
		webtest.Contains(t, webtest.Call(t, kits, call), "Error: "+want)
	}
}

func TestAModelCannotChooseAPrivateAddress(t *testing.T) {
	site := httptest.NewServer(shop())
	defer site.Close()
	call := func(options scrape.ElementOptions, arguments string) string {
		options.CSSElement = "title"
		return webtest.Call(t, webtest.Must(scrape.NewElement(options)), "scrape_element "+arguments)
	}
	chosen := `{"website_url":"` + site.URL + `"}`
	webtest.Contains(t, call(scrape.ElementOptions{}, chosen), "Error", "private network")
	webtest.Equal(t, call(scrape.ElementOptions{AllowPrivate: true}, chosen), "Shop")
	webtest.Equal(t, call(scrape.ElementOptions{WebsiteURL: site.URL}, "{}"), "Shop")
}

func TestFixedPageLeavesTheSchema(t *testing.T) {
	kit := webtest.Must(scrape.NewElement(scrape.ElementOptions{WebsiteURL: "https://shop.test/", Fetch: webtest.Serve(t, shop())}))
	webtest.Contains(t, string(kit.Tools[0].Parameters), `"required":["css_element"]`)
	got, err := kit.Tools[0].Run(t.Context(), &tool.Call{Arguments: map[string]any{"css_element": "title", "website_url": "https://shop.test/gone"}})
	webtest.Equal(t, fmt.Sprint(got, err), "Shop<nil>")
}

func TestCookiesGoOnlyToAFixedPage(t *testing.T) {
	for want, cookies := range map[string]map[string]string{"got a=1; b=2": {"b": "2", "a": "1"}, "got id=7": {"name": "id", "value": "7"}} {
		kit := webtest.Must(scrape.NewWebsite(scrape.Options{WebsiteURL: "https://shop.test/cookies", Cookies: cookies, Fetch: webtest.Serve(t, shop())}))
		webtest.Equal(t, webtest.Call(t, kit, "scrape_website {}"), want)
	}
	kit := webtest.Must(scrape.NewWebsite(scrape.Options{Cookies: map[string]string{"a": "1"}, Fetch: webtest.Offline(t)}))
	webtest.Contains(t, webtest.Call(t, kit, `scrape_website {"website_url":"https://shop.test/"}`), "Error: ", "set the option website_url")
}
