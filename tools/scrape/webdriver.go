package scrape

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

type object = map[string]any

// browser is a session of the W3C WebDriver protocol.
type browser struct {
	client  web.Client
	address string
}

func openBrowser(ctx context.Context, send fetch.Func, driverURL string, arguments []string) (browser, error) {
	b := browser{web.Client{Fetch: send, Service: "the WebDriver server", Timeout: time.Minute}, strings.TrimSuffix(driverURL, "/") + "/session"}
	headless := object{"args": append([]string{"--headless"}, arguments...)}
	// Not cancelled: the browser would start all the same, and without its id nobody could close it.
	session, err := b.command(context.WithoutCancel(ctx), "", object{"capabilities": object{"alwaysMatch": object{
		"goog:chromeOptions": headless, "moz:firefoxOptions": headless, "ms:edgeOptions": headless,
	}}})
	if err != nil {
		return browser{}, err
	}
	id := session.Get("sessionId").Str
	if id == "" {
		return browser{}, errors.New("the reply names no session, so this is not a W3C WebDriver server")
	}
	b.address += "/" + url.PathEscape(id)
	return b, nil
}

// visit loads a page twice if there are cookies, since WebDriver sets them only for the page that is open.
func (b browser) visit(ctx context.Context, address string, cookies []cookie) error {
	if _, err := b.command(ctx, "/url", object{"url": address}); err != nil || len(cookies) == 0 {
		return err
	}
	landed, err := b.command(ctx, "/execute/sync", object{"script": "return location.hostname === new URL(arguments[0]).hostname", "args": []string{address}})
	if err != nil {
		return err
	}
	if !landed.Bool() {
		return fmt.Errorf("%s leads to another host, which must not get its cookies", address)
	}
	for _, c := range cookies {
		if _, err := b.command(ctx, "/cookie", object{"cookie": c}); err != nil {
			return err
		}
	}
	return b.visit(ctx, address, nil)
}

func (b browser) command(ctx context.Context, path string, parameters object) (gjson.Result, error) {
	body, err := json.Marshal(parameters)
	if err != nil {
		return gjson.Result{}, err
	}
	reply, err := b.client.JSON(ctx, fetch.Request{Method: "POST", URL: b.address + path, Header: map[string]string{"content-type": "application/json"}, Body: body})
	return reply.Get("value"), err
}

// close runs for a cancelled call too. Its failure would not make the text that was read any less good.
func (b browser) close(ctx context.Context) {
	_, _ = b.client.Do(context.WithoutCancel(ctx), fetch.Request{Method: "DELETE", URL: b.address})
}
