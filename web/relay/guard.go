package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// network is the relay's only way out.
type network struct {
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	// public knows which addresses are those of the internet.
	public *ssrf.Guardian
}

// internet also refuses Azure's host agent, whose address looks public.
var internet = ssrf.New(ssrf.WithDeniedV4Prefixes(netip.MustParsePrefix("168.63.129.16/32")))

// guard keeps the relay from this machine and its local network. It works where
// connections are made, so redirects pass through it too.
type guard struct {
	network
	allowed []hostPort
}

// hostPort with no port stands for every port.
type hostPort struct{ host, port string }

func newGuard(allowed []string, outside network) (*guard, error) {
	g := &guard{network: outside}
	for _, entry := range allowed {
		if ip, err := netip.ParseAddr(entry); err == nil {
			g.allowed = append(g.allowed, hostPort{host: ip.String()})
			continue
		}
		parsed, err := url.Parse("//" + entry)
		if err != nil || parsed.Host != entry || parsed.Hostname() == "" || strings.ContainsAny(entry, "*,;") {
			return nil, fmt.Errorf("the relay cannot allow %q: give one host with an optional port, such as localhost:11434", entry)
		}
		g.allowed = append(g.allowed, hostPort{strings.ToLower(parsed.Hostname()), parsed.Port()})
	}
	return g, nil
}

// allows goes by the name in the URL, not by its addresses: anyone can point a
// name of theirs at an allowed address.
func (g *guard) allows(host, port string) bool {
	host = strings.ToLower(host)
	return slices.Contains(g.allowed, hostPort{host, port}) || slices.Contains(g.allowed, hostPort{host: host})
}

// dialChecked dials the very addresses that it has checked, so a name cannot
// answer one way for the check and another for the connection.
func (g *guard) dialChecked(ctx context.Context, protocol, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips, err := g.addressesOf(ctx, host)
	if err != nil {
		return nil, err
	}
	if !g.allows(host, port) && slices.ContainsFunc(ips, g.isPrivate) {
		return nil, &refusal{http.StatusForbidden, "blocked", fmt.Sprintf(
			"The relay does not reach %s, which is on this machine or a private network. To allow it, start the server with -relay-allow %[1]s.", address)}
	}
	var first error
	for _, ip := range ips {
		connection, err := g.dial(ctx, protocol, net.JoinHostPort(ip.Unmap().String(), port))
		if err == nil {
			return connection, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, errors.New("the name has no address"))
}

func (g *guard) addressesOf(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	return g.resolve(ctx, "ip", host)
}

func (n network) isPrivate(ip netip.Addr) bool {
	// A NAT64 address ends in the IPv4 address that it leads to.
	if ip = ip.Unmap(); ssrf.IPv6NAT64Prefix.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return n.public.SafeAddr(ip) != nil
}
