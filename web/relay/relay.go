package relay

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// New returns a handler that serves the site and the relay, and refuses every
// request for a host other than loopback. It must be served on loopback only.
//
// The relay reaches public addresses, and the hosts in allowed, each a name or
// an address with an optional port. A URL must spell its host as allowed does.
func New(site http.Handler, allowed []string) (http.Handler, error) {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	return newRelay(site, allowed, network{resolve: net.DefaultResolver.LookupNetIP, dial: dialer.DialContext, public: internet})
}

type relay struct {
	site      http.Handler
	token     string
	transport http.RoundTripper
}

func newRelay(site http.Handler, allowed []string, outside network) (http.Handler, error) {
	guard, err := newGuard(allowed, outside)
	if err != nil {
		return nil, err
	}
	// It has no proxy, which would look up and dial names out of the guard's sight.
	transport := &http.Transport{
		DialContext:         guard.dialChecked,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     time.Minute,
		// Escaped into one header, they must stay within what browsers accept.
		MaxResponseHeaderBytes: 64 << 10,
	}
	return &relay{site: site, token: rand.Text(), transport: transport}, nil
}

func (rl *relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var problem *refusal
	switch {
	case !isLoopbackHost(r.Host):
		// Otherwise a site could point its own name at this machine and read the token.
		problem = &refusal{http.StatusForbidden, "host", "With the relay on, this server answers only as localhost or a loopback address."}
	case r.URL.Path == "/relay.json":
		problem = rl.announce(w, r)
	case r.URL.Path == "/relay":
		if problem = rl.admit(r); problem == nil {
			problem = rl.forward(w, r)
		}
	default:
		rl.site.ServeHTTP(w, r)
	}
	if problem != nil {
		keepPrivate(w.Header())
		w.Header().Set("X-Relay-Error", problem.code)
		http.Error(w, problem.message, problem.status)
	}
}

// refusal is the relay's own "no", as opposed to any answer of a target.
type refusal struct {
	status        int
	code, message string
}

func (r *refusal) Error() string { return r.message }

var foreignOrigin = &refusal{http.StatusForbidden, "origin", "The relay answers only the page that this server serves."}

func badRequest(message string) *refusal {
	return &refusal{http.StatusBadRequest, "request", message}
}

func (rl *relay) announce(w http.ResponseWriter, r *http.Request) *refusal {
	if isForeign(r) {
		return foreignOrigin
	}
	keepPrivate(w.Header())
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"enabled":true,"token":%q}`, rl.token)
	return nil
}

func (rl *relay) admit(r *http.Request) *refusal {
	switch {
	case isForeign(r) || r.Header.Get("Origin") == "":
		return foreignOrigin
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("X-Relay-Token")), []byte(rl.token)) != 1:
		return &refusal{http.StatusForbidden, "token", "The relay's token is wrong. If the server was restarted, reload the page."}
	case r.Method != http.MethodPost:
		return badRequest("The relay takes only POST.")
	}
	return nil
}

// isForeign goes by what the browser says of a request's sender. A GET from the
// site's own page has no Origin.
func isForeign(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	return origin != "" && origin != "http://"+r.Host || site != "" && site != "same-origin"
}

func isLoopbackHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// keepPrivate keeps a response from caches and other origins, and from being run.
func keepPrivate(header http.Header) {
	header.Set("Cache-Control", "no-store")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
}
