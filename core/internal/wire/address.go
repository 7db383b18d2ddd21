package wire

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"loupe/internal/endpoint"
)

// address is a base URL with no route on it, and the key that goes with it.
type address struct {
	url url.URL
	key string
}

// parseBase takes any route off the base URL, and completes a bare host that is known to need more.
func (c *Client) parseBase() (address, error) {
	parsed, err := endpoint.Parse(c.settings.BaseURL)
	if err != nil {
		return address{}, err
	}
	parsed.Path, parsed.RawPath = c.basePath(parsed.Path), c.basePath(parsed.EscapedPath())
	if _, query, found := strings.Cut(c.dialect.Route, "?"); found {
		parsed.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(parsed.RawQuery, "&"), func(part string) bool { return part == query }), "&")
	}
	return address{*parsed, strings.TrimPrefix(strings.TrimSpace(c.settings.APIKey), "Bearer ")}, nil
}

func (c *Client) basePath(pasted string) string {
	pasted = strings.TrimRight(pasted, "/")
	path := pasted
	if pasted != c.service.OtherBase {
		path = strings.TrimRight(c.dialect.Pasted.ReplaceAllString(pasted, ""), "/")
	}
	if path == "" && c.service.NeedsPath {
		path = c.service.BasePath()
	}
	switch {
	case c.service.CompatiblePath != "" && c.dialect.API != c.service.API && path == c.service.BasePath():
		return c.service.CompatiblePath
	case path == pasted && (path == "" || strings.HasSuffix(path, "/"+c.dialect.API)): // as services name a second API of theirs
		return path + c.dialect.Version
	}
	return path
}

// of is where a request for the route goes. Any user name goes apart, as the login.
func (a address) of(route string) string {
	escaped, query, _ := strings.Cut(route, "?")
	path, _ := url.PathUnescape(escaped) // a route is escaped already
	a.url.User, a.url.Path, a.url.RawPath = nil, a.url.Path+path, a.url.RawPath+escaped
	if query != "" {
		a.url.RawQuery = strings.TrimPrefix(a.url.RawQuery+"&"+query, "&")
	}
	return a.url.String()
}

// login is the URL's user name and password as Basic authorisation has them, or "".
func (a address) login() string {
	if a.url.User.String() == "" {
		return ""
	}
	password, _ := a.url.User.Password()
	return base64.StdEncoding.EncodeToString([]byte(a.url.User.Username() + ":" + password))
}

// public is the route's address without anything that might be a key.
func (a address) public(route string) string {
	a.url.RawQuery, _ = splitQuery(a.url.RawQuery)
	if mayBeSecret(a.key) {
		a.url.Path = strings.ReplaceAll(a.url.Path, a.key, "KEY")
	}
	a.url.Path = endpoint.KeyShape.ReplaceAllString(a.url.Path, "KEY")
	return a.of(route)
}

// secrets are what public leaves out.
func (a address) secrets() []string {
	_, values := splitQuery(a.url.RawQuery)
	password, _ := a.url.User.Password()
	return slices.Concat(values, endpoint.KeyShape.FindAllString(a.url.Path, -1), []string{a.key, a.url.User.Username(), password, a.login()})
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
