//go:build !js

package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"

	"loupe/core/fetch"
)

var errPrivate = errors.New("it is on this machine or a private network, which a model may reach only if the program sets AllowPrivate")

// guardian also refuses Azure's host agent, whose address looks public.
var guardian = ssrf.New(ssrf.WithAnyPort(), ssrf.WithDeniedV4Prefixes(netip.MustParsePrefix("168.63.129.16/32")))

// guarded checks each address as it connects, so no redirect or answer of DNS gets round it.
var guarded = &http.Transport{
	DialContext:       (&net.Dialer{Timeout: 30 * time.Second, Control: guardian.Safe}).DialContext,
	ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute,
}

// CheckPublic looks up an address that another program will connect to, and
// fails unless it is public or has the origin of one of configured.
func CheckPublic(ctx context.Context, address string, configured ...string) error {
	target, err := ParseURL(address)
	if err != nil || publicOnly(configured).exempts(target) {
		return err
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", target.Hostname())
	if slices.ContainsFunc(ips, func(ip netip.Addr) bool { return guardian.SafeAddr(ip.Unmap()) != nil }) {
		return errPrivate
	}
	return err
}

func (p publicOnly) get(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return fetch.Through(ctx, p, request)
}

func (p publicOnly) RoundTrip(hop *http.Request) (*http.Response, error) {
	// It is a proxy that connects, so with one the address can only be looked up first.
	if proxy, _ := http.ProxyFromEnvironment(hop); proxy != nil || p.exempts(hop.URL) {
		if err := CheckPublic(hop.Context(), hop.URL.String(), p...); err != nil {
			return nil, err
		}
		return http.DefaultTransport.RoundTrip(hop)
	}
	answer, err := guarded.RoundTrip(hop)
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		err = errPrivate
	}
	return answer, err
}

func (p publicOnly) exempts(target *url.URL) bool {
	return slices.ContainsFunc(p, func(address string) bool {
		configured, err := ParseURL(address)
		return err == nil && configured.Scheme == target.Scheme && strings.EqualFold(configured.Host, target.Host)
	})
}
