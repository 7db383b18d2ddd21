package openai

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// endpoint is a base URL with no route on it.
type endpoint struct{ url url.URL }

func parseEndpoint(base string) (endpoint, error) {
	base = strings.TrimSpace(base)
	if base == "" {
		return endpoint{}, errors.New("the model has no base URL")
	}
	schemeless := !strings.Contains(base, "://")
	if schemeless {
		base = "https://" + base
	}
	parsed, err := url.Parse(base)
	switch {
	case err != nil:
		return endpoint{}, fmt.Errorf("the base URL is not a URL: %w", errors.Unwrap(err))
	case parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "":
		return endpoint{}, errors.New("the base URL must start with http:// or https:// and a host")
	case parsed.User != nil:
		return endpoint{}, errors.New("the base URL holds a user name or password; give it as the key or a header instead")
	}
	if _, notIP := netip.ParseAddr(parsed.Hostname()); schemeless && (notIP == nil || parsed.Hostname() == "localhost") {
		parsed.Scheme = "http"
	}
	path := strings.TrimRight(parsed.Path, "/")
	for _, route := range []string{"/chat/completions", "/responses", "/models", "/embeddings"} {
		if before, found := strings.CutSuffix(path, route); found {
			path = before
			break
		}
	}
	parsed.Path, parsed.RawPath, parsed.Fragment = path, "", ""
	return endpoint{*parsed}, nil
}

func (e endpoint) address(route string) string {
	e.url.Path += route
	return e.url.String()
}

// public is the address without the query values that might be keys.
func (e endpoint) public(route string) string {
	version := e.url.Query().Get("api-version")
	if e.url.RawQuery = ""; version != "" {
		e.url.RawQuery = "api-version=" + url.QueryEscape(version)
	}
	return e.address(route)
}

func (e endpoint) secrets() []string {
	var values []string
	for name, given := range e.url.Query() {
		if name != "api-version" {
			values = append(values, given...)
		}
	}
	return values
}

func (e endpoint) isAzure() bool {
	return strings.HasSuffix(e.url.Hostname(), ".azure.com") || strings.Contains(e.url.Path, "/openai/deployments/")
}

func (e endpoint) isOpenAI() bool { return e.url.Hostname() == "api.openai.com" }

// headers are the fewest that the endpoint needs: in a browser, any other can
// fail the preflight.
func (e endpoint) headers(key string) map[string]string {
	headers := map[string]string{}
	switch key = strings.TrimSpace(key); {
	case key == "":
	case e.isAzure():
		headers["api-key"] = key
	default:
		headers["authorization"] = "Bearer " + key
	}
	if e.url.Hostname() == "api.anthropic.com" {
		headers["anthropic-dangerous-direct-browser-access"] = "true"
	}
	return headers
}
