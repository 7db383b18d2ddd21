package openai

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestNothingFollowsARedirectToAnotherOrigin(t *testing.T) {
	away := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the other origin got %s %s", r.Method, r.URL)
	}))
	defer away.Close()
	for _, status := range []int{301, 302, 303, 307, 308} {
		home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, away.URL+r.RequestURI, status)
		}))
		client := &Client{BaseURL: home.URL + "/v1?key=planted-1", Headers: map[string]string{"api-key": "planted-2"}}
		_, modelsErr := client.Models(t.Context())
		_, embedErr := client.Embed(t.Context(), []string{"a"})
		for _, err := range []error{complete(t.Context(), client, testRequest()).err, modelsErr, embedErr} {
			if wantError(t, err, "set the base URL to "+away.URL+"/v1/"); strings.Contains(fmt.Sprint(err), "planted") {
				t.Errorf("%d: got %v", status, err)
			}
		}
		home.Close()
	}
}

func TestARedirectWithinTheOriginIsFollowed(t *testing.T) {
	for status, want := range map[int]string{301: "POST true", 307: "POST true", 303: "GET false"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/") {
				http.Redirect(w, r, r.URL.Path+"/", status)
				return
			}
			body, _ := io.ReadAll(r.Body)
			fmt.Fprint(w, events(say(fmt.Sprintln(r.Method, len(body) > 0, r.URL.RawQuery, r.Header.Get("Authorization"))), "[DONE]"))
		}))
		got := complete(t.Context(), &Client{BaseURL: server.URL + "?key=a", APIKey: "b"}, testRequest()).summary()
		if server.Close(); got != want+" key=a Bearer b\n" {
			t.Errorf("%d: got %q", status, got)
		}
	}
}

func TestARedirectThatLeadsNowhere(t *testing.T) {
	for location, want := range map[string]string{"": "cannot be seen", "/v1/again": "more than 5 times"} {
		client, _ := scripted(answer{Status: 307, Headers: map[string]string{"location": location}})
		wantError(t, complete(t.Context(), client, testRequest()).err, want)
	}
}
