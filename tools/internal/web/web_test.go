package web_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
	"loupe/tools/internal/web/webtest"
)

func TestFailuresAreExplained(t *testing.T) {
	withHeader := func(name, value string, status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(name, value)
			w.WriteHeader(status)
		}
	}
	for want, handler := range map[string]http.HandlerFunc{
		"a.test has hit its rate limit (status 429); try again in 30 seconds": withHeader("Retry-After", "30", 429),
		"a.test has hit its rate limit (status 403); try again later":         withHeader("X-RateLimit-Remaining", "0", 403),
		"a.test answered with status 401: bad key [secret]":                   webtest.Answer(401, `{"error":{"message":"bad key top/secret"}}`),
		"a.test answered with status 502: Oops Bad gateway":                   webtest.Answer(502, "<title>Oops</title><h1>Bad gateway</h1>"),
		"the reply of a.test is not JSON: Sign in":                            webtest.Answer(200, "<p>Sign in"),
		"the reply of a.test is not JSON: it is empty":                        webtest.Answer(200, ""),
		"the reply of a.test is larger than the limit of 16 MB":               webtest.Answer(200, strings.Repeat("1", web.MaxBodyBytes+1)),
		"the reply of a.test broke off: unexpected EOF":                       withHeader("Content-Length", "10", 200),
	} {
		client := web.Client{Fetch: webtest.Serve(t, handler), Secrets: []string{"top/secret"}}
		_, err := client.JSON(t.Context(), fetch.Request{URL: "https://a.test/"})
		webtest.Equal(t, fmt.Sprint(err), want)
	}
}

func TestTransportErrorsKeepNoSecret(t *testing.T) {
	client := web.Client{Secrets: []string{"top/secret"}, Fetch: func(_ context.Context, r fetch.Request) (*fetch.Response, error) {
		return nil, errors.New("cannot reach " + r.URL)
	}}
	_, err := client.Get(t.Context(), "https://a.test/?token=top%2Fsecret")
	webtest.Equal(t, fmt.Sprint(err), "no answer from a.test: cannot reach https://a.test/?token=[secret]")
}

func TestTimeoutIsNamed(t *testing.T) {
	silent := webtest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	_, err := web.Client{Fetch: silent, Timeout: time.Millisecond}.Get(t.Context(), "https://a.test/")
	webtest.Equal(t, fmt.Sprint(err), "no answer from a.test: the timeout of 1ms passed")
}

func TestOnlyWebAddressesAreFetched(t *testing.T) {
	for _, address := range []string{"", "a.test/page", "file:///notes.txt", "https://"} {
		_, err := web.Client{Fetch: webtest.Offline(t)}.Get(t.Context(), address)
		webtest.Contains(t, fmt.Sprint(err), "is not a web address")
	}
}

func TestPageText(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for _, c := range []struct{ contentType, body, want string }{
		{"text/html", "<title>T</title><style>p{}</style><p>one <b>t</b>wo\n three<br>four<p hidden>no<p>five<script>no</script>", "T\n\none two three\nfour\n\nfive"},
		{"text/html", "<table><tr><td>a<td>b<tr><td>c<td>d</table><ul><li>x<li>y</ul>", "a\tb\nc\td\n\nx\ny"},
		{"text/html", "<p>code<pre>if x {\n  <i>y</i>\n}</pre><noscript><p>plain</p></noscript>", "code\n\nif x {\n  y\n}\n\nplain"},
		{"text/html; charset=iso-8859-1", "caf\xe9", "café"},
		{"text/html", "<meta charset=shift_jis>\x93\xfa\x96\x7b", "日本"},
		{"text/html", padding + "café", "café"},
		{"", "\xff\xfeh\x00i\x00", "hi"},
		{"text/plain", "a <b>\n  c", "a <b>\n  c"},
		{"application/pdf", "%PDF", "the address holds application/pdf, not a web page"},
	} {
		page, err := web.Reply{Header: map[string]string{"content-type": c.contentType}, Body: []byte(c.body)}.HTML()
		if err != nil {
			webtest.Equal(t, err.Error(), c.want)
			continue
		}
		webtest.Equal(t, web.Text(page), c.want)
	}
}
