package scrape

import (
	"context"
	"errors"
	"fmt"
	"time"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// SeleniumOptions configure [NewSelenium]. Start from [DefaultSeleniumOptions].
type SeleniumOptions struct {
	DriverURL  string            `json:"driver_url" jsonschema_description:"The address of a WebDriver server that you run, such as chromedriver."`
	WebsiteURL string            `json:"website_url" jsonschema_description:"Always read this page; the model is then not asked for one."`
	CSSElement string            `json:"css_element" jsonschema_description:"Always use this CSS selector; the model is then not asked for one."`
	Cookie     map[string]string `json:"cookie" jsonschema_description:"Cookies for website_url, by name."`
	WaitTime   float64           `json:"wait_time" jsonschema_description:"Seconds to let the page's scripts run after it has loaded."`
	ReturnHTML bool              `json:"return_html" jsonschema_description:"Return the elements' HTML instead of their text."`

	// Fetch reaches the driver, and is fetch.Default if nil. The page itself is fetched by the driver's browser.
	Fetch fetch.Func `json:"-"`
	// AllowPrivate lets the model choose an address on this machine or a private network.
	AllowPrivate bool `json:"-"`
	// Permit, unless nil, decides instead. It is asked about a page before the
	// browser opens it, and about any other that the browser ends up on.
	Permit func(ctx context.Context, address string) error `json:"-"`
	// BrowserArguments join the browser's command line. They can run programs,
	// so they must never come from a shared project.
	BrowserArguments []string `json:"-"`
}

// DefaultSeleniumOptions wait three seconds for a page's scripts.
func DefaultSeleniumOptions() SeleniumOptions { return SeleniumOptions{WaitTime: 3} }

// NewSelenium returns SeleniumScrapingTool, as a toolkit of one tool. Each call
// opens a headless browser of its own, and closes it.
func NewSelenium(options SeleniumOptions) (tool.Toolkit, error) {
	l := label{"SeleniumScrapingTool", "scrape_in_browser", "Open a web page in a browser, let its scripts run, and read the elements that match a CSS selector."}
	return newToolkit(l, target{options.WebsiteURL, options.CSSElement}, options.read)
}

const readElements = `const [selector, asHTML] = arguments;
const read = (e) => asHTML ? e.outerHTML : (e.innerText ?? e.textContent).trim();
return { address: location.href, texts: Array.from(document.querySelectorAll(selector), read) };`

func (o SeleniumOptions) permit(ctx context.Context, address string) error {
	switch {
	case o.Permit != nil:
		return o.Permit(ctx, address)
	case o.AllowPrivate:
		return nil
	}
	return web.CheckPublic(ctx, address, o.WebsiteURL)
}

func (o SeleniumOptions) read(ctx context.Context, t target) (string, error) {
	if o.DriverURL == "" {
		return "", errors.New("no browser is set up: start a WebDriver server such as chromedriver, and set the option driver_url to its address")
	}
	cookies, err := cookiesFor(o.WebsiteURL, o.Cookie)
	if err != nil {
		return "", err
	}
	if err := o.permit(ctx, t.address); err != nil {
		return "", fmt.Errorf("%s is not opened: %w", t.address, err)
	}
	b, err := openBrowser(ctx, o.Fetch, o.DriverURL, o.BrowserArguments)
	if err != nil {
		return "", fmt.Errorf("no browser could be opened at driver_url: %w", err)
	}
	defer b.close(ctx)
	if err := b.visit(ctx, t.address, cookies); err != nil {
		return "", err
	}
	select {
	case <-time.After(web.Seconds(o.WaitTime)):
	case <-ctx.Done():
		return "", ctx.Err()
	}
	found, err := b.command(ctx, "/execute/sync", object{"script": readElements, "args": []any{t.selector, o.ReturnHTML}})
	if err != nil {
		return "", err
	}
	if landed := found.Get("address").Str; landed != t.address {
		if err := o.permit(ctx, landed); err != nil {
			return "", fmt.Errorf("%s leads to a page that is not read: %w", t.address, err)
		}
	}
	var texts []string
	for _, text := range found.Get("texts").Array() {
		texts = append(texts, text.Str)
	}
	return t.join(texts)
}
