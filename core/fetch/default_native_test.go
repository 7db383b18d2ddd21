//go:build !js

package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestKeysAndBodiesFollowRedirectsOnlyWithinTheOrigin(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["X-List"] = []string{"a", "b"}
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprintf(w, "%s %s key=%s", r.Method, body, r.Header.Get("Api-Key"))
	})
	mux.HandleFunc("/move", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
	})
	home, away := httptest.NewServer(mux), httptest.NewServer(mux)
	defer home.Close()
	defer away.Close()

	for _, c := range []struct {
		to      string
		request Request
		want    string
	}{
		{home.URL, Request{Method: "POST", Body: []byte("hello")}, "418 a, b POST hello key=k"},
		{away.URL, Request{Method: "GET"}, "418 a, b GET  key="},
		{away.URL, Request{Method: "POST", Body: []byte("hello")}, "307  "},
		{home.URL, Request{Method: "POST", NoRedirect: true}, "307  "},
	} {
		c.request.URL, c.request.Header = home.URL+"/move?to="+c.to+"/echo", map[string]string{"api-key": "k"}
		response, err := Default(t.Context(), c.request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if got := fmt.Sprintf("%d %s %s", response.Status, response.Header["x-list"], body); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.request, got, c.want)
		}
	}
}

func TestCancelEndsTheBody(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := Request{Method: "GET", URL: server.URL + "?key=hidden"}
	response, err := Default(ctx, request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	cancel()
	if _, err := io.ReadAll(response.Body); !errors.Is(err, context.Canceled) {
		t.Errorf("reading: got %v", err)
	}
	if _, err := Default(ctx, request); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "hidden") {
		t.Errorf("sending: got %v", err)
	}
}
