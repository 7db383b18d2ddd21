package scrape_test

import (
	"bufio"
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"loupe/core/fetch"
	"loupe/internal/jsonutil"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/scrape"
)

// startDriver runs chromedriver on a free port and returns its address.
func startDriver(t *testing.T) string {
	for _, program := range []string{"chromedriver", "chromium"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not on PATH; on Debian, install chromium-driver to run this test", program)
		}
	}
	driver := exec.CommandContext(t.Context(), "chromedriver", "--port=0")
	output, err := driver.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := driver.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = driver.Wait() }) // the end of the test has killed it
	announcement := regexp.MustCompile(`successfully on port (\d+)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			return "http://127.0.0.1:" + match[1]
		}
	}
	t.Fatal("chromedriver ended without naming its port")
	return ""
}

func TestSeleniumInARealBrowser(t *testing.T) {
	site := httptest.NewServer(shop())
	defer site.Close()
	open := 0
	base := scrape.SeleniumOptions{
		DriverURL:        startDriver(t),
		AllowPrivate:     true,
		BrowserArguments: []string{"--no-sandbox", "--disable-dev-shm-usage"}, // for containers
		Fetch: func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
			if request.Method == "DELETE" {
				open--
			} else if strings.HasSuffix(request.URL, "/session") {
				open++
			}
			return fetch.Default(ctx, request)
		},
	}
	read := func(options scrape.SeleniumOptions, selector string) string {
		arguments := map[string]string{"css_element": selector}
		if options.WebsiteURL == "" {
			arguments["website_url"] = site.URL
		}
		return webtest.Call(t, webtest.Must(scrape.NewSelenium(options)), "scrape_in_browser "+string(jsonutil.Must(arguments)))
	}
	webtest.Equal(t, read(base, "#late, .price"), "42 crowns\n7 crowns\nmade by a script")
	webtest.Contains(t, read(base, "p["), "Error: ", "not a valid selector")

	base.AllowPrivate = false
	webtest.Contains(t, read(base, "p"), "Error: ", "is not opened", "private network")
	moved := httptest.NewServer(http.RedirectHandler(site.URL, http.StatusFound))
	defer moved.Close()
	redirected := base
	redirected.WebsiteURL = moved.URL
	webtest.Contains(t, read(redirected, "p"), "Error: ", "leads to a page that is not read", "private network")

	signedIn := base
	signedIn.WebsiteURL, signedIn.Cookie, signedIn.ReturnHTML = site.URL+"/cookies", map[string]string{"id": "7"}, true
	webtest.Equal(t, read(signedIn, "p"), "<p>got id=7</p>")
	if open != 0 {
		t.Errorf("%d browsers were left open", open)
	}
}

func TestSeleniumNamesWhatItLacks(t *testing.T) {
	const call = `scrape_in_browser {"website_url":"https://shop.test/","css_element":"p"}`
	options := scrape.DefaultSeleniumOptions()
	options.Fetch = webtest.Serve(t, webtest.Answer(500, `{"value":{"error":"session not created","message":"cannot find the browser"}}`))
	webtest.Contains(t, webtest.Call(t, webtest.Must(scrape.NewSelenium(options)), call), "Error: ", "set the option driver_url")
	options.DriverURL, options.AllowPrivate = "http://driver.test", true
	webtest.Contains(t, webtest.Call(t, webtest.Must(scrape.NewSelenium(options)), call), "Error: no browser could be opened", "cannot find the browser")
}
