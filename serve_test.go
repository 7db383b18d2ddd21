package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// builtSite makes a small dist/ in which each file holds its own name.
func builtSite(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "dist")
	for _, name := range []string{"index.html", "loupe.js", "relay.json", "assets/engine-1a2b.gzbin", "assets/run-3c4d.wasm", "assets/llama-5e6f.html", "../outside.txt"} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func get(handler http.Handler, url string, header http.Header) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(http.MethodGet, url, nil), httptest.NewRecorder()
	request.Header = header
	handler.ServeHTTP(answer, request)
	return answer
}

func TestNetworkURLs(t *testing.T) {
	var interfaces []net.Addr
	for _, ip := range []string{"127.0.0.1", "192.168.1.20", "169.254.3.4", "fe80::1"} {
		interfaces = append(interfaces, &net.IPNet{IP: net.ParseIP(ip)})
	}
	for ip, want := range map[string]string{"0.0.0.0": "http://192.168.1.20:80/", "::": "http://192.168.1.20:80/", "127.0.0.1": ""} {
		if got := strings.Join(networkURLs(&net.TCPAddr{IP: net.ParseIP(ip), Port: 80}, interfaces), " "); got != want {
			t.Errorf("on %s: got %q, want %q", ip, got, want)
		}
	}
}

func TestOnlyTheModelsFrameIsIsolated(t *testing.T) {
	files := site(builtSite(t))
	for url, want := range map[string]string{"/": "", "/assets/llama-5e6f.html": "isolate-and-credentialless"} {
		if got := get(files, url, nil).Header().Get("Document-Isolation-Policy"); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestFilesHaveTheirTypeAndLifetime(t *testing.T) {
	const immutable = "public, max-age=31536000, immutable"
	files := site(builtSite(t))
	for _, want := range []struct{ url, body, mediaType, caching string }{
		{"/", "index.html", "text/html; charset=utf-8", "no-cache"},
		{"/index.html?x=1", "index.html", "text/html; charset=utf-8", "no-cache"},
		{"/loupe.js", "loupe.js", "text/javascript; charset=utf-8", "no-cache"},
		{"/assets/../loupe.js", "loupe.js", "text/javascript; charset=utf-8", "no-cache"},
		{"/assets/run-3c4d.wasm", "assets/run-3c4d.wasm", "application/wasm", immutable},
		{"/assets/engine-1a2b.gzbin", "assets/engine-1a2b.gzbin", "application/octet-stream", immutable},
	} {
		answer := get(files, want.url, http.Header{"Accept-Encoding": {"gzip"}})
		header := answer.Header()
		if answer.Code != 200 || answer.Body.String() != want.body || header.Get("Content-Type") != want.mediaType ||
			header.Get("Cache-Control") != want.caching || header.Get("Content-Encoding") != "" {
			t.Errorf("got %d %q %v, want %+v", answer.Code, answer.Body, header, want)
		}
	}
}

func TestOnlyFilesOfTheSiteAreServed(t *testing.T) {
	files := site(builtSite(t))
	for _, url := range []string{"/assets", "/assets/", "/assets/missing.js", "/../outside.txt", "/%2e%2e/outside.txt"} {
		if answer := get(files, url, nil); answer.Code != 404 || answer.Header().Get("Cache-Control") != "" {
			t.Errorf("%s: got %d %v, want a 404 that is not cached", url, answer.Code, answer.Header())
		}
	}
}

func TestARebuiltFileIsSentAgain(t *testing.T) {
	dir := builtSite(t)
	cached := http.Header{"If-None-Match": {get(site(dir), "/loupe.js", nil).Header().Get("ETag")}}
	if code := get(site(dir), "/loupe.js", cached).Code; code != http.StatusNotModified {
		t.Errorf("unchanged: got %d", code)
	}
	if err := os.WriteFile(filepath.Join(dir, "loupe.js"), []byte("new"), 0o644); err != nil {
		t.Fatal(err)
	}
	if body := get(site(dir), "/loupe.js", cached).Body.String(); body != "new" {
		t.Errorf("rebuilt: got %q", body)
	}
}

func TestListenSaysWhatIsWrong(t *testing.T) {
	dir := builtSite(t)
	first, _, err := listen(options{dir: dir, addr: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if url := siteURL(first.Addr().(*net.TCPAddr)); url != "http://"+first.Addr().String()+"/" {
		t.Errorf("the URL is %s for %s", url, first.Addr())
	}
	for want, opts := range map[string]options{
		"already in use":   {dir: dir, addr: first.Addr().String()},
		"needs a loopback": {dir: dir, addr: ":0", relay: true},
		"needs -relay":     {dir: dir, addr: "127.0.0.1:0", relayAllow: []string{"localhost"}},
		"cannot allow":     {dir: dir, addr: "127.0.0.1:0", relay: true, relayAllow: []string{"*"}},
		"host and port":    {dir: dir, addr: "8080"},
		"./build.sh":       {dir: t.TempDir(), addr: "127.0.0.1:0"},
	} {
		if _, _, err := listen(opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTheRelayIsOptIn(t *testing.T) {
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "relayed") }))
	defer target.Close()
	dir := builtSite(t)
	for want, opts := range map[string]options{
		"only serves files": {dir: dir},
		"-relay-allow":      {dir: dir, relay: true},
		"relayed":           {dir: dir, relay: true, relayAllow: []string{target.Listener.Addr().String()}},
	} {
		handler, err := opts.handler(&net.TCPAddr{IP: net.IPv6loopback})
		if err != nil {
			t.Fatal(err)
		}
		var found struct{ Token string }
		if err := json.Unmarshal(get(handler, "http://localhost/relay.json", nil).Body.Bytes(), &found); (err == nil) != opts.relay {
			t.Errorf("%+v: relay.json gave %v", opts, err)
		}
		request, answer := httptest.NewRequest(http.MethodPost, "http://localhost/relay", nil), httptest.NewRecorder()
		request.Header = http.Header{"Origin": {"http://localhost"}, "X-Relay-Token": {found.Token}, "X-Relay-Url": {target.URL}}
		if handler.ServeHTTP(answer, request); !strings.Contains(answer.Body.String(), want) {
			t.Errorf("%+v: got %s, want %s", opts, answer.Body, want)
		}
	}
}
