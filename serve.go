// Serve serves the built site in dist/.
//
//	go run serve.go [-addr 127.0.0.1:8080] [-relay [-relay-allow host[:port]]...]
//
// With -relay it also forwards the page's requests to servers that refuse
// browsers; see [relay].
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"loupe/web/relay"
)

type options struct {
	dir   string
	addr  string
	relay bool
	// relayAllow names the hosts that the relay may reach although they are not public.
	relayAllow []string
}

func main() {
	opts := options{dir: "dist"}
	flag.StringVar(&opts.addr, "addr", "127.0.0.1:8080", "the `address` to listen on; port 0 picks a free one")
	flag.BoolVar(&opts.relay, "relay", false, "forward the page's requests to servers that refuse browsers")
	flag.Func("relay-allow", "a loopback or private `host[:port]` that the relay may reach; may be repeated", func(host string) error {
		opts.relayAllow = append(opts.relayAllow, host)
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	listener, handler, err := listen(opts)
	if err == nil {
		fmt.Println("Loupe is at", siteURL(listener.Addr().(*net.TCPAddr)))
		interfaces, _ := net.InterfaceAddrs() // without them there is only less to print
		for _, url := range networkURLs(listener.Addr().(*net.TCPAddr), interfaces) {
			fmt.Println("Others on the network reach it at", url)
		}
		if opts.relay {
			fmt.Println("The relay is on. It reaches", strings.Join(append([]string{"public addresses"}, opts.relayAllow...), ", "))
		}
		err = (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
	}
	fmt.Fprintln(os.Stderr, "serve:", err)
	os.Exit(1)
}

// listen opens the port and returns what to serve on it.
func listen(opts options) (net.Listener, http.Handler, error) {
	if _, err := os.Stat(filepath.Join(opts.dir, "index.html")); err != nil {
		return nil, nil, fmt.Errorf("there is no built site in %s/; run ./build.sh in the repository's root first", opts.dir)
	}
	addr, err := net.ResolveTCPAddr("tcp", opts.addr)
	if err != nil {
		return nil, nil, fmt.Errorf("-addr must be a host and port, such as 127.0.0.1:8080: %w", err)
	}
	handler, err := opts.handler(addr)
	if err != nil {
		return nil, nil, err
	}
	listener, err := net.ListenTCP("tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, nil, fmt.Errorf("%s is already in use; choose another port with -addr, or any free one with -addr 127.0.0.1:0", opts.addr)
	} else if err != nil {
		return nil, nil, err
	}
	return listener, handler, nil
}

func (opts options) handler(addr *net.TCPAddr) (http.Handler, error) {
	switch {
	case opts.relay && !addr.IP.IsLoopback():
		return nil, fmt.Errorf("-relay needs a loopback address such as 127.0.0.1:8080; on %s, others could use it", opts.addr)
	case opts.relay:
		return relay.New(site(opts.dir), opts.relayAllow)
	case len(opts.relayAllow) > 0:
		return nil, errors.New("-relay-allow needs -relay")
	}
	return site(opts.dir), nil
}

func siteURL(addr *net.TCPAddr) string {
	host := addr.IP.String()
	if addr.IP.IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(addr.Port)) + "/"
}

// networkURLs are the addresses to give a class, when the server listens on every interface.
func networkURLs(addr *net.TCPAddr, interfaces []net.Addr) []string {
	var urls []string
	for _, own := range interfaces {
		if network, ok := own.(*net.IPNet); ok && addr.IP.IsUnspecified() && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			urls = append(urls, siteURL(&net.TCPAddr{IP: network.IP, Port: addr.Port}))
		}
	}
	return urls
}

// mediaTypes is used in place of the system's table, which differs between
// machines and on some calls JavaScript plain text. Any other file is opaque
// bytes: the page inflates *.gzbin and *.xzbin itself, so the browser must not.
var mediaTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".html":        "text/html; charset=utf-8",
	".ico":         "image/x-icon",
	".jpg":         "image/jpeg",
	".js":          "text/javascript; charset=utf-8",
	".json":        "application/json",
	".map":         "application/json",
	".md":          "text/plain; charset=utf-8",
	".mjs":         "text/javascript; charset=utf-8",
	".pdf":         "application/pdf",
	".png":         "image/png",
	".py":          "text/plain; charset=utf-8",
	".svg":         "image/svg+xml",
	".ts":          "text/plain; charset=utf-8",
	".txt":         "text/plain; charset=utf-8",
	".wasm":        "application/wasm",
	".webmanifest": "application/manifest+json",
	".webp":        "image/webp",
	".zip":         "application/zip",
}

// site serves the files of a directory, which may be rebuilt meanwhile.
type site string

func (dir site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "This server only serves files.", http.StatusMethodNotAllowed)
		return
	}
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	name = path.Clean("/" + name)[1:]
	file, err := os.OpenInRoot(string(dir), name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}

	header := w.Header()
	header.Set("Content-Type", cmp.Or(mediaTypes[path.Ext(name)], "application/octet-stream"))
	header.Set("X-Content-Type-Options", "nosniff")
	// Last-Modified alone would miss a second build within the same second.
	header.Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") { // these names hold a hash of the content
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if strings.HasPrefix(name, "assets/llama-") { // the model's frame, which may then use threads
		header.Set("Document-Isolation-Policy", "isolate-and-credentialless")
	}
	http.ServeContent(w, r, name, info.ModTime(), file)
}
