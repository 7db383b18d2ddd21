package relay

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"code.dny.dev/ssrf"
)

// names is all the DNS there is. Documentation addresses stand for public ones.
var names = map[string][]string{
	"api.test":   {"203.0.113.1"},
	"other.test": {"203.0.113.2"},
	"dual.test":  {"2001:db8::1", "203.0.113.1"},
	"lan.test":   {"192.168.0.9"},
	"mixed.test": {"203.0.113.1", "127.0.0.1"},
	"localhost":  {"127.0.0.1"},
	// The name in httptest's certificate.
	"example.com": {"203.0.113.3"},
}

// rig is a relay whose every connection, whatever its address, leads to one test server.
type rig struct {
	*testing.T
	server *httptest.Server
	token  string

	mu      sync.Mutex
	dialled []string
}

func newRig(t *testing.T, target http.HandlerFunc, allowed ...string) *rig {
	return rigFor(t, httptest.NewServer(target), allowed...)
}

func rigFor(t *testing.T, world *httptest.Server, allowed ...string) *rig {
	r := &rig{T: t}
	t.Cleanup(world.Close)
	site := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "the site") })
	handler, err := newRelay(site, allowed, network{
		public: ssrf.New(ssrf.WithAllowedV4Prefixes(netip.MustParsePrefix("203.0.113.0/24")), ssrf.WithAllowedV6Prefixes(netip.MustParsePrefix("2001:db8::/32"))),
		resolve: func(_ context.Context, _, host string) (ips []netip.Addr, _ error) {
			for _, ip := range names[strings.ToLower(host)] {
				ips = append(ips, netip.MustParseAddr(ip))
			}
			return ips, nil
		},
		dial: func(ctx context.Context, _, address string) (net.Conn, error) {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.dialled = append(r.dialled, address); strings.HasPrefix(address, "[2001:db8:") {
				return nil, errors.New("no route")
			}
			return new(net.Dialer).DialContext(ctx, "tcp", world.Listener.Addr().String())
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	handler.(*relay).transport.(*http.Transport).TLSClientConfig = world.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	r.server = httptest.NewServer(handler)
	t.Cleanup(r.server.Close)
	var found struct {
		Enabled bool
		Token   string
	}
	if got := r.send(r.request("GET", "/relay.json", "")); json.Unmarshal([]byte(got.body), &found) != nil || !found.Enabled {
		t.Fatalf("relay.json is %s", got.body)
	}
	r.token = found.Token
	return r
}

func (r *rig) dials() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.dialled)
}

// request builds a request to the relay's server, with headers as names and values in turn.
func (r *rig) request(method, path, body string, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(r.Context(), method, r.server.URL+path, strings.NewReader(body))
	if err != nil {
		r.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

// fromPage builds the request that the page would send for a target.
func (r *rig) fromPage(target, body string, headers ...string) *http.Request {
	usual := []string{"Origin", r.server.URL, "Sec-Fetch-Site", "same-origin", "X-Relay-Token", r.token, "X-Relay-Url", target}
	return r.request("POST", "/relay", body, append(usual, headers...)...)
}

type result struct {
	status int
	header http.Header
	body   string
}

func (r *rig) send(request *http.Request) result {
	response, err := r.server.Client().Do(request)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		r.Fatal(err)
	}
	return result{response.StatusCode, response.Header, string(body)}
}

// verdict is the relay's error code or the target's status; both at once would show.
func (r result) verdict() string {
	return r.header.Get("X-Relay-Error") + r.header.Get("X-Relay-Status")
}

// echo redirects if the query says where to, and otherwise describes the request.
func echo(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		status := http.StatusFound
		if r.URL.Query().Has("keep") {
			status = http.StatusTemporaryRedirect
		}
		http.Redirect(w, r, to, status)
		return
	}
	body, _ := io.ReadAll(r.Body)
	r.Header.Del("User-Agent")
	r.Header.Del("Accept-Encoding")
	r.Header.Del("Content-Length")
	fmt.Fprintf(w, "%s %s%s %v %s", r.Method, r.Host, r.URL, r.Header, body)
}

