// Package endpoint reads a model's base URL, and knows the services that are
// found at such URLs. The library and the playground both use it.
package endpoint

import (
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// KeyShape finds in a URL the keys of well-known services, and a query whose "?" was mistyped.
var KeyShape = regexp.MustCompile(`(?i)\b(sk-|gsk_|xai-|hf_|AIza)[\w-]{20,}|(key|token)=[^/]+`)

// Parse reads a base URL as people paste it. With no scheme it is https, or
// http for a local host. An error never quotes it, because it may hold a key.
func Parse(base string) (*url.URL, error) {
	base = strings.Trim(base, " \t\r\n\"'<>")
	if base == "" {
		return nil, errors.New("the model has no base URL")
	}
	schemeless := !strings.Contains(base, "://")
	if schemeless {
		base = "https://" + base
	}
	parsed, err := url.Parse(base)
	switch {
	case err != nil:
		return nil, errors.New("the base URL is not a URL; it should look like https://host/v1")
	case parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return nil, errors.New("the base URL must start with http:// or https:// and a host")
	case !strings.Contains(parsed.Host, ".") && KeyShape.MatchString(parsed.Host):
		return nil, errors.New("the base URL looks like a key; it should look like https://host/v1")
	}
	parsed.Host, parsed.Fragment = strings.ToLower(parsed.Host), ""
	if schemeless && isLocal(parsed.Hostname()) {
		parsed.Scheme = "http"
	}
	return parsed, nil
}

func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil && !ip.Is4In6() { // which the page does not take for local
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || ip.IsLinkLocalUnicast()
	}
	return strings.HasSuffix("."+host, ".localhost") || strings.HasSuffix(host, ".local")
}

// ServiceAt returns the service that a URL seems to be of, or the zero Service.
// That is a guess at how to speak to it, and no reason to give it a key.
func ServiceAt(base string) Service {
	if at, err := Parse(base); err == nil {
		for _, service := range Services {
			if service.recognises(at) {
				return service
			}
		}
	}
	return Service{}
}

// ServiceBehind returns the service that the start of a reply shows itself to be from, or the zero Service.
func ServiceBehind(reply string) Service {
	_, rest, _ := strings.Cut(reply, `"system_fingerprint":`)
	fingerprint := strings.TrimLeft(rest, ` "`)
	for _, service := range Services {
		if service.Fingerprint != nil && service.Fingerprint.MatchString(fingerprint) {
			return service
		}
	}
	return Service{}
}

func (s Service) recognises(at *url.URL) bool {
	if s.Hosts == nil {
		return strings.HasPrefix(s.BaseURL, "https://"+at.Hostname()+"/")
	}
	return s.Path != "" && strings.Contains(at.Path, s.Path) ||
		slices.ContainsFunc(s.Hosts, func(end string) bool { return strings.HasSuffix(at.Hostname(), end) || end == ":"+at.Port() })
}

// BasePath is the path of the service's base URL.
func (s Service) BasePath() string {
	if base, err := url.Parse(s.BaseURL); err == nil {
		return base.Path
	}
	return ""
}

// KeyVariable names the environment variable that holds the usual key for a
// base URL, or returns "". The origin must be exactly the service's own, so
// there is none for a service such as Azure, at which anyone can have a host.
func KeyVariable(base string) string {
	service := ServiceAt(base)
	if at, err := Parse(base); err != nil || service.Hosts != nil || at.Scheme != "https" || at.Port() != "" && at.Port() != "443" {
		return ""
	}
	return service.KeyVariable
}
