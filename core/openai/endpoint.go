package openai

import (
	"encoding/base64"
	"errors"
	"fmt"
	"hash/fnv"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// endpoint is a base URL with no route on it, and the key that goes with it.
type endpoint struct {
	url url.URL
	key string
	// login is the user name and password that the base URL held, in base64.
	login string
}

// keyShape finds the keys of well-known services, and a query whose "?" was mistyped.
var keyShape = regexp.MustCompile(`(?i)\b(sk-|gsk_|xai-|hf_|AIza)[\w-]{20,}|(key|token)=[^/]+`)

// parseEndpoint never quotes the URL in an error, because it may hold a key.
func parseEndpoint(base, key string) (endpoint, error) {
	base = strings.Trim(base, " \t\r\n\"'<>")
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
		return endpoint{}, errors.New("the base URL is not a URL; it should look like https://host/v1")
	case parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return endpoint{}, errors.New("the base URL must start with http:// or https:// and a host")
	case !strings.Contains(parsed.Host, ".") && keyShape.MatchString(parsed.Host):
		return endpoint{}, errors.New("the base URL looks like a key; it should look like https://host/v1")
	}
	parsed.Host, parsed.Fragment = strings.ToLower(parsed.Host), ""
	if schemeless && isLocal(parsed.Hostname()) {
		parsed.Scheme = "http"
	}
	e := endpoint{url: *parsed, key: strings.TrimPrefix(strings.TrimSpace(key), "Bearer ")}
	e.url.Path, e.url.RawPath = e.basePath(parsed.Path), e.basePath(parsed.EscapedPath())
	if user := parsed.User; user.String() != "" {
		if e.headers()["authorization"] != "" {
			return endpoint{}, errors.New("the key and the base URL's user name would both go in the Authorization header; leave out one")
		}
		password, _ := user.Password()
		e.login = base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
	}
	return e, nil
}

func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".local")
}

// basePath takes a route off a path, and completes the bare hosts that are known to need more.
func (e endpoint) basePath(path string) string {
	path = strings.TrimRight(path, "/")
	if e.isAzure() && path == "/models" { // the base of Azure's inference API
		return path
	}
	for _, route := range []string{"/chat/completions", "/responses", "/models", "/embeddings"} {
		if before, found := strings.CutSuffix(path, route); found {
			path = strings.TrimRight(before, "/")
			break
		}
	}
	switch {
	case path == "" && (e.isOpenAI() || e.isAnthropic() || e.isMistral()):
		return "/v1"
	case path == "" && e.isAzure():
		return "/openai/v1"
	}
	return path
}

func (e endpoint) address(route string) string {
	e.url.User, e.url.Path, e.url.RawPath = nil, e.url.Path+route, e.url.RawPath+route
	return e.url.String()
}

// public is the address without anything that might be a key.
func (e endpoint) public(route string) string {
	e.url.RawQuery, _ = splitQuery(e.url.RawQuery)
	if mayBeSecret(e.key) {
		e.url.Path = strings.ReplaceAll(e.url.Path, e.key, "KEY")
	}
	e.url.Path = keyShape.ReplaceAllString(e.url.Path, "KEY")
	return e.address(route)
}

// secrets are the parts of the base URL that public leaves out.
func (e endpoint) secrets() []string {
	_, values := splitQuery(e.url.RawQuery)
	password, _ := e.url.User.Password()
	return slices.Concat(values, keyShape.FindAllString(e.url.Path, -1), []string{e.url.User.Username(), password, e.login})
}

// splitQuery parts Azure's version from the other values, each as it was typed
// and as a server may decode it. url.ParseQuery would skip the malformed ones.
func splitQuery(query string) (version string, values []string) {
	for part := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' || r == '?' }) {
		name, value, _ := strings.Cut(part, "=")
		if name == "api-version" {
			version = part
			continue
		}
		if strings.Trim(value, "=") == "" { // a key with no name, perhaps padded
			value = part
		}
		asForm, _ := url.QueryUnescape(value)
		asPath, _ := url.PathUnescape(value)
		values = append(values, value, asForm, asPath)
	}
	return version, values
}

func (e endpoint) isOpenAI() bool    { return e.url.Hostname() == "api.openai.com" }
func (e endpoint) isAnthropic() bool { return e.url.Hostname() == "api.anthropic.com" }
func (e endpoint) isMistral() bool   { return e.url.Hostname() == "api.mistral.ai" }

// azureDomains leaves out the rest of azure.com, where people run servers of their own.
var azureDomains = []string{
	".openai.azure.com", ".openai.azure.us", ".openai.azure.cn",
	".cognitiveservices.azure.com", ".services.ai.azure.com", ".api.cognitive.microsoft.com",
}

func (e endpoint) isAzure() bool {
	return strings.Contains(e.url.Path, "/openai/deployments/") ||
		slices.ContainsFunc(azureDomains, func(domain string) bool { return strings.HasSuffix(e.url.Hostname(), domain) })
}

// headers are the fewest that the endpoint needs: in a browser, any other can
// fail the preflight.
func (e endpoint) headers() map[string]string {
	headers := map[string]string{}
	if e.login != "" {
		headers["authorization"] = "Basic " + e.login
	}
	switch {
	case e.key == "":
	case e.isAzure():
		headers["api-key"] = e.key
	default:
		headers["authorization"] = "Bearer " + e.key
	}
	if e.isAnthropic() {
		headers["anthropic-dangerous-direct-browser-access"] = "true"
	}
	return headers
}

// callID returns an id that the endpoint takes, for one that another may have made.
func (e endpoint) callID(id string) string {
	notAlphanumeric := func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }
	refused := e.isMistral() && (len(id) != 9 || strings.ContainsFunc(id, notAlphanumeric)) ||
		(e.isOpenAI() || e.isAzure()) && len(id) > 40
	if id == "" || !refused {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return fmt.Sprintf("%09x", hash.Sum64()%(1<<36))
}