func TestOnlyTheDescribedRequestIsSent(t *testing.T) {
	r := newRig(t, echo)
	headers := url.PathEscape(`{"authorization":"Bearer a+b","Cookie":"a=1","host":"lan.test","origin":"x","upgrade":"websocket","x-relay-token":"x"}`)
	got := r.send(r.fromPage("http://api.test/v1?q=1", "hello", "X-Relay-Method", "PUT", "X-Relay-Headers", headers, "Cookie", "site=1", "Referer", r.server.URL))
	if want := "PUT api.test/v1?q=1 map[Authorization:[Bearer a+b]] hello"; got.body != want {
		t.Errorf("got %s, want %s", got.body, want)
	}
}

func TestHTTPSIsVerifiedAgainstTheNameAndNotTheAddress(t *testing.T) {
	world := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Proto, " ", r.TLS.ServerName)
	}))
	world.EnableHTTP2 = true
	world.StartTLS()
	r := rigFor(t, world)
	if got := r.send(r.fromPage("https://example.com/", "")); got.verdict() != "200" || got.body != "HTTP/2.0 example.com" {
		t.Errorf("got %s %q", got.verdict(), got.body)
	}
	if got := r.send(r.fromPage("https://api.test/", "")); got.verdict() != "unreachable" || !strings.Contains(got.body, "certificate") {
		t.Errorf("another name's certificate gave %s %q", got.verdict(), got.body)
	}
	if want := []string{"203.0.113.3:443", "203.0.113.1:443"}; !slices.Equal(r.dials(), want) {
		t.Errorf("dialled %v", r.dials())
	}
}

func TestAnAnswerIsNeverTheSitesOwn(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		for name, value := range map[string]string{
			"Content-Type": "text/html", "Content-Encoding": "gzip", "Retry-After": "7", "Date": "today",
			"Set-Cookie": "a=1", "Clear-Site-Data": "*", "X-Relay-Error": "token",
		} {
			w.Header().Set(name, value)
		}
		w.WriteHeader(http.StatusForbidden)
		zipped := gzip.NewWriter(w)
		defer zipped.Close()
		fmt.Fprint(zipped, "<script></script>")
	})
	got := r.send(r.fromPage("http://api.test/", ""))
	if got.status != 200 || got.verdict() != "403" || got.body != "<script></script>" {
		t.Errorf("got %+v", got)
	}
	for name, want := range map[string]string{
		"Content-Type": "application/octet-stream", "Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff",
		"Content-Security-Policy": "sandbox; default-src 'none'", "Cache-Control": "no-store", "Set-Cookie": "", "Clear-Site-Data": "",
		"X-Relay-Headers": url.PathEscape(`{"clear-site-data":"*","content-type":"text/html","date":"today","retry-after":"7"}`),
	} {
		if got.header.Get(name) != want {
			t.Errorf("%s is %q, want %q", name, got.header.Get(name), want)
		}
	}
}

func TestRefusedRequestsGoNowhere(t *testing.T) {
	r := newRig(t, echo)
	for _, c := range []struct{ header, value, want string }{
		{"Host", "rebound.test", "host"},
		{"Host", "localhost.rebound.test:8080", "host"},
		{"Origin", "", "origin"},
		{"Origin", "null", "origin"},
		{"Origin", "http://127.0.0.1:1", "origin"},
		{"Sec-Fetch-Site", "same-site", "origin"},
		{"X-Relay-Token", "", "token"},
		{"X-Relay-Token", newRig(t, echo).token, "token"},
		{"X-Relay-Url", "", "request"},
		{"X-Relay-Url", "ftp://api.test/", "request"},
		{"X-Relay-Url", "http://me:pw@api.test/", "request"},
		{"X-Relay-Method", "CONNECT", "request"},
		{"X-Relay-Method", "G T", "request"},
		{"X-Relay-Headers", "[1]", "request"},
		{"X-Relay-Headers", `{"a":"b\r\nc: d"}`, "request"},
		{"X-Relay-Headers", `{"a b":"c"}`, "request"},
		{"X-Relay-Url", "http://nowhere.test/?key=hidden", "unreachable"},
	} {
		got := r.send(r.fromPage("http://api.test/", "", c.header, c.value))
		if got.verdict() != c.want || got.status < 400 || strings.Contains(got.body, "hidden") || r.dials() != nil {
			t.Errorf("%v: got %+v, and dialled %v", c, got, r.dials())
		}
	}
}

