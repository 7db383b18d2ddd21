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

func TestKeysFollowRedirectsOnlyWithinTheOrigin(t *testing.T) {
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

	for to, want := range map[string]string{home.URL: "POST hello key=k", away.URL: "POST hello key="} {
		response, err := Default(t.Context(), Request{"POST", home.URL + "/move?to=" + to + "/echo", map[string]string{"api-key": "k"}, []byte("hello")})
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); string(body) != want || response.Status != http.StatusTeapot || response.Header["x-list"] != "a, b" {
			t.Errorf("got %q and %+v, want %q", body, response, want)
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