func TestTheTokenAndTheSiteAreForThisOriginOnly(t *testing.T) {
	r := newRig(t, echo)
	for _, c := range []struct{ method, path, header, value, want string }{
		{"GET", "/relay.json", "Sec-Fetch-Site", "same-origin", r.token},
		{"GET", "/relay.json", "Sec-Fetch-Site", "cross-site", "only the page"},
		{"GET", "/relay.json", "Origin", "https://other.test", "only the page"},
		{"GET", "/relay.json", "Host", "rebound.test", "only as localhost"},
		{"OPTIONS", "/relay", "Origin", "https://other.test", "only the page"},
		{"GET", "/", "Host", "rebound.test", "only as localhost"},
		{"GET", "/", "Host", "localhost:8080", "the site"},
		{"GET", "/", "Host", "[::1]:8080", "the site"},
	} {
		got := r.send(r.request(c.method, c.path, "", c.header, c.value))
		stored := got.header.Get("Cache-Control") != "no-store"
		if !strings.Contains(got.body, c.want) || stored != (c.want == "the site") || got.header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%v: got %+v", c, got)
		}
	}
}

func TestRedirects(t *testing.T) {
	r := newRig(t, echo)
	const keyless, keyed = "map[Accept:[a/b]]", "map[Accept:[a/b] Api-Key:[k] Authorization:[k]]"
	headers := []string{"X-Relay-Headers", `{"accept":"a/b","api-key":"k","authorization":"k"}`}
	for _, c := range []struct{ query, body, redirect, verdict, want string }{
		{"to=/next", "", "", "200", "GET api.test/next " + keyed},
		{"keep&to=/next", "hello", "", "200", "POST api.test/next " + keyed + " hello"},
		{"to=http://other.test/", "hello", "", "200", "GET other.test/ " + keyless + " "},
		{"keep&to=http://other.test/", "", "", "200", "POST other.test/ " + keyless},
		{"to=http://api.test:81/", "", "", "200", "GET api.test:81/ " + keyless},
		{"to=http://other.test/?to=http://api.test/back", "", "", "200", "GET api.test/back " + keyless},
		{"keep&to=http://other.test/", "hello", "", "307", ""},
		{"to=/next", "", "manual", "302", ""},
		{"to=http://lan.test/", "", "", "blocked", "-relay-allow lan.test:80"},
	} {
		got := r.send(r.fromPage("http://api.test/?"+c.query, c.body, append(headers, "X-Relay-Method", "POST", "X-Relay-Redirect", c.redirect)...))
		if got.verdict() != c.verdict || !strings.Contains(got.body, c.want) {
			t.Errorf("%v: got %s %q", c, got.verdict(), got.body)
		}
	}
	if got := r.send(r.fromPage("http://api.test/?to=http://other.test/x", "")); got.header.Get("X-Relay-Url") != "http://other.test/x" {
		t.Errorf("the final URL is %s", got.header.Get("X-Relay-Url"))
	}
}

func TestEndlessRedirectsEnd(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) })
	if got := r.send(r.fromPage("http://api.test/", "")); got.verdict() != "unreachable" || !strings.Contains(got.body, "redirects") {
		t.Errorf("got %+v", got)
	}
}

func TestAnswersStreamAndEitherSideCanBreakOff(t *testing.T) {
	breakOff, targetLeft := make(chan struct{}), make(chan struct{})
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "first")
		w.(http.Flusher).Flush()
		select {
		case <-breakOff:
			panic(http.ErrAbortHandler)
		case <-r.Context().Done():
			close(targetLeft)
		}
	})
	// Each step would wait for ever if the relay held anything back.
	begin := func() io.ReadCloser {
		response, err := r.server.Client().Do(r.fromPage("http://api.test/", ""))
		if err != nil {
			t.Fatal(err)
		}
		if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "first\n" {
			t.Fatalf("got %q, %v", line, err)
		}
		return response.Body
	}
	begin().Close()
	<-targetLeft

	body := begin()
	defer body.Close()
	close(breakOff)
	if _, err := io.ReadAll(body); err == nil {
		t.Error("a cut answer ended as if it were whole")
	}
}
